//! `muss run`

use clap::Args;
use muss::Error;

use crate::{
    hosting::{LocalMatch, Processes, play_match},
    options::MatchOptions,
    terminal::print_summary,
};

/// Start a world and its agent processes, play a match, and print the scoreboard
#[derive(Args)]
#[command(after_help = "Example:\n  muss run squads --seed 7 --brain red=classic --headless")]
pub(crate) struct Run {
    #[command(flatten)]
    options: MatchOptions,

    /// Open no viewer
    #[arg(long)]
    headless: bool,

    /// Play the whole match in this process, with no multicast
    #[arg(long, conflicts_with = "processes")]
    in_process: bool,

    /// Start one process for each of these [default: association, or side where there are more than 16]
    #[arg(long, value_enum)]
    processes: Option<Processes>,

    /// Print where the time of a tick goes, on standard error
    #[arg(long)]
    profile: bool,

    /// Play this soldier yourself, in the viewer
    #[arg(long, value_name = "NAME", conflicts_with = "headless", hide = !cfg!(feature = "viewer"))]
    play: Option<String>,
}

impl Run {
    pub(super) fn run(self) -> Result<(), Error> {
        let Self { options, headless, in_process, processes, profile, play } = self;
        let local = LocalMatch { options, headless, in_process, processes, profile, player: play };
        play_match(&local, |summary| print_summary(summary, local.options.json))
    }
}
