//! The matches that each entry's page lists, and which of them get a replay.

use std::collections::{BTreeMap, BTreeSet};

use muss_laboratory::tournament::Match;

/// On one entry's page. It bounds the site's size, and the memory that making it takes.
const MAX_LISTED: usize = 100;

#[derive(Default)]
pub(super) struct Losses(BTreeMap<String, Listed>);

/// The matches that an entry lost or played alone.
#[derive(Default)]
pub(super) struct Listed {
    /// The first ones. The schedule goes round by round, so they are spread over its opponents.
    pub matches: Vec<Match>,
    pub count: u64,
}

impl Losses {
    pub(super) fn add(&mut self, played: &Match) {
        for (own, other) in played.sides.iter().zip(played.sides.iter().rev()) {
            if played.sides.len() == 1 || own.has_lost_to(other) {
                let listed = self.0.entry(own.entry.clone()).or_default();
                listed.count += 1;
                if listed.matches.len() < MAX_LISTED {
                    listed.matches.push(played.clone());
                }
            }
        }
    }

    pub(super) fn of(&self, entry: &str) -> Option<&Listed> {
        self.0.get(entry)
    }

    /// Every entry's first, then every entry's second, and so on. So a site that runs out of room is fair to all.
    pub(super) fn most_wanted(&self, for_each: usize) -> Vec<&Match> {
        let mut seen = BTreeSet::new();
        let at = |turn| {
            self.0
                .values()
                .filter_map(move |listed| listed.matches.iter().filter(|played| is_watchable(played)).nth(turn))
        };
        (0..for_each.min(MAX_LISTED)).flat_map(at).filter(|played| seen.insert(&played.key)).collect()
    }
}

/// Whether both sides came, and played it to its end.
pub(super) fn is_watchable(played: &Match) -> bool {
    !played.digest.is_empty() && played.sides.iter().all(|side| side.has_loaded())
}
