//! Which matches a batch plays, and in what order.

use std::{
    collections::BTreeSet,
    ops::{Range, RangeInclusive},
};

use crate::{Error, Notice, Observer, params::warn_if_unread};

/// A week's work for a large cluster, and far from any overflow.
const MAX_MATCHES: u64 = 1_000_000_000;
/// Each combination of swept values is loaded once before the batch starts.
const MAX_COMBINATIONS: u64 = 10_000;

/// A key of the scenario's `params`, and the values that every seed is played with.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sweep {
    pub key: String,
    pub values: Vec<String>,
}

impl Sweep {
    pub fn new(key: impl Into<String>, values: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { key: key.into(), values: values.into_iter().map(Into::into).collect() }
    }

    pub(super) fn warn_of_typos(&self, scenario: &str, observer: &dyn Observer) {
        warn_if_unread("--sweep", &self.key, scenario, observer);
        let mut seen = BTreeSet::new();
        if let Some(value) = self.values.iter().find(|&value| !seen.insert(value)) {
            observer.notice(Notice::warning(format!(
                "--sweep {}: {value} comes twice; commas part the values, and a decimal has a point",
                self.key
            )));
        }
    }
}

/// One of several equal parts of a batch or a tournament. The parts are consecutive, so their rows can be joined in order.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    /// Returns `None` unless `index` is from 0 to `count - 1`, and `count` is at most the matches that a batch may have.
    pub fn new(index: u64, count: u64) -> Option<Self> {
        (index < count && count <= MAX_MATCHES).then_some(Self { index, count })
    }

    /// Its part of this many matches, which are numbered from 0.
    pub(crate) fn of(self, total: u64) -> Range<u64> {
        let start = |index| (u128::from(total) * u128::from(index) / u128::from(self.count)) as u64;
        start(self.index)..start(self.index + 1)
    }

    pub(crate) fn is_whole(self) -> bool {
        self.count == 1
    }
}

/// Numbers the matches from 0: all the seeds of the first combination of swept values, then those of the next. The
/// last sweep's value changes fastest.
pub(super) struct Schedule<'a> {
    pub sweeps: &'a [Sweep],
    pub combinations: u64,
    first_seed: u64,
    seeds: u64,
}

impl<'a> Schedule<'a> {
    pub(super) fn new(seeds: &RangeInclusive<u64>, sweeps: &'a [Sweep]) -> Result<Self, Error> {
        let combinations = sweeps.iter().map(|sweep| sweep.values.len() as u64).fold(1, u64::saturating_mul);
        if seeds.is_empty() || combinations == 0 {
            return Err(Error::bad_input("a batch needs a seed, and a value for each sweep"));
        }
        let seed_count = (seeds.end() - seeds.start()).saturating_add(1);
        if combinations > MAX_COMBINATIONS || combinations.saturating_mul(seed_count) > MAX_MATCHES {
            let limits = format!("{MAX_MATCHES} matches, and {MAX_COMBINATIONS} combinations of swept values");
            return Err(Error::bad_input(format!("a batch has at most {limits}")));
        }
        Ok(Self { sweeps, combinations, first_seed: *seeds.start(), seeds: seed_count })
    }

    /// The numbers of a shard's matches.
    pub(super) fn numbers(&self, shard: Shard) -> Range<u64> {
        shard.of(self.combinations * self.seeds)
    }

    pub(super) fn seed(&self, number: u64) -> u64 {
        self.first_seed + number % self.seeds
    }

    pub(super) fn combination(&self, number: u64) -> u64 {
        number / self.seeds
    }

    /// The value of each sweep in a combination.
    pub(super) fn values(&self, mut combination: u64) -> Vec<String> {
        let mut values = Vec::new();
        for sweep in self.sweeps.iter().rev() {
            values.insert(0, sweep.values[combination as usize % sweep.values.len()].clone());
            combination /= sweep.values.len() as u64;
        }
        values
    }
}
