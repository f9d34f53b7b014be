//! `muss agent`

use std::{
    net::{IpAddr, Ipv4Addr},
    path::Path,
    sync::{Arc, mpsc},
    time::Duration,
};

use clap::Args;
use muss::{Error, catalogue};
use muss_agent::node;
use muss_files::{printable, read_script, suggest};
use muss_protocol::Brain;

use super::WorldOptions;
use crate::hosting::{Interruption, block_on};

/// How often a watched brain's file is read.
const WATCH_INTERVAL: Duration = Duration::from_millis(150);

/// Run one agent node; it waits for the world, and rejoins after a break
///
/// With no seat named, it takes the next free association.
#[derive(Args)]
#[command(
    after_help = "Example:\n  muss agent --world 192.168.1.20:7700 --association blue --brain myteam.clp --watch"
)]
pub(crate) struct Agent {
    #[command(flatten)]
    world: WorldOptions,

    /// Take every seat at or below this association, but no external one (repeatable)
    #[arg(long, value_name = "NAME")]
    association: Vec<String>,

    /// Take this agent's seat (repeatable)
    #[arg(long, value_name = "NAME")]
    name: Vec<String>,

    /// Play with this brain instead of the scenario's
    #[arg(long)]
    brain: Option<String>,

    /// Reload the brain whenever its file is saved; a broken one leaves the last good one playing
    #[arg(long, requires = "brain")]
    watch: bool,

    /// The network interface for the radio, by name or IPv4 address [default: the link's]
    #[arg(long, value_parser = interface)]
    interface: Option<Ipv4Addr>,
}

impl Agent {
    pub(super) fn run(self) -> Result<(), Error> {
        let mut options = node::Options::default();
        options.brain =
            self.brain.as_ref().map(|brain| catalogue::brain(brain, brain.into()).map(Arc::new)).transpose()?;
        if let Some((file, brain)) = self.brain.zip(options.brain.as_ref()).filter(|_| self.watch) {
            options.reloads = Some(watch(file, brain.source.clone())?);
        }
        (options.associations, options.names, options.interface) = (self.association, self.name, self.interface);
        let target = self.world.target();
        block_on(async {
            let interruption = Interruption::listen()?;
            tokio::select! {
                ended = node::run(&target, options) => Ok(ended?),
                () = interruption.wait() => Ok(()),
            }
        })
    }
}

/// Gives each new version of a brain that loads. It reads the file, since editors save in too many ways for events.
fn watch(file: String, mut judged: String) -> Result<mpsc::Receiver<Brain>, Error> {
    if catalogue::BRAINS.iter().any(|brain| brain.name == file) {
        let error = Error::bad_input(format!("--watch needs a file, and \"{file}\" is built in"));
        return Err(error.help("`muss new myteam` makes one"));
    }
    let (sender, reloads) = mpsc::channel();
    std::thread::spawn(move || {
        let mut before = None;
        loop {
            std::thread::sleep(WATCH_INTERVAL);
            let now = read_script(Path::new(&file)).ok();
            // A file that is still being written differs from one look to the next.
            if let Some(source) = now.as_ref().filter(|&source| *source != judged && now == before) {
                judged.clone_from(source);
                reload(&file, &sender);
            }
            before = now;
        }
    });
    Ok(reloads)
}

fn reload(file: &str, sender: &mpsc::Sender<Brain>) {
    match catalogue::brain(file, file.into()) {
        Ok(brain) => {
            sender.send(brain).ok();
            tracing::info!("reloaded {}", printable(file));
        }
        Err(Error { message, help, .. }) => {
            let help = help.map(|help| format!(" ({help})")).unwrap_or_default();
            tracing::warn!("{}; the last good brain plays on", printable(&format!("{message}{help}")));
        }
    }
}

pub(super) fn interface(text: &str) -> Result<Ipv4Addr, String> {
    let interfaces = if_addrs::get_if_addrs().map_err(|error| error.to_string())?;
    let with_address = interfaces.iter().filter_map(|interface| match interface.ip() {
        IpAddr::V4(address) => Some((interface.name.as_str(), address)),
        IpAddr::V6(_) => None,
    });
    let found = with_address.clone().find(|&(name, address)| name == text || text.parse() == Ok(address));
    let advice = || suggest(text, with_address.map(|(name, _)| name));
    found.map(|(_, address)| address).ok_or_else(|| format!("this machine has no such IPv4 interface; {}", advice()))
}
