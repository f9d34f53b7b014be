//! `muss agent`

use std::{
    net::{IpAddr, Ipv4Addr},
    sync::Arc,
};

use clap::Args;
use muss::{Error, catalogue};
use muss_agent::node;
use muss_protocol::text::suggest;

use super::WorldOptions;
use crate::hosting::{Interruption, block_on};

/// Run one agent node; it waits for the world, and rejoins after a break
///
/// With no seat named, it takes the next free association.
#[derive(Args)]
#[command(after_help = "Example:\n  muss agent --world 192.168.1.20:7700 --association blue --brain myteam.clp")]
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

    /// The network interface for the radio, by name or IPv4 address [default: the link's]
    #[arg(long, value_parser = interface)]
    interface: Option<Ipv4Addr>,
}

impl Agent {
    pub(super) fn run(self) -> Result<(), Error> {
        let mut options = node::Options::default();
        options.brain = self.brain.map(|brain| catalogue::brain(&brain, (&brain).into()).map(Arc::new)).transpose()?;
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
