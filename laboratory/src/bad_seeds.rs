//! Seeds for which a scenario draws something that cannot be played, such as a crate on a start.

use std::fmt::Display;

use muss_world::Plan;

use crate::{Error, Lineup, Notice};

/// A scenario that fails for this many seeds in a row is wrong whatever the seed.
pub const MAX_BAD_SEEDS_IN_A_ROW: u64 = 20;

/// The plan of this seed, or else of the next good one. If there is none, the error is this seed's.
pub fn first_good_plan(lineup: &Lineup, seed: u64) -> Result<Plan, Error> {
    lineup.plan(seed).or_else(|error| {
        (1..MAX_BAD_SEEDS_IN_A_ROW).find_map(|step| lineup.plan(seed.wrapping_add(step)).ok()).ok_or(error)
    })
}

/// The warning for a match that is not played. `name` is as in `seed 34`.
pub fn left_out(name: impl Display, error: &Error) -> Notice {
    Notice::warning(format!("{name} is left out: {error}"))
}
