//! A brain in a tournament.

use std::{
    path::Path,
    sync::atomic::{AtomicU32, Ordering::Relaxed},
};

use muss_agent::{Budget, is_clock_stop};

use crate::{Error, Lineup, catalogue};

pub(crate) const MUTE_SUFFIX: &str = "+mute";
/// Each such match costs a whole budget, so after these the brain plays no more.
const MAX_OVERRUNS_IN_A_ROW: u32 = 3;

pub(super) struct Entrant {
    brain: String,
    is_muted: bool,
    /// Why it cannot play at all.
    load_error: Option<Forfeit>,
    /// Of the matches that have been counted, which happens in the schedule's order.
    overruns_in_a_row: AtomicU32,
}

/// Why a brain loses a match, whatever became of its soldiers.
#[derive(Clone)]
pub(super) struct Forfeit {
    pub reason: String,
    pub is_overrun: bool,
}

impl Forfeit {
    /// A program that hangs costs as much time as a spent budget does.
    pub(super) fn error(reason: String) -> Self {
        Self { is_overrun: is_clock_stop(&reason), reason }
    }

    pub(super) fn overrun(budget: &Budget) -> Option<Self> {
        Some(Self { reason: format!("{}; --budget raises that", budget.overrun()?), is_overrun: true })
    }
}

impl Entrant {
    /// A file that does not load on this side and seed still enters, and loses. A name that is neither a file nor a
    /// built-in brain is an error.
    pub(super) fn new(name: &str, lineup: &Lineup, side: &str, seed: u64, budget: Budget) -> Result<Self, Error> {
        let brain = name.strip_suffix(MUTE_SUFFIX).unwrap_or(name);
        if !Path::new(brain).is_file() && catalogue::brain(brain, brain.into())?.is_external() {
            return Err(Error::bad_input("a tournament plays in one process, so it has no external seats"));
        }
        // Loading runs the file with no budget, so it is tried within one first.
        if let Ok(file) = catalogue::read_brain(brain, brain.into(), None) {
            budget.try_starting(&file);
        }
        let load_error = Forfeit::overrun(&budget)
            .or_else(|| lineup.clone().brain(side, brain).plan(seed).err().map(|error| Forfeit::error(error.message)));
        Ok(Self { brain: brain.into(), is_muted: brain != name, load_error, overruns_in_a_row: AtomicU32::new(0) })
    }

    pub(super) fn take_side(&self, lineup: Lineup, side: &str) -> Lineup {
        // A brain that does not load has lost, but its opponent must still play a match without failing.
        let brain = if self.load_error.is_some() { "idle" } else { &self.brain };
        let lineup = lineup.brain(side, brain);
        if self.is_muted { lineup.mute(side) } else { lineup }
    }

    /// Why it loses its next match before that starts.
    pub(super) fn standing_forfeit(&self) -> Option<Forfeit> {
        let reason = || format!("it spent its budget in {MAX_OVERRUNS_IN_A_ROW} matches in a row, and plays no more");
        self.load_error.clone().or_else(|| self.is_out().then(|| Forfeit { reason: reason(), is_overrun: true }))
    }

    /// Whether its remaining matches are forfeited without being played.
    pub(super) fn is_out(&self) -> bool {
        self.overruns_in_a_row.load(Relaxed) >= MAX_OVERRUNS_IN_A_ROW
    }

    pub(super) fn count_match(&self, forfeit: Option<&Forfeit>) {
        if self.load_error.is_none() && forfeit.is_some_and(|forfeit| forfeit.is_overrun) {
            self.overruns_in_a_row.fetch_add(1, Relaxed);
        } else {
            self.overruns_in_a_row.store(0, Relaxed);
        }
    }
}
