//! Plays one scenario on many seeds and settings, and writes a CSV row for each match.

mod experiment;
mod metrics;
mod resume;
mod schedule;

use std::{collections::BTreeMap, num::NonZeroUsize, ops::RangeInclusive, path::PathBuf};

pub use self::schedule::{Shard, Sweep};
use self::{experiment::Experiment, resume::resume, schedule::Schedule};
use crate::{
    Error, LineupOptions, Notice, Observer, Progress,
    programs::limit_jobs,
    rows::{Purpose, RowsFile},
    workers::Pool,
};

const ROWS: Purpose = Purpose {
    rows: "this batch's rows",
    help: "resume with the same scenario, brains and options, or choose another --out, as for more seeds of a sweep",
};

/// What a batch plays, and where its rows go.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// A built-in name or a path.
    pub scenario: String,
    /// From 1 to 100 by default.
    pub seeds: RangeInclusive<u64>,
    /// Every seed is played with every combination of their values.
    pub sweeps: Vec<Sweep>,
    pub lineup: LineupOptions,
    /// The CSV file to write. If it holds the first rows of this batch, the batch resumes after them.
    pub out: Option<PathBuf>,
    /// The part of the batch to play, which by default is all of it.
    pub shard: Shard,
    /// How many matches to play at once. By default, one for each core.
    pub jobs: Option<NonZeroUsize>,
}

impl Options {
    pub fn new(scenario: impl Into<String>) -> Self {
        Self {
            scenario: scenario.into(),
            seeds: 1..=100,
            sweeps: Vec::new(),
            lineup: LineupOptions::default(),
            out: None,
            shard: Shard::WHOLE,
            jobs: None,
        }
    }
}

/// Who won, counting the rows from before a resumption too.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Results {
    /// Those that were played, in the order of the rows.
    pub combinations: Vec<Combination>,
}

/// The matches that were played with one value of each sweep.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Combination {
    /// In the order of the sweeps.
    pub values: Vec<String>,
    /// How many matches each side won, by its name in the CSV. `None` counts those that nobody won.
    pub wins: BTreeMap<Option<String>, u64>,
}

/// Plays a batch. Without [`Options::out`], the header and each row go to `write_line`, and an error from it ends the
/// batch. A seed for which the scenario fails gets a warning, and no row.
pub fn run(
    options: &Options,
    observer: &dyn Observer,
    mut write_line: impl FnMut(&str) -> Result<(), Error>,
) -> Result<Results, Error> {
    for sweep in &options.sweeps {
        sweep.warn_of_typos(&options.scenario, observer);
    }
    let schedule = Schedule::new(&options.seeds, &options.sweeps)?;
    let experiment = Experiment::new(schedule, options.lineup.lineup(&options.scenario, observer)?)?;
    let numbers = experiment.schedule.numbers(options.shard);
    let mut tally = Tally::default();
    let mut file = options.out.as_deref().map(|path| RowsFile::claim(path, ROWS)).transpose()?;
    let mut next = numbers.start;
    match &mut file {
        Some(file) => {
            next = resume(&experiment, file, &numbers, observer, |number, row| tally.count(&experiment, number, row))?;
        }
        None => write_line(&experiment.header())?,
    }
    let total = numbers.end - numbers.start;
    Pool::start(limit_jobs(options.jobs, experiment.most_programs), observer)?.stream(
        next..numbers.end,
        |number| match experiment.plan(number) {
            Ok(plan) => experiment.play(number, plan).map(Outcome::Row),
            Err(error) => Ok(Outcome::BadSeed(error)),
        },
        |number, outcome| {
            match outcome {
                Outcome::Row(row) => {
                    tally.count(&experiment, number, &row);
                    file.as_mut().map_or_else(|| write_line(&row), |file| file.append(&row))?;
                }
                Outcome::BadSeed(error) => observer.notice(experiment.left_out(number, &error)),
            }
            let done = number + 1 - numbers.start;
            observer.progress(Progress::new(done, total, format_args!("{done} of {total} matches")));
            Ok(())
        },
    )?;
    if let Some(notice) = experiment.metrics_left_out() {
        observer.notice(notice);
    }
    let left_out = total - tally.matches();
    if left_out == total && numbers == experiment.schedule.numbers(Shard::WHOLE) {
        return Err(Error::bad_input(format!("{}: none of these seeds can be played", options.scenario)));
    }
    if left_out > 0 {
        observer.notice(Notice::warning(format!("{left_out} of {total} matches could not be played")));
    }
    Ok(Results { combinations: tally.0.into_values().collect() })
}

enum Outcome {
    Row(String),
    BadSeed(Error),
}

/// The wins so far, by the number of their combination.
#[derive(Default)]
struct Tally(BTreeMap<u64, Combination>);

impl Tally {
    fn count(&mut self, experiment: &Experiment, number: u64, row: &str) {
        let index = experiment.schedule.combination(number);
        let unplayed = || Combination { values: experiment.schedule.values(index), wins: BTreeMap::new() };
        let combination = self.0.entry(index).or_insert_with(unplayed);
        *combination.wins.entry(experiment.winner_in(row)).or_default() += 1;
    }

    fn matches(&self) -> u64 {
        self.0.values().flat_map(|combination| combination.wins.values()).sum()
    }
}
