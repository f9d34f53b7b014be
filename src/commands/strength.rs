//! `muss strength`

use std::path::PathBuf;

use clap::Args;
use muss::{
    Error,
    strength::{self, Curves, Strength},
    tournament::MAX_MATCHES,
};
use serde_json::json;

use crate::{
    options::{ProgramFlags, Workers, key_and_value},
    terminal::{Table, TerminalObserver, limit_prints, print_json},
};

/// Plot a team's strength against the radio's loss and delay
///
/// Strength is the share of matches won or, in a scenario with one side, the mean score.
#[derive(Args)]
#[command(after_help = "Example:\n  muss strength veteran --scenario squads --matches 200 --out veteran.svg")]
pub(crate) struct PlotStrength {
    /// A built-in brain or a file
    brain: String,

    /// A scenario with one side or two
    #[arg(long, default_value = "squads")]
    scenario: String,

    /// The other side's brain, whose radio gets worse too [default: BRAIN+mute]
    #[arg(long, value_name = "BRAIN")]
    against: Option<String>,

    /// Matches for each of the ten points
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u64).range(1..=MAX_MATCHES))]
    matches: u64,

    /// The first seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,

    /// Set a value in the scenario's `params` table (repeatable)
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value)]
    set: Vec<(String, String)>,

    /// Where the plot goes
    #[arg(long, value_name = "FILE", default_value = "strength.svg")]
    out: PathBuf,

    #[command(flatten)]
    programs: ProgramFlags,

    #[command(flatten)]
    workers: Workers,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl PlotStrength {
    pub(super) fn run(self) -> Result<(), Error> {
        let mut options = strength::Options::new(self.brain);
        options.scenario = self.scenario;
        options.against = self.against;
        options.matches = self.matches;
        options.seed = self.seed;
        options.params = self.set;
        options.programs = self.programs.options();
        options.jobs = self.workers.jobs();
        limit_prints();
        let curves = strength::against_radio(&options, &self.out, &TerminalObserver::default())?;
        if self.json { print_json(&json!(curves)) } else { table(&curves).print() }
    }
}

fn table(curves: &Curves) -> Table {
    let measure = if curves.opponent.is_some() { "won (95% interval)" } else { "mean score (95% interval)" };
    let mut table = Table::new(&["radio", measure]);
    let mut add = |radio: String, strength: &Strength| table.row(&[&radio, strength]);
    add("perfect".into(), &curves.loss[0].strength);
    for point in &curves.loss[1..] {
        add(format!("{:.0}% lost", 100.0 * point.at), &point.strength);
    }
    for point in &curves.delay[1..] {
        add(format!("{} s late", point.at), &point.strength);
    }
    add("mute".into(), &curves.mute);
    table
}
