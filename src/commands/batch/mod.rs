//! `muss batch`

mod design;
mod ledger;

use std::{collections::BTreeMap, ops::Range, path::PathBuf};

use clap::Args;
use muss::{Error, Lineup};
use muss_world::AgentSummary;

use self::{
    design::{Design, Seeds, Shard, Sweep},
    ledger::Ledger,
};
use crate::{
    hosting::LineupOptions,
    laboratory::{Workers, arena, show_share},
    terminal::{Progress, Table, csv_row, print, tell},
};

/// After the seed and the swept values.
const RESULTS: [&str; 7] = ["winner", "ended", "ticks", "seconds", "agent_seconds", "messages", "digest"];
type Total = (&'static str, fn(&AgentSummary) -> u32);
/// Each is summed over a side's agents, in a column such as `blue_alive`.
const TOTALS: [Total; 6] = [
    ("alive", |agent| agent.alive.into()),
    ("health", |agent| agent.health),
    ("shots", |agent| agent.shots),
    ("hits", |agent| agent.hits),
    ("friendly_hits", |agent| agent.friendly_hits),
    ("faults", |agent| agent.fault.is_some().into()),
];

/// Play many matches in this process, and write a CSV row for each
#[derive(Args)]
#[command(
    after_help = "Example:\n  muss batch squads --seeds 1..100 --brain red=classic --sweep loss=0,0.5,1 --out loss.csv"
)]
pub(crate) struct Batch {
    /// A built-in scenario or a Lua file
    scenario: String,

    /// The seeds, both ends included
    #[arg(long, value_name = "FIRST..LAST", default_value = "1..100")]
    seeds: Seeds,

    /// Play every seed with each of these values in the scenario's `params` (repeatable)
    #[arg(long, value_name = "KEY=A,B")]
    sweep: Vec<Sweep>,

    #[command(flatten)]
    lineup: LineupOptions,

    /// Write the rows here, resuming if the file holds the first of them [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    /// Play only the I-th of N equal parts, from 0
    #[arg(long, value_name = "I/N", default_value = "0/1")]
    shard: Shard,

    #[command(flatten)]
    workers: Workers,
}

struct Experiment {
    design: Design,
    lineup: Lineup,
    /// Of all cells.
    sides: Vec<String>,
}

/// For each cell: its matches, by their winner as the CSV has it.
type Tally = BTreeMap<u64, BTreeMap<String, u64>>;

impl Batch {
    pub(super) fn run(self) -> Result<(), Error> {
        self.sweep.iter().for_each(|sweep| sweep.warn_of_slips(&self.scenario));
        let experiment = Experiment::new(Design::new(self.seeds, self.sweep)?, self.lineup.lineup(&self.scenario)?)?;
        let (all, mut tally) = (experiment.design.numbers(self.shard), Tally::new());
        let mut ledger = self.out.as_deref().map(Ledger::open).transpose()?;
        let done = match &mut ledger {
            Some(ledger) => experiment.resume(ledger, &all, &mut tally)?,
            None => print(&experiment.header()).map(|()| 0)?,
        };
        let total = all.end - all.start;
        let mut progress = Progress::new(total);
        self.workers.start()?.stream(
            all.start + done..all.end,
            |number| experiment.row(number),
            |number, row| {
                experiment.count(number, &row, &mut tally);
                progress.advance(number + 1 - all.start, || format!("{} of {total} matches", number + 1 - all.start));
                ledger.as_mut().map_or_else(|| print(&row), |ledger| ledger.append(&row))
            },
        )?;
        drop(progress);
        let summary = experiment.summary(&tally);
        if ledger.is_some() {
            return summary.print();
        }
        summary.lines().iter().for_each(|line| tell(line));
        Ok(())
    }
}

impl Experiment {
    /// Loads every cell, so that a bad value is found before the long work.
    fn new(design: Design, lineup: Lineup) -> Result<Self, Error> {
        let mut experiment = Self { design, lineup, sides: Vec::new() };
        for cell in 0..experiment.design.cells {
            let plan = experiment.lineup(cell).plan(experiment.design.seed(0))?;
            if plan.setting().society.agent_ids().any(|agent| plan.brain(agent).is_external()) {
                return Err(Error::bad_input("a batch plays in one process, so it has no external seats")
                    .help("fill them with --brain"));
            }
            let new_sides: Vec<_> = plan.sides().into_iter().filter(|side| !experiment.sides.contains(side)).collect();
            experiment.sides.extend(new_sides);
        }
        Ok(experiment)
    }

    fn lineup(&self, cell: u64) -> Lineup {
        let swept = self.design.sweeps.iter().zip(self.design.values(cell));
        swept.fold(self.lineup.clone(), |lineup, (sweep, value)| lineup.set(&sweep.key, value))
    }

    fn keys(&self) -> impl Iterator<Item = &str> {
        self.design.sweeps.iter().map(|sweep| sweep.key.as_str())
    }

    fn header(&self) -> String {
        let totals = self.sides.iter().flat_map(|side| TOTALS.map(|(total, _)| format!("{side}_{total}")));
        csv_row(["seed"].into_iter().chain(self.keys()).chain(RESULTS).map(String::from).chain(totals))
    }

    /// The cells that say which match a row is.
    fn label(&self, number: u64) -> Vec<String> {
        let values = self.design.values(self.design.cell(number));
        [self.design.seed(number).to_string()].into_iter().chain(values.into_iter().map(String::from)).collect()
    }

    fn row(&self, number: u64) -> Result<String, Error> {
        let summary = arena(self.lineup(self.design.cell(number)).plan(self.design.seed(number))?)?.finish();
        let results: [_; RESULTS.len()] = [
            summary.winner.unwrap_or_default(),
            summary.ended.name().into(),
            summary.ticks.to_string(),
            summary.seconds.to_string(),
            summary.agent_seconds.to_string(),
            summary.radio.sent.to_string(),
            summary.digest,
        ];
        let totals = self.sides.iter().flat_map(|side| {
            let agents = || summary.agents.iter().filter(|agent| agent.side == *side);
            TOTALS.map(|(_, value)| agents().map(|agent| u64::from(value(agent))).sum::<u64>().to_string())
        });
        Ok(csv_row(self.label(number).into_iter().chain(results).chain(totals)))
    }

    fn count(&self, number: u64, row: &str, tally: &mut Tally) {
        let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(row.as_bytes());
        let cells = reader.records().flatten().next().unwrap_or_default();
        let winner = cells.get(1 + self.design.sweeps.len()).unwrap_or_default();
        *tally.entry(self.design.cell(number)).or_default().entry(winner.into()).or_default() += 1;
    }

    /// Counts the rows that the file holds, and leaves it ready for the next. Playing its first and last match
    /// again shows that the scenario and the brains are still the same.
    fn resume(&self, ledger: &mut Ledger, all: &Range<u64>, tally: &mut Tally) -> Result<u64, Error> {
        let (header, mut has_header) = (self.header(), false);
        let (mut next, mut samples) = (all.start, Vec::new());
        let cut_line = ledger.read(|line| {
            if !std::mem::replace(&mut has_header, true) {
                return line == header;
            }
            self.count(next, line, tally);
            samples.truncate(1);
            samples.push((next, line.to_owned()));
            next += 1;
            next <= all.end && line.starts_with(&format!("{},", csv_row(self.label(next - 1))))
        })?;
        for (number, row) in samples {
            if self.row(number)? != row {
                return Err(ledger.foreign());
            }
        }
        if !has_header && !header.starts_with(&cut_line) {
            return Err(ledger.foreign());
        }
        ledger.drop_cut_line()?;
        if has_header {
            tracing::info!("resuming after {} matches", next - all.start);
        } else {
            ledger.append(&header)?;
        }
        Ok(next - all.start)
    }

    fn summary(&self, tally: &Tally) -> Table {
        let mut table =
            Table::new(&self.keys().chain(["winner", "matches", "share (95% interval)"]).collect::<Vec<_>>());
        for (&cell, winners) in tally {
            for (winner, &wins) in winners {
                let winner = if winner.is_empty() { "(nobody)" } else { winner };
                let (values, share) = (self.design.values(cell), show_share(wins, winners.values().sum()));
                table.row(
                    &values
                        .iter()
                        .map(|value| value as _)
                        .chain([&winner as _, &wins as _, &share as _])
                        .collect::<Vec<_>>(),
                );
            }
        }
        table
    }
}
