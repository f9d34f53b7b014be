//! How good a program is. Lower is better.

use std::sync::Arc;

use clap::ValueEnum;
use muss::Error;
use muss_agent::{Base, Genome};
use muss_protocol::Random;
use serde::{Deserialize, Serialize};

use super::bout::{Bout, Opponent, Outcome};

/// The built-in opponents of each generation. Up to two earlier champions join them.
const SPARRING_PARTNERS: [&str; 4] = ["veteran", "veteran", "veteran", "classic"];
const CHAMPIONS_FOUGHT: usize = 2;
/// A duel that is not won costs this, beside the difference in damage.
const COST_OF_NOT_WINNING: f64 = 50.0;
/// Makes a hundred genes as bad as one more hit taken in each duel, which keeps programs from bloating.
const COST_PER_GENE: f64 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Fitness {
    /// Real duels against built-in brains and earlier champions
    Duel,
    /// The thesis's function A, by the ratio of damage
    ThesisA,
    /// The thesis's function B, by the damage dealt
    ThesisB,
}

impl Fitness {
    pub(super) fn base(self) -> Base {
        if self == Self::Duel { Base::Veteran } else { Base::Classic }
    }

    /// Whether a program scores the same in every generation.
    pub(super) fn is_fixed(self) -> bool {
        self != Self::Duel
    }

    /// What every program of one generation fights, `rounds` times over.
    pub(super) fn bouts(
        self,
        run_seed: u64,
        rounds: usize,
        champions: &[Genome],
        random: &mut Random,
    ) -> Result<Vec<Bout>, Error> {
        if self.is_fixed() {
            return Ok(vec![Bout::thesis(run_seed)?]);
        }
        let built_in = SPARRING_PARTNERS.into_iter().map(Opponent::built_in).collect::<Result<Vec<_>, _>>()?;
        let mut bouts = Vec::new();
        for _ in 0..rounds {
            let earlier = (0..CHAMPIONS_FOUGHT.min(champions.len())).map(|_| &champions[random.below(champions.len())]);
            let earlier: Vec<_> =
                earlier.map(|champion| Opponent::Brain(Arc::new(champion.to_brain("champion")))).collect();
            for opponent in built_in.iter().cloned().chain(earlier) {
                bouts.push(Bout::duel(opponent, FIRST_TRAINING_SEED + random.below(1 << 30) as u64)?);
            }
        }
        Ok(bouts)
    }

    pub(super) fn score(self, genome: &Genome, bouts: &[Bout]) -> Result<f64, Error> {
        let mut total = 0.0;
        for bout in bouts {
            let outcome = bout.fight(genome)?;
            total += match self {
                Self::Duel => {
                    let defeat = if outcome.has_won { 0.0 } else { COST_OF_NOT_WINNING };
                    outcome.taken - outcome.dealt + defeat + COST_PER_GENE * genome.size() as f64
                }
                _ => self.by_the_thesis(outcome, genome.has_empty_function()),
            };
        }
        Ok(total / bouts.len() as f64)
    }

    fn by_the_thesis(self, Outcome { dealt, taken, moves, has_acted, .. }: Outcome, has_empty_function: bool) -> f64 {
        let ratio = (taken + 1.0) / (dealt + 1.0);
        let (x, y) = if self == Self::ThesisA { (ratio, ratio) } else { (taken, dealt) };
        match () {
            () if !has_acted || moves < 5 => 10_000.0,
            () if has_empty_function => 6000.0,
            () if dealt == 0.0 => 5000.0,
            () if dealt == taken => 4000.0 - dealt,
            () if dealt < taken && dealt / taken > 0.2 => 6500.0,
            () if dealt < taken => 3000.0 - x,
            () => 2000.0 - y,
        }
    }
}

/// Training stays above the seeds that a champion is tried on, and that users pick.
const FIRST_TRAINING_SEED: u64 = 1 << 40;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_thesis_functions_score_each_case_as_published() {
        let fight = |dealt, taken| Outcome { dealt, taken, moves: 5, has_acted: true, has_won: false };
        for (outcome, a, b) in [
            (Outcome { moves: 4, ..fight(30.0, 0.0) }, 10_000.0, 10_000.0),
            (fight(0.0, 0.0), 5000.0, 5000.0),
            (fight(20.0, 20.0), 3980.0, 3980.0),
            (fight(25.0, 100.0), 6500.0, 6500.0),
            (fight(9.0, 99.0), 2990.0, 2901.0),
            (fight(30.0, 14.5), 1999.5, 1970.0),
        ] {
            assert_eq!(
                [Fitness::ThesisA, Fitness::ThesisB].map(|fitness| fitness.by_the_thesis(outcome, false)),
                [a, b]
            );
        }
        assert_eq!(Fitness::ThesisB.by_the_thesis(fight(30.0, 0.0), true), 6000.0);
    }
}
