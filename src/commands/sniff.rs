//! `muss sniff`

use std::{
    net::{Ipv4Addr, SocketAddrV4},
    path::PathBuf,
};

use clap::Args;
use muss::Error;
use muss_inspection::sniff::{self, Sniffer};

use crate::{
    hosting::{Interruption, with_runtime},
    options::WorldOptions,
    terminal::{LineFormat, RadioPrinter, TerminalObserver, showing_activity},
};

const EXAMPLES: &str = "\
Examples:
  muss sniff --association blue --performative achieve
  muss sniff match.mcap --from ada --since 20 --until 30 --diagram ada.svg
  muss sniff match.mcap --by-conversation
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

    /// Show one conversation after another; a live sniffer does so when it ends
    #[arg(long)]
    by_conversation: bool,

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

#[derive(Args)]
struct Filter {
    /// Only on this association's group (repeatable)
    #[arg(long, value_name = "NAME")]
    association: Vec<String>,

    /// Only from this sender (repeatable)
    #[arg(long, value_name = "NAME")]
    from: Vec<String>,

    /// Only what reached this agent (repeatable)
    #[arg(long, value_name = "NAME")]
    to: Vec<String>,

    /// Only this performative (repeatable)
    #[arg(long, value_name = "WORD")]
    performative: Vec<String>,

    /// Only the messages with this :conversation-id or :reply-with, their replies, and theirs
    #[arg(long, value_name = "LABEL")]
    conversation: Option<String>,

    /// Only from this time on
    #[arg(long, value_name = "SECONDS")]
    since: Option<f64>,

    /// Only up to this time
    #[arg(long, value_name = "SECONDS")]
    until: Option<f64>,
}

impl Sniff {
    pub(super) fn run(self) -> Result<(), Error> {
        let mut printer = RadioPrinter::new(self.line_format());
        let observer = TerminalObserver::default();
        let mut options = sniff::Options::default();
        options.filter = self.filter.into();
        options.count = self.count;
        options.by_conversation = self.by_conversation;
        options.pcap = self.pcap;
        options.diagram = self.diagram;
        options.groups = self.group;
        options.interface = self.interface;
        match &self.file {
            Some(file) => {
                showing_activity("reading messages", || sniff::read_file(file, &options, &mut printer, &observer))?
            }
            None => with_runtime(|runtime| {
                let sniffer = runtime.block_on(Sniffer::connect(&self.world.target(), &options, &observer))?;
                let interruption = Interruption::listen()?;
                sniffer.listen(runtime, &mut printer, interruption.wait())
            })?,
        };
        Ok(())
    }

    fn line_format(&self) -> LineFormat {
        if self.json {
            LineFormat::Json
        } else if self.raw {
            LineFormat::Raw
        } else {
            LineFormat::Columns
        }
    }
}

impl From<Filter> for sniff::Filter {
    fn from(flags: Filter) -> Self {
        let mut filter = Self::default();
        filter.associations = flags.association;
        filter.senders = flags.from;
        filter.receivers = flags.to;
        filter.performatives = flags.performative;
        filter.conversation = flags.conversation;
        filter.since = flags.since;
        filter.until = flags.until;
        filter
    }
}

fn group(text: &str) -> Result<SocketAddrV4, &'static str> {
    let group = text.parse().ok().filter(|group: &SocketAddrV4| group.ip().is_multicast() && group.port() > 0);
    group.ok_or("expected a multicast address and a port, as `muss status` shows them")
}
