//! Counts a tournament's matches, and ranks its brains.

use std::cmp::Reverse;

use serde::Serialize;

use super::pairing::SideResult;
use crate::{Error, Notice, Observer, bad_seeds, statistics::wilson_interval};

/// How a tournament ended.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Results {
    /// Best first: by most wins, and then by fewest losses. In a game with one side, by mean score before those.
    pub standings: Vec<Standing>,
    /// `head_to_head[a][b]` is how often `standings[a]` beat `standings[b]`.
    pub head_to_head: Vec<Vec<u64>>,
    /// Each side's name and wins, which show whether the scenario favours one. A game's only side is named twice.
    pub side_wins: [(String, u64); 2],
    /// How many matches the standings count.
    pub played: u64,
    /// The seeds for which the scenario failed.
    pub left_out_seeds: Vec<u64>,
    /// Whether the observer stopped it before its last match.
    pub is_interrupted: bool,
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
    /// In a game, its mean score. A match that it forfeits counts as 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// How many of its losses were forfeits.
    pub forfeits: u64,
    /// Why it first forfeited: it did not load, failed in play or spent its budget.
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
    played: u64,
    /// The matches that are neither played nor left out.
    remaining: u64,
    left_out_seeds: Vec<u64>,
}

impl Tally {
    pub(super) fn new(brains: Vec<String>, matches: u64) -> Self {
        Self {
            head_to_head: vec![vec![0; brains.len()]; brains.len()],
            standings: brains.into_iter().map(|brain| Standing { brain, ..Standing::default() }).collect(),
            side_wins: [0; 2],
            played: 0,
            remaining: matches,
            left_out_seeds: Vec::new(),
        }
    }

    /// Skips one match. Those of a seed follow one another, and it is named once.
    pub(super) fn leave_out(&mut self, seed: u64, error: &Error, observer: &dyn Observer) {
        self.remaining -= 1;
        if self.left_out_seeds.last() != Some(&seed) {
            self.left_out_seeds.push(seed);
            observer.notice(bad_seeds::left_out(format_args!("seed {seed}"), error));
        }
    }

    /// Counts one match, and tells the observer of each brain's first forfeit.
    pub(super) fn count(
        &mut self,
        entrants: [usize; 2],
        results: &[SideResult; 2],
        seed: u64,
        observer: &dyn Observer,
    ) {
        self.played += 1;
        self.remaining -= 1;
        for (side, other_side) in [(0, 1), (1, 0)] {
            let own = &results[side];
            let other = &results[other_side];
            let standing = &mut self.standings[entrants[side]];
            if let Some(score) = own.score {
                // It is a sum until the brains are ranked.
                *standing.score.get_or_insert(0.0) += if own.forfeit.is_some() { 0.0 } else { score };
            }
            standing.hits += own.hits;
            standing.friendly_hits += own.friendly_hits;
            if let Some(forfeit) = &own.forfeit {
                standing.forfeits += 1;
                if standing.error.is_none() {
                    let Standing { brain, .. } = standing;
                    observer.notice(Notice::warning(format!("{brain} forfeits with seed {seed}: {}", forfeit.reason)));
                    standing.error = Some(forfeit.reason.clone());
                }
            }
            if own.forfeit.is_none() && (own.has_won || other.forfeit.is_some()) {
                standing.wins += 1;
                self.head_to_head[entrants[side]][entrants[other_side]] += 1;
                self.side_wins[side] += 1;
            } else if own.forfeit.is_some() || other.has_won {
                standing.losses += 1;
            } else {
                standing.draws += 1;
            }
        }
    }

    pub(super) fn rank(mut self, [first_side, second_side]: [String; 2]) -> Results {
        for standing in &mut self.standings {
            standing.interval = wilson_interval(standing.wins, standing.matches());
            standing.score = standing.score.map(|sum| sum / standing.matches() as f64);
        }
        let mut order: Vec<_> = (0..self.standings.len()).collect();
        order.sort_by_key(|&entrant| (Reverse(self.standings[entrant].wins), self.standings[entrant].losses));
        if first_side == second_side {
            let score = |entrant: usize| self.standings[entrant].score.unwrap_or(f64::NEG_INFINITY);
            order.sort_by(|&one, &other| score(other).total_cmp(&score(one)));
        }
        let wins_of = |&entrant: &usize| order.iter().map(|&other| self.head_to_head[entrant][other]).collect();
        Results {
            standings: order.iter().map(|&entrant| self.standings[entrant].clone()).collect(),
            head_to_head: order.iter().map(wins_of).collect(),
            side_wins: [(first_side, self.side_wins[0]), (second_side, self.side_wins[1])],
            played: self.played,
            left_out_seeds: self.left_out_seeds,
            is_interrupted: self.remaining > 0,
        }
    }
}
