//! A run of evolution, one generation at a time.

use std::collections::{BTreeMap, BTreeSet};

use muss::Error;
use muss_agent::Genome;
use muss_protocol::Random;
use serde::{Deserialize, Serialize};

use super::fitness::Fitness;
use crate::laboratory::Pool;

// The thesis's settings.
const CROSSOVER: f32 = 0.9;
const MUTATION: f32 = 0.15;
const ELITISM: f32 = 0.15;

/// A child that is already in the population is mutated up to this often, which keeps the population varied.
const TRIES_FOR_A_NEW_CHILD: usize = 8;
/// The best of every so many generations becomes a champion, and the latest so many are kept.
const CHAMPION_EVERY: usize = 5;
const MAX_CHAMPIONS: usize = 20;
/// A few duels are mostly luck, so the best programs of the last generation fight this many more rounds.
const FINALISTS: usize = 15;
const FINAL_ROUNDS: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Settings {
    pub fitness: Fitness,
    pub population: usize,
    pub seed: u64,
    /// New programs are drawn at random instead of bred: the baseline that evolution has to beat.
    pub random_search: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Generation {
    pub best: f64,
    pub median: f64,
    pub mean_size: f64,
}

/// Each generation draws its chance from the seed and its own number, so this is all that resuming needs.
pub(super) struct Run {
    pub settings: Settings,
    /// The last generation, fittest to breed first.
    pub ranked: Vec<(f64, Genome)>,
    pub champions: Vec<Genome>,
    pub history: Vec<Generation>,
    /// The new programs that have been scored.
    pub evaluations: u64,
}

impl Run {
    pub(super) fn new(settings: Settings) -> Self {
        Self { settings, ranked: Vec::new(), champions: Vec::new(), history: Vec::new(), evaluations: 0 }
    }

    fn random(&self, purpose: &str) -> Random {
        Random::new(Random::derive_seed(self.settings.seed, &format!("{purpose} {}", self.history.len())))
    }

    pub(super) fn advance(&mut self, pool: &Pool) -> Result<(), Error> {
        let elite = &self.ranked[..(self.ranked.len() as f32 * ELITISM).ceil() as usize];
        let mut genomes: BTreeSet<_> = elite.iter().map(|(_, genome)| genome.clone()).collect();
        let mut random = self.random("breed");
        while genomes.len() < self.settings.population {
            genomes.insert(self.new_child(&genomes, &mut random));
        }
        self.evaluations += (genomes.len() - elite.len()) as u64;
        self.ranked = self.rank(genomes.into_iter().collect(), 1, pool)?;
        let sizes: usize = self.ranked.iter().map(|(_, genome)| genome.size()).sum();
        let (best, median) = (self.ranked[0].0, self.ranked[self.ranked.len() / 2].0);
        self.history.push(Generation { best, median, mean_size: sizes as f64 / self.ranked.len() as f64 });
        if self.history.len().is_multiple_of(CHAMPION_EVERY) {
            self.champions.insert(0, self.ranked[0].1.clone());
            self.champions.truncate(MAX_CHAMPIONS);
        }
        if self.settings.fitness.is_fixed() {
            self.demote_repeats();
        }
        Ok(())
    }

    /// Programs with one score nearly always act alike. Unless all but one of them rank last, they soon fill the
    /// population, and evolution stalls.
    fn demote_repeats(&mut self) {
        let mut previous = None;
        let (firsts, repeats): (Vec<_>, Vec<_>) =
            self.ranked.drain(..).partition(|&(score, _)| previous.replace(score) != Some(score));
        self.ranked = [firsts, repeats].concat();
    }

    fn new_child(&self, taken: &BTreeSet<Genome>, random: &mut Random) -> Genome {
        if self.ranked.is_empty() || self.settings.random_search {
            return Genome::random(self.settings.fitness.base(), random);
        }
        // A tournament of two. The ranking is sorted, so the lower place wins.
        let parent =
            |random: &mut Random| &self.ranked[random.below(self.ranked.len()).min(random.below(self.ranked.len()))].1;
        let mother = parent(random);
        let mut child = if random.chance(CROSSOVER) { mother.crossed(parent(random), random) } else { mother.clone() };
        if random.chance(MUTATION) {
            child = child.mutated(random);
        }
        for _ in 0..TRIES_FOR_A_NEW_CHILD {
            if taken.contains(&child) {
                child = child.mutated(random);
            }
        }
        child
    }

    /// Between equals, the smaller program is the better.
    fn rank(&self, genomes: Vec<Genome>, rounds: usize, pool: &Pool) -> Result<Vec<(f64, Genome)>, Error> {
        let Settings { fitness, seed, .. } = self.settings;
        let bouts = fitness.bouts(seed, rounds, &self.champions, &mut self.random("fight"))?;
        let known = self.ranked.iter().filter(|_| fitness.is_fixed()).map(|(score, genome)| (genome, *score));
        let known: BTreeMap<_, _> = known.collect();
        let scores = pool.map(&genomes, |genome| {
            known.get(genome).map_or_else(|| fitness.score(genome, &bouts), |&score| Ok(score))
        });
        // Thousandths survive a checkpoint's text exactly.
        let rounded = |(score, genome): (Result<f64, Error>, _)| Ok(((score? * 1000.0).round() / 1000.0, genome));
        let mut ranked: Vec<(f64, Genome)> =
            scores.into_iter().zip(genomes).map(rounded).collect::<Result<_, Error>>()?;
        ranked.sort_by(|one, other| one.0.total_cmp(&other.0).then(one.1.size().cmp(&other.1.size())));
        Ok(ranked)
    }

    /// The best program, and its fitness. There must have been a generation.
    pub(super) fn champion(&self, pool: &Pool) -> Result<(f64, Genome), Error> {
        let finalists = self.ranked.iter().take(FINALISTS).map(|(_, genome)| genome.clone()).collect();
        Ok(self.rank(finalists, FINAL_ROUNDS, pool)?.swap_remove(0))
    }
}
