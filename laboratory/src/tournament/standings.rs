//! Counts a tournament's matches, and ranks its brains.

use std::cmp::Reverse;

use serde::Serialize;

use super::entrant::SideResult;
use crate::statistics::wilson_interval;

/// How a tournament ended.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Results {
    /// Best first: by most wins, and then by fewest losses.
    pub standings: Vec<Standing>,
    /// `head_to_head[a][b]` is how often `standings[a]` beat `standings[b]`.
    pub head_to_head: Vec<Vec<u64>>,
    /// Each side's name and wins, which show whether the scenario favours one.
    pub side_wins: [(String, u64); 2],
}

/// How one brain did in all its matches. It serialises as in `muss tournament --json`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// The name or path under which it entered.
    pub brain: String,
    pub wins: u64,
    pub losses: u64,
    pub draws: u64,
    /// The 95% Wilson interval of its share of wins.
    pub interval: [f64; 2],
    pub hits: u64,
    pub friendly_hits: u64,
    /// Why it did not load, or first failed in play.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

impl Standing {
    /// How many matches it played.
    pub fn matches(&self) -> u64 {
        self.wins + self.losses + self.draws
    }
}

/// The results so far, with the brains in the order in which they entered.
pub(super) struct Tally {
    standings: Vec<Standing>,
    head_to_head: Vec<Vec<u64>>,
    side_wins: [u64; 2],
}

impl Tally {
    pub(super) fn new(brains: Vec<String>) -> Self {
        Self {
            head_to_head: vec![vec![0; brains.len()]; brains.len()],
            standings: brains.into_iter().map(|brain| Standing { brain, ..Standing::default() }).collect(),
            side_wins: [0; 2],
        }
    }

    /// Counts one match. A brain that fails loses, whatever became of its soldiers.
    pub(super) fn count(&mut self, entrants: [usize; 2], results: &[SideResult; 2]) {
        for (side, other_side) in [(0, 1), (1, 0)] {
            let own = &results[side];
            let other = &results[other_side];
            let standing = &mut self.standings[entrants[side]];
            standing.hits += own.hits;
            standing.friendly_hits += own.friendly_hits;
            if standing.error.is_none() {
                standing.error.clone_from(&own.error);
            }
            if own.error.is_none() && (own.has_won || other.error.is_some()) {
                standing.wins += 1;
                self.head_to_head[entrants[side]][entrants[other_side]] += 1;
                self.side_wins[side] += 1;
            } else if own.error.is_some() || other.has_won {
                standing.losses += 1;
            } else {
                standing.draws += 1;
            }
        }
    }

    pub(super) fn rank(mut self, [first_side, second_side]: [String; 2]) -> Results {
        for standing in &mut self.standings {
            standing.interval = wilson_interval(standing.wins, standing.matches());
        }
        let mut order: Vec<_> = (0..self.standings.len()).collect();
        order.sort_by_key(|&entrant| (Reverse(self.standings[entrant].wins), self.standings[entrant].losses));
        let wins_of = |&entrant: &usize| order.iter().map(|&other| self.head_to_head[entrant][other]).collect();
        Results {
            standings: order.iter().map(|&entrant| self.standings[entrant].clone()).collect(),
            head_to_head: order.iter().map(wins_of).collect(),
            side_wins: [(first_side, self.side_wins[0]), (second_side, self.side_wins[1])],
        }
    }
}
