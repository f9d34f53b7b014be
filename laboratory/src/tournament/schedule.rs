//! The order of a tournament's matches.

/// Numbers the matches from 0, round by round. In a round every pair plays once, so the standings of an interrupted
/// tournament are fair. A pair plays each seed in two rounds, and swaps sides for the second.
pub(super) struct Schedule {
    pairs: Vec<[usize; 2]>,
    rounds: u64,
    first_seed: u64,
    /// How many rounds share a seed: one for each side of the scenario.
    sides: u64,
}

impl Schedule {
    pub(super) fn new(entrants: usize, rounds: u64, first_seed: u64, sides: usize) -> Self {
        let pairs = (0..entrants).flat_map(|one| (one + 1..entrants).map(move |other| [one, other])).collect();
        Self { pairs, rounds, first_seed, sides: sides as u64 }
    }

    pub(super) fn total(&self) -> u64 {
        self.pairs.len() as u64 * self.rounds
    }

    /// The entrant on each side.
    pub(super) fn entrants(&self, number: u64) -> [usize; 2] {
        let [one, other] = self.pairs[(number % self.pairs.len() as u64) as usize];
        if self.round(number).is_multiple_of(2) { [one, other] } else { [other, one] }
    }

    pub(super) fn seed(&self, number: u64) -> u64 {
        self.first_seed.wrapping_add(self.round(number) / self.sides)
    }

    fn round(&self, number: u64) -> u64 {
        number / self.pairs.len() as u64
    }
}
