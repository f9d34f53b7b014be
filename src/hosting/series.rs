//! Which matches a world plays, and where each is recorded. A recorded series goes on after its last whole match.

use std::{
    ffi::OsString,
    fmt::Display,
    ops::RangeInclusive,
    path::{Path, PathBuf},
};

use muss::{Ending, Error, Lineup, Observer, Plan, Silent};
use muss_inspection::{Recorder, Recording};
use muss_laboratory::bad_seeds;
use muss_protocol::recording::Reader;

use super::secrets::Seeds;
use crate::terminal::{TerminalObserver, tell};

/// How many matches a world plays.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Matches {
    Count(u64),
    /// After the first, a node asks for each.
    OnRequest,
}

pub(super) struct Match {
    pub plan: Plan,
    pub recording: Option<PathBuf>,
}

pub(super) struct Series {
    lineup: Lineup,
    seeds: Seeds,
    /// The numbers of the matches that are still to be planned. The first of a series is 1.
    unplanned: RangeInclusive<u64>,
    recordings: Recordings,
}

enum Recordings {
    None,
    Single(PathBuf),
    Numbered(Box<NumberedFiles>),
}

impl Series {
    pub(super) fn open(lineup: Lineup, seeds: Seeds, matches: Matches, record: Option<&Path>) -> Result<Self, Error> {
        let recordings = match record {
            None => Recordings::None,
            Some(path) if matches == Matches::Count(1) => Recordings::Single(path.into()),
            Some(path) => Recordings::Numbered(NumberedFiles::claim(path)?.into()),
        };
        let mut series = Self { lineup, seeds, unplanned: 1..=1, recordings };
        series.unplanned = match matches {
            Matches::Count(count) => series.resume(count),
            // A node chose the seeds of the earlier matches, so they are neither played again nor replaced.
            Matches::OnRequest => series.recorded_numbers().last().map_or(1, |last| last.saturating_add(1))..=u64::MAX,
        };
        Ok(series)
    }

    /// The numbers of the matches that follow the last whole one.
    fn resume(&self, count: u64) -> RangeInclusive<u64> {
        let mut recorded = self.recorded_numbers().into_iter().rev().filter(|&number| number <= count);
        let Some(last) = recorded.find(|&number| self.is_recorded_whole(number)) else { return 1..=count };
        let file = self.recording(last).unwrap_or_default();
        tell(&format!("going on after match {last}, which is whole in {}", file.display()));
        let mut rest = last..=count;
        rest.next();
        rest
    }

    /// The next match, with the next good seed. Returns `None` after the last.
    pub(super) fn next(&mut self) -> Result<Option<Match>, Error> {
        let is_whole_series = *self.unplanned.start() == 1;
        let mut failures = Vec::new();
        let mut next = None;
        while next.is_none()
            && let Some(number) = self.unplanned.next()
        {
            let seed = self.seeds.of_match(number);
            match self.lineup.plan(seed) {
                Ok(plan) => next = Some(Match { plan, recording: self.recording(number) }),
                Err(error) => failures.push((seed, error)),
            }
            if bad_seeds::is_hopeless(failures.iter().map(|(_, error)| error)) {
                let help = format!("{} seeds in a row fail, from seed {} on", failures.len(), failures[0].0);
                let (_, error) = failures.swap_remove(0);
                return Err(if is_whole_series { error } else { error.help(help) });
            }
        }
        if next.is_none() && is_whole_series && !failures.is_empty() {
            return Err(failures.swap_remove(0).1);
        }
        for (seed, error) in failures {
            TerminalObserver::default().notice(bad_seeds::left_out(format_args!("seed {seed}"), &error));
        }
        Ok(next)
    }

    /// The next match, with the seed that was asked for.
    pub(super) fn requested(&mut self, seed: u64) -> Result<Match, Error> {
        let recording = self.unplanned.next().and_then(|number| self.recording(number));
        Ok(Match { plan: self.lineup.plan(seed)?, recording })
    }

    fn recording(&self, number: u64) -> Option<PathBuf> {
        match &self.recordings {
            Recordings::None => None,
            Recordings::Single(path) => Some(path.clone()),
            Recordings::Numbered(files) => Some(numbered(&files.asked, number)),
        }
    }

    fn recorded_numbers(&self) -> Vec<u64> {
        match &self.recordings {
            Recordings::Numbered(files) => files.numbers(),
            Recordings::None | Recordings::Single(_) => Vec::new(),
        }
    }

    /// Whether the file of this number holds the match that this series would play, up to its end.
    fn is_recorded_whole(&self, number: u64) -> bool {
        let Some(Ok(mut recording)) = self.recording(number).map(|path| Recording::open(&path, &Silent)) else {
            return false;
        };
        let is_planned_alike = |reader: &Reader| {
            let seed = reader.plan().seed;
            self.seeds.allow(seed, number) && self.lineup.plan(seed).is_ok_and(|plan| *reader.plan() == (&plan).into())
        };
        is_planned_alike(recording.reader_mut())
            && recording.summary().is_ok_and(|summary| summary.ended != Ending::Interrupted)
            && recording.reader_mut().flaw().is_none()
    }
}

/// The recordings of one series.
struct NumberedFiles {
    asked: PathBuf,
    /// It records nothing, and only keeps a second series away from these names, even between two matches.
    _claim: Recorder,
}

impl NumberedFiles {
    fn claim(asked: &Path) -> Result<Self, Error> {
        Ok(Self { asked: asked.into(), _claim: Recorder::claim(&numbered(asked, "N"))? })
    }

    /// Those that have a file, in order.
    fn numbers(&self) -> Vec<u64> {
        let folder = numbered(&self.asked, 1).with_file_name(".");
        let number_in = |name: OsString| {
            let number = Path::new(&name).file_stem()?.to_string_lossy().rsplit_once('-')?.1.parse().ok()?;
            (number > 0 && numbered(&self.asked, number).file_name() == Some(&name)).then_some(number)
        };
        let entries = folder.read_dir().into_iter().flatten().flatten();
        let mut numbers: Vec<u64> = entries.filter_map(|entry| number_in(entry.file_name())).collect();
        numbers.sort_unstable();
        numbers
    }
}

/// The second match goes to `match-2.mcap` if `match.mcap` was asked for.
fn numbered(asked: &Path, number: impl Display) -> PathBuf {
    let mut name = asked.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{number}."));
    name.push(asked.extension().unwrap_or("mcap".as_ref()));
    asked.with_file_name(name)
}
