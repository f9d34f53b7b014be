//! Who meets whom in a tournament, and in what order.

use std::collections::BTreeSet;

use muss_protocol::Random;

use super::Options;

/// Numbers the matches from 0, round by round. In a round every pair plays each scenario once, so the standings of an
/// interrupted tournament are fair. A pair plays each seed in two rounds, and swaps sides for the second.
pub(super) struct Schedule {
    /// Sorted, with the lower number first.
    pairs: Vec<[usize; 2]>,
    /// The scenario and the entrants of each match of a round.
    round: Vec<(usize, Vec<usize>)>,
    rounds: u64,
    first_seed: u64,
}

/// A match before it is played.
pub(super) struct Fixture {
    pub venue: usize,
    /// The entrant on each side.
    pub entrants: Vec<usize>,
    pub seed: u64,
}

impl Schedule {
    /// Those that the entries play against are numbered after them. `are_solo` has a value for each scenario.
    pub(super) fn new(entries: usize, are_solo: &[bool], options: &Options) -> Self {
        let entrants = entries + options.against.len();
        let pairs = match options.opponents {
            Some(opponents) if opponents.get() + 1 < entries => {
                neighbours_in_a_ring(entries, opponents.get(), options.seed)
            }
            _ if entrants > entries => {
                (0..entries).flat_map(|entry| (entries..entrants).map(move |other| [entry, other])).collect()
            }
            _ => (0..entries).flat_map(|one| (one + 1..entries).map(move |other| [one, other])).collect(),
        };
        let mut round = Vec::new();
        for (venue, &is_solo) in are_solo.iter().enumerate() {
            if is_solo {
                round.extend((0..entrants).map(|entrant| (venue, vec![entrant])));
            } else {
                round.extend(pairs.iter().map(|pair| (venue, pair.to_vec())));
            }
        }
        Self { pairs, round, rounds: options.matches, first_seed: options.seed }
    }

    pub(super) fn total(&self) -> u64 {
        self.round.len() as u64 * self.rounds
    }

    pub(super) fn fixture(&self, number: u64) -> Fixture {
        let round = number / self.round.len() as u64;
        let (venue, mut entrants) = self.round[(number % self.round.len() as u64) as usize].clone();
        if round % 2 == 1 {
            entrants.reverse();
        }
        Fixture { venue, seed: self.first_seed.wrapping_add(round / entrants.len() as u64), entrants }
    }

    pub(super) fn has_pair(&self, pair: [usize; 2]) -> bool {
        self.pairs.binary_search(&pair).is_ok()
    }
}

/// Seats the entries in a ring by lot, where each meets those at the same few distances to either side. The first
/// distance is 1, so all are joined. The others are drawn, so few steps lead from any entry to any other.
fn neighbours_in_a_ring(entries: usize, opponents: usize, seed: u64) -> Vec<[usize; 2]> {
    let mut random = Random::new(Random::derive_seed(seed, "schedule"));
    let mut draw = |mut pool: Vec<usize>, count: usize| -> Vec<usize> {
        (0..count.min(pool.len())).map(|_| pool.swap_remove(random.below(pool.len()))).collect()
    };
    let ring = draw((0..entries).collect(), entries);
    let mut pairs = BTreeSet::new();
    for distance in draw((2..entries.div_ceil(2)).collect(), opponents.div_ceil(2) - 1).into_iter().chain([1]) {
        for (place, &one) in ring.iter().enumerate() {
            let other = ring[(place + distance) % entries];
            pairs.insert([one.min(other), one.max(other)]);
        }
    }
    pairs.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn in_a_ring_each_entry_meets_as_many_others_as_were_asked_for_rounded_up_to_even() {
        for entries in 3..40 {
            for opponents in 1..entries - 1 {
                let pairs = neighbours_in_a_ring(entries, opponents, 7);
                for entry in 0..entries {
                    let met = pairs.iter().filter(|pair| pair.contains(&entry)).count();
                    assert_eq!(met, opponents.next_multiple_of(2), "{opponents} of {entries}");
                }
            }
        }
    }
}
