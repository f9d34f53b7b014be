//! `muss sniff`

mod diagram;
mod filter;
mod ledger;
mod live;
mod output;
mod pcap;

use std::{
    fs::File,
    io::Read,
    net::{Ipv4Addr, SocketAddrV4},
    ops::ControlFlow,
    path::{Path, PathBuf},
};

use clap::Args;
use muss::Error;
use muss_protocol::recording::is_mcap;

use self::{filter::Filter, output::Output};
use super::WorldOptions;
use crate::inspection::{Heard, Recording};

const EXAMPLES: &str = "\
Examples:
  muss sniff --association blue --performative achieve
  muss sniff match.mcap --from ada --since 20 --until 30 --diagram ada.svg
  muss sniff --group 239.1.2.3:20000 --pcap radio.pcap";

/// Show the radio's messages: live, or from a recording or a packet capture
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Sniff {
    /// A recording, or a pcap or pcapng file [default: listen to a world]
    file: Option<PathBuf>,

    #[command(flatten)]
    filter: Filter,

    /// Stop after this many messages
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    count: Option<u64>,

    /// Print each datagram as it was sent
    #[arg(long, conflicts_with = "json")]
    raw: bool,

    /// Print JSON, one message a line
    #[arg(long)]
    json: bool,

    /// Also write the messages as a packet capture
    #[arg(long, value_name = "FILE")]
    pcap: Option<PathBuf>,

    /// Also draw the messages as a sequence diagram
    #[arg(long, value_name = "FILE.svg")]
    diagram: Option<PathBuf>,

    /// Listen to this group, with no world; of a capture, read only this group (repeatable)
    #[arg(long, value_name = "ADDR:PORT", value_parser = group)]
    group: Vec<SocketAddrV4>,

    /// The address of the interface to listen on [default: the one that leads to the world, or loopback]
    #[arg(long, value_name = "ADDR", conflicts_with = "file")]
    interface: Option<Ipv4Addr>,

    #[command(flatten)]
    world: WorldOptions,
}

impl Sniff {
    pub(super) fn run(self) -> Result<(), Error> {
        match &self.file {
            None => live::listen(&self),
            Some(file) if is_capture(file)? => self.read_capture(file),
            Some(file) => self.read_recording(Recording::open(file)?),
        }
    }

    fn read_capture(&self, file: &Path) -> Result<(), Error> {
        let mut output = Output::new(self, None)?;
        pcap::read(file, &self.group, |heard| output.show(&heard))?;
        output.finish()
    }

    fn read_recording(&self, mut recording: Recording) -> Result<(), Error> {
        if !self.group.is_empty() {
            return Err(Error::bad_input(recording.about("a recording has no addresses")).help("use --association"));
        }
        let setting = recording.setting.clone();
        let mut output = Output::new(self, Some(&setting.society))?;
        let mut transmissions = recording.ticks.by_ref().flat_map(|moment| moment.transmissions);
        let _: ControlFlow<()> = transmissions.try_for_each(|said| output.show(&Heard::sequenced(&said, &setting)));
        output.flush();
        recording.warn_of_flaw();
        output.finish()
    }
}

/// Whatever is too short to tell is left to the recording's reader, which says that it holds nothing.
fn is_capture(file: &Path) -> Result<bool, Error> {
    let mut start = [0; 8];
    if !file.is_file() || File::open(file).and_then(|mut file| file.read_exact(&mut start)).is_err() || is_mcap(&start)
    {
        return Ok(false);
    }
    let foreign = || Error::bad_input(format!("{}: this is neither a recording nor a packet capture", file.display()));
    pcap::is_capture(&start).then_some(true).ok_or_else(foreign)
}

fn group(text: &str) -> Result<SocketAddrV4, &'static str> {
    let group = text.parse().ok().filter(|group: &SocketAddrV4| group.ip().is_multicast() && group.port() > 0);
    group.ok_or("expected a multicast address and a port, as `muss status` shows them")
}
