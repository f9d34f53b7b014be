//! A brain in a tournament, and one match between two of them.

use std::path::Path;

use muss_world::Summary;

use crate::{Error, Lineup, catalogue, workers::cached_arena};

const MUTE_SUFFIX: &str = "+mute";

pub(super) struct Entrant {
    brain: String,
    is_muted: bool,
    load_error: Option<String>,
}

/// How one side did in one match.
pub(super) struct SideResult {
    pub has_won: bool,
    /// Why its brain did not load, or failed in play.
    pub error: Option<String>,
    pub hits: u64,
    pub friendly_hits: u64,
}

impl Entrant {
    /// A file that does not load on this side and seed still enters, and loses. A name that is neither a file nor a
    /// built-in brain is an error.
    pub(super) fn new(name: &str, lineup: &Lineup, side: &str, seed: u64) -> Result<Self, Error> {
        let brain = name.strip_suffix(MUTE_SUFFIX).unwrap_or(name);
        if !Path::new(brain).is_file() && catalogue::brain(brain, brain.into())?.is_external() {
            return Err(Error::bad_input("a tournament plays in one process, so it has no external seats"));
        }
        let load_error = lineup.clone().brain(side, brain).plan(seed).err().map(|error| error.message);
        Ok(Self { brain: brain.into(), is_muted: brain != name, load_error })
    }

    fn take_side(&self, lineup: Lineup, side: &str) -> Lineup {
        // A brain that does not load has lost, but its opponent must still play a match without failing.
        let brain = if self.load_error.is_some() { "idle" } else { &self.brain };
        let lineup = lineup.brain(side, brain);
        if self.is_muted { lineup.mute(side) } else { lineup }
    }

    fn result(&self, summary: &Summary, side: &str) -> SideResult {
        let agents = || summary.agents.iter().filter(|agent| agent.side == side);
        SideResult {
            has_won: summary.winner.as_deref() == Some(side),
            error: self.load_error.clone().or_else(|| agents().find_map(|agent| agent.fault.clone())),
            hits: agents().map(|agent| u64::from(agent.hits)).sum(),
            friendly_hits: agents().map(|agent| u64::from(agent.friendly_hits)).sum(),
        }
    }
}

/// Plays one match, with the first entrant on the first side.
pub(super) fn play(
    lineup: &Lineup,
    sides: &[String; 2],
    entrants: [&Entrant; 2],
    seed: u64,
) -> Result<[SideResult; 2], Error> {
    let mut lineup = lineup.clone();
    for (side, entrant) in sides.iter().zip(entrants) {
        lineup = entrant.take_side(lineup, side);
    }
    let summary = cached_arena(lineup.plan(seed)?)?.finish();
    Ok([0, 1].map(|side| entrants[side].result(&summary, &sides[side])))
}
