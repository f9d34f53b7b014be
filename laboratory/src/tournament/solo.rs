//! A game with one side. Two entrants meet by each playing the same seed alone, and the higher score wins.

use std::{
    collections::BTreeMap,
    sync::{Mutex, PoisonError},
};

use super::pairing::SideResult;
use crate::Error;

/// The schedule goes through the seeds in order, so only the latest are met again.
const SEEDS_KEPT: usize = 64;

/// What each entrant did on a seed, which holds against every other entrant.
#[derive(Default)]
pub(super) struct SoloResults(Mutex<BTreeMap<u64, BTreeMap<usize, SideResult>>>);

impl SoloResults {
    /// `play` is called only for an entrant whose result is not known.
    pub(super) fn compare(
        &self,
        entrants: [usize; 2],
        seed: u64,
        play: impl Fn(usize) -> Result<SideResult, Error>,
    ) -> Result<[SideResult; 2], Error> {
        let by_seed = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let result_of = |entrant| {
            let known = by_seed().get(&seed).and_then(|results| results.get(&entrant)).cloned();
            let result = known.map_or_else(|| play(entrant), Ok)?;
            let mut by_seed = by_seed();
            by_seed.entry(seed).or_default().insert(entrant, result.clone());
            if by_seed.len() > SEEDS_KEPT {
                by_seed.pop_first();
            }
            Ok::<_, Error>(result)
        };
        let mut one = result_of(entrants[0])?;
        let mut other = result_of(entrants[1])?;
        one.has_won = one.score > other.score;
        other.has_won = other.score > one.score;
        Ok([one, other])
    }
}
