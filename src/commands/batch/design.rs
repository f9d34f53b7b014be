//! Which matches a batch plays, in what order.

use std::{collections::BTreeSet, ops::Range, str::FromStr};

use muss::Error;

use crate::hosting::{pair, warn_if_unread};

/// A week's work for a large cluster, and far from any overflow.
const MAX_MATCHES: u64 = 1_000_000_000;
/// The combinations of swept values. Each is loaded once before the batch starts.
const MAX_CELLS: u64 = 10_000;

/// Both ends are played.
#[derive(Clone, Copy)]
pub(super) struct Seeds {
    first: u64,
    last: u64,
}

impl FromStr for Seeds {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (first, last) = text.split_once("..").unwrap_or((text, text));
        match (first.parse(), last.trim_start_matches('=').parse()) {
            (Ok(first), Ok(last)) if first <= last => Ok(Self { first, last }),
            (Ok(_), Ok(_)) => Err("this range is empty: the first seed comes after the last"),
            _ => Err("expected FIRST..LAST, as in 1..100"),
        }
    }
}

#[derive(Clone)]
pub(super) struct Sweep {
    pub key: String,
    values: Vec<String>,
}

impl Sweep {
    pub(super) fn warn_of_slips(&self, scenario: &str) {
        warn_if_unread("--sweep", &self.key, scenario);
        let mut seen = BTreeSet::new();
        if let Some(value) = self.values.iter().find(|&value| !seen.insert(value)) {
            tracing::warn!(
                "--sweep {}: {value} comes twice; commas part the values, and a decimal has a point",
                self.key
            );
        }
    }
}

impl FromStr for Sweep {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (key, values) = pair(text).ok().filter(|(_, values)| !values.is_empty()).ok_or("expected KEY=A,B,…")?;
        Ok(Self { key, values: values.split(',').map(|value| value.trim().into()).collect() })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Shard {
    index: u64,
    count: u64,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once('/').map(|(index, count)| (index.parse(), count.parse())) {
            Some((Ok(index), Ok(count))) if index < count && count <= MAX_MATCHES => Ok(Self { index, count }),
            _ => Err("expected I/N with I from 0 to N - 1, as in 0/4"),
        }
    }
}

/// Matches are numbered from 0: all the seeds of the first cell, then of the next. The last sweep turns fastest.
pub(super) struct Design {
    pub sweeps: Vec<Sweep>,
    pub cells: u64,
    first_seed: u64,
    seeds: u64,
}

impl Design {
    pub(super) fn new(seeds: Seeds, sweeps: Vec<Sweep>) -> Result<Self, Error> {
        let cells = sweeps.iter().fold(1, |cells: u64, sweep| cells.saturating_mul(sweep.values.len() as u64));
        let count = (seeds.last - seeds.first).saturating_add(1);
        if cells > MAX_CELLS || cells.saturating_mul(count) > MAX_MATCHES {
            let limits = format!("{MAX_MATCHES} matches, and {MAX_CELLS} combinations of swept values");
            return Err(Error::bad_input(format!("a batch has at most {limits}")));
        }
        Ok(Self { sweeps, cells, first_seed: seeds.first, seeds: count })
    }

    /// Shards are consecutive stretches, so their rows follow one another.
    pub(super) fn numbers(&self, shard: Shard) -> Range<u64> {
        let start = |index| self.cells * self.seeds * index / shard.count;
        start(shard.index)..start(shard.index + 1)
    }

    pub(super) fn seed(&self, number: u64) -> u64 {
        self.first_seed + number % self.seeds
    }

    pub(super) fn cell(&self, number: u64) -> u64 {
        number / self.seeds
    }

    /// One for each sweep.
    pub(super) fn values(&self, mut cell: u64) -> Vec<&str> {
        let mut values = Vec::new();
        for sweep in self.sweeps.iter().rev() {
            values.insert(0, sweep.values[cell as usize % sweep.values.len()].as_str());
            cell /= sweep.values.len() as u64;
        }
        values
    }
}
