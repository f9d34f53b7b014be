//! Plays a round robin between brains, with sides swapped on the same seeds.

mod entrant;
mod entries;
mod standings;

use std::num::NonZeroUsize;

pub use self::standings::{Results, Standing};
use self::{entrant::Entrant, standings::Tally};
use crate::{Error, LineupOptions, Observer, Progress, workers::Pool};

/// The most matches that a pair of brains may play.
pub const MAX_MATCHES: u64 = 1_000_000;

/// Who enters a tournament, and what they play.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Built-in brains, files, or folders of them. A name that ends in `+mute` plays with no radio.
    pub brains: Vec<String>,
    /// A scenario with two sides, which by default is `squads`.
    pub scenario: String,
    /// How many matches each pair of brains plays in all, which by default is 100.
    pub matches: u64,
    /// The first seed, which by default is 1.
    pub seed: u64,
    /// Keys and values for the scenario's `params`.
    pub params: Vec<(String, String)>,
    /// How many matches to play at once. By default, one for each core.
    pub jobs: Option<NonZeroUsize>,
}

impl Options {
    pub fn new(brains: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            brains: brains.into_iter().map(Into::into).collect(),
            scenario: "squads".into(),
            matches: 100,
            seed: 1,
            params: Vec::new(),
            jobs: None,
        }
    }
}

/// Plays a tournament. A brain's file that does not load, or that fails in play, loses those matches.
pub fn run(options: &Options, observer: &dyn Observer) -> Result<Results, Error> {
    let Options { scenario, matches, seed, .. } = options;
    if !(1..=MAX_MATCHES).contains(matches) {
        return Err(Error::bad_input(format!("a pair of brains plays from 1 to {MAX_MATCHES} matches, not {matches}")));
    }
    let choices = LineupOptions { params: options.params.clone(), ..LineupOptions::default() };
    let lineup = choices.lineup(scenario, observer)?;
    let sides = <[String; 2]>::try_from(lineup.plan(*seed)?.sides()).map_err(|sides| {
        Error::bad_input(format!("{scenario}: a tournament needs two sides, and this has {}", sides.len()))
    })?;
    let names = entries::expand_folders(&options.brains, observer)?;
    let entrants: Vec<_> =
        names.iter().map(|name| Entrant::new(name, &lineup, &sides[0], *seed)).collect::<Result<_, _>>()?;

    let schedule = Schedule::new(names.len(), options);
    let total = schedule.total();
    let mut tally = Tally::new(names);
    Pool::start(options.jobs, observer)?.stream(
        0..total,
        |number| {
            let playing = schedule.entrants(number).map(|index| &entrants[index]);
            entrant::play(&lineup, &sides, playing, schedule.seed(number))
        },
        |number, results| {
            tally.count(schedule.entrants(number), &results);
            let done = number + 1;
            observer.progress(Progress::new(done, total, format_args!("{done} of {total} matches")));
            Ok(())
        },
    )?;
    Ok(tally.rank(sides))
}

/// Numbers the matches from 0: all those of the first pair, then those of the next. A pair plays each seed twice,
/// and swaps sides for the second match.
struct Schedule {
    pairs: Vec<[usize; 2]>,
    matches_per_pair: u64,
    first_seed: u64,
}

impl Schedule {
    fn new(entrants: usize, options: &Options) -> Self {
        let pairs = (0..entrants).flat_map(|one| (one + 1..entrants).map(move |other| [one, other])).collect();
        Self { pairs, matches_per_pair: options.matches, first_seed: options.seed }
    }

    fn total(&self) -> u64 {
        self.pairs.len() as u64 * self.matches_per_pair
    }

    /// The entrant on each side.
    fn entrants(&self, number: u64) -> [usize; 2] {
        let [one, other] = self.pairs[(number / self.matches_per_pair) as usize];
        if (number % self.matches_per_pair).is_multiple_of(2) { [one, other] } else { [other, one] }
    }

    fn seed(&self, number: u64) -> u64 {
        self.first_seed.wrapping_add(number % self.matches_per_pair / 2)
    }
}
