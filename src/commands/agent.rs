//! `muss agent`

use std::net::Ipv4Addr;

use clap::Args;
use muss::Error;
use muss_agent::node;

use crate::{
    hosting::{programs_by_agent, run_node},
    options::{ProgramFlags, WorldOptions, interface},
    terminal::show_baking,
};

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

    /// Play with this brain or team instead of the scenario's
    #[arg(long)]
    brain: Option<String>,

    /// Reload the brain whenever its file is saved; a broken one leaves the last good one playing
    #[arg(long, requires = "brain")]
    watch: bool,

    #[command(flatten)]
    programs: ProgramFlags,

    /// Play some agents with this program; `muss run` tells its nodes so
    #[arg(long, value_name = "JSON", conflicts_with = "brain", requires = "allow_programs", hide = true)]
    program: Vec<String>,

    /// The network interface for the radio, by name or IPv4 address [default: the link's]
    #[arg(long, value_parser = interface)]
    interface: Option<Ipv4Addr>,

    /// Show the progress of baking, although a launcher started this node
    #[arg(long, hide = true)]
    show_baking: bool,
}

impl Agent {
    pub(super) fn run(self) -> Result<(), Error> {
        if self.show_baking {
            show_baking();
        }
        let mut options = node::Options::default();
        options.associations = self.association;
        options.names = self.name;
        options.interface = self.interface;
        options.programs = programs_by_agent(&self.program, self.programs.options())?;
        run_node(&self.world.target(), options, self.brain, self.programs.options(), self.watch)
    }
}
