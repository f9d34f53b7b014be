//! Plays one scenario on many seeds and settings, and writes a CSV row for each match.

mod experiment;
mod rows_file;
mod schedule;

use std::{
    collections::BTreeMap,
    num::NonZeroUsize,
    ops::{Range, RangeInclusive},
    path::PathBuf,
};

pub use self::schedule::{Shard, Sweep};
use self::{experiment::Experiment, rows_file::RowsFile, schedule::Schedule};
use crate::{Error, LineupOptions, Notice, Observer, Progress, workers::Pool};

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
/// batch.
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
    let mut file = options.out.as_deref().map(RowsFile::open).transpose()?;
    let mut next = numbers.start;
    match &mut file {
        Some(file) => next = resume(&experiment, file, &numbers, &mut tally, observer)?,
        None => write_line(&experiment.header())?,
    }
    let total = numbers.end - numbers.start;
    Pool::start(options.jobs, observer)?.stream(
        next..numbers.end,
        |number| experiment.play(number),
        |number, row| {
            tally.count(&experiment, number, &row);
            let done = number + 1 - numbers.start;
            observer.progress(Progress::new(done, total, format_args!("{done} of {total} matches")));
            match &mut file {
                Some(file) => file.append(&row),
                None => write_line(&row),
            }
        },
    )?;
    Ok(Results { combinations: tally.0.into_values().collect() })
}

/// Counts the rows that the file holds, leaves it ready for more, and returns the number of the next match. It plays
/// the file's first and last match again, to check that the scenario and the brains are still the same.
fn resume(
    experiment: &Experiment,
    file: &mut RowsFile,
    numbers: &Range<u64>,
    tally: &mut Tally,
    observer: &dyn Observer,
) -> Result<u64, Error> {
    let header = experiment.header();
    let mut has_header = false;
    let mut next = numbers.start;
    let mut first_and_last = Vec::new();
    let cut_line = file.read(|line| {
        if !has_header {
            has_header = true;
            return line == header;
        }
        let number = next;
        next += 1;
        tally.count(experiment, number, line);
        first_and_last.truncate(1);
        first_and_last.push((number, line.to_owned()));
        number < numbers.end && experiment.is_row_of(number, line)
    })?;
    for (number, row) in first_and_last {
        if experiment.play(number)? != row {
            return Err(file.mismatch());
        }
    }
    if !has_header && !header.starts_with(&cut_line) {
        return Err(file.mismatch());
    }
    file.drop_cut_line()?;
    if has_header {
        observer.notice(Notice::info(format!("resuming after {} matches", next - numbers.start)));
    } else {
        file.append(&header)?;
    }
    Ok(next)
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
}
