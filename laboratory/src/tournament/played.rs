//! What is kept of a match.

use std::collections::BTreeMap;

/// How a match ends when an entrant has been put out of the tournament.
pub(super) const WALKOVER: &str = "walkover";

/// One match of a tournament, which is one row of its file.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Match {
    pub(super) number: u64,
    /// A hash of all that decides the match, so it changes when an entry or the scenario does.
    pub key: String,
    pub scenario: String,
    pub seed: u64,
    /// Two, or one in a game that is played alone.
    pub sides: Vec<Side>,
    /// As in a summary, or `walkover` if it was not played.
    pub ended: String,
    pub ticks: u32,
    /// Empty unless the match was played to its end.
    pub digest: String,
}

/// How one entrant did in one match.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Side {
    pub name: String,
    /// As in [`Standing::brain`](super::Standing::brain).
    pub entry: String,
    /// Whether the world named it the winner. A forfeit overrules that.
    pub(super) is_victor: bool,
    pub(super) is_absent: bool,
    /// Why it loses, whatever became of its agents.
    pub forfeit: Option<String>,
    /// In a game.
    pub score: Option<f64>,
    pub hits: u64,
    pub friendly_hits: u64,
    /// The game's metrics, summed over its agents.
    pub metrics: BTreeMap<String, f64>,
}

impl Side {
    /// If it has not, agents that stand still took its place.
    pub fn has_loaded(&self) -> bool {
        !self.is_absent
    }

    pub fn has_beaten(&self, other: &Self) -> bool {
        self.forfeit.is_none() && (self.is_victor || other.forfeit.is_some())
    }

    /// If both forfeit, both have lost.
    pub fn has_lost_to(&self, other: &Self) -> bool {
        self.forfeit.is_some() || other.has_beaten(self)
    }
}
