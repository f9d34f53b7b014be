//! `muss batch`

use std::{ops::RangeInclusive, path::PathBuf};

use clap::Args;
use muss::{
    Error,
    batch::{self, Results, Shard, Sweep},
};
use muss_laboratory::statistics::format_share;

use crate::{
    options::{LineupFlags, Workers, key_and_value, shard},
    terminal::{Table, TerminalObserver, print, tell},
};

/// Play many matches in this process, and write a CSV row for each
#[derive(Args)]
#[command(
    after_help = "Example:\n  muss batch squads --seeds 1..100 --brain red=classic --sweep loss=0,0.5,1 --out loss.csv"
)]
pub(crate) struct Batch {
    /// A built-in scenario or a Lua file
    scenario: String,

    /// The seeds, both ends included
    #[arg(long, value_name = "FIRST..LAST", default_value = "1..100", value_parser = seeds)]
    seeds: RangeInclusive<u64>,

    /// Play every seed with each of these values in the scenario's `params` (repeatable)
    #[arg(long, value_name = "KEY=A,B", value_parser = sweep)]
    sweep: Vec<Sweep>,

    #[command(flatten)]
    lineup: LineupFlags,

    /// Write the rows here, resuming if the file holds the first of them [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    /// Play only the I-th of N equal parts, from 0
    #[arg(long, value_name = "I/N", default_value = "0/1", value_parser = shard)]
    shard: Shard,

    #[command(flatten)]
    workers: Workers,
}

impl Batch {
    pub(super) fn run(self) -> Result<(), Error> {
        let mut options = batch::Options::new(self.scenario);
        options.seeds = self.seeds;
        options.sweeps = self.sweep;
        options.lineup = self.lineup.options();
        options.out = self.out;
        options.shard = self.shard;
        options.jobs = self.workers.jobs();
        let results = batch::run(&options, &TerminalObserver::default(), print)?;
        let table = wins_table(&options.sweeps, &results);
        if options.out.is_some() {
            return table.print();
        }
        // Standard output has the rows.
        for line in table.lines() {
            tell(&line);
        }
        Ok(())
    }
}

fn wins_table(sweeps: &[Sweep], results: &Results) -> Table {
    let mut headings: Vec<_> = sweeps.iter().map(|sweep| sweep.key.as_str()).collect();
    headings.extend(["winner", "matches", "share (95% interval)"]);
    let mut table = Table::new(&headings);
    for combination in &results.combinations {
        let matches = combination.wins.values().sum();
        for (winner, &wins) in &combination.wins {
            let mut cells = combination.values.clone();
            cells.extend([
                winner.as_deref().unwrap_or("(nobody)").into(),
                wins.to_string(),
                format_share(wins, matches),
            ]);
            table.row_from(cells);
        }
    }
    table
}

fn seeds(text: &str) -> Result<RangeInclusive<u64>, &'static str> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    match (first.parse(), last.trim_start_matches('=').parse()) {
        (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
        (Ok(_), Ok(_)) => Err("this range is empty: the first seed comes after the last"),
        _ => Err("expected FIRST..LAST, as in 1..100"),
    }
}

fn sweep(text: &str) -> Result<Sweep, &'static str> {
    match key_and_value(text) {
        Ok((key, values)) if !values.is_empty() => Ok(Sweep::new(key, values.split(',').map(str::trim))),
        _ => Err("expected KEY=A,B,…"),
    }
}
