//! `muss world`

use clap::Args;
use muss::Error;

use crate::{
    hosting::{Matches, serve_matches},
    options::MatchOptions,
    terminal::print_summary,
};

/// Run the world server alone; a match starts when every seat is taken
#[derive(Args)]
#[command(after_help = "Example:\n  muss world squads --listen 0.0.0.0:7700 --matches forever")]
pub(crate) struct World {
    #[command(flatten)]
    options: MatchOptions,

    /// Play this many matches, each with the next seed, fresh minds and the same seats; on-request waits for a
    /// node to ask for each after the first. With --record, it goes on after the last whole recording
    #[arg(long, value_name = "N|forever|on-request", default_value = "1", value_parser = matches)]
    matches: Matches,

    /// Run the scenario's brains in this process, with no multicast, and serve only the external seats
    #[arg(long)]
    in_process: bool,
}

impl World {
    pub(super) fn run(self) -> Result<(), Error> {
        serve_matches(&self.options, self.matches, self.in_process, |summary| print_summary(summary, self.options.json))
    }
}

fn matches(text: &str) -> Result<Matches, &'static str> {
    match text.parse() {
        Ok(count @ 1..) => Ok(Matches::Count(count)),
        _ if text == "forever" => Ok(Matches::Count(u64::MAX)),
        _ if text == "on-request" => Ok(Matches::OnRequest),
        _ => Err("expected forever, on-request, or a number from 1"),
    }
}
