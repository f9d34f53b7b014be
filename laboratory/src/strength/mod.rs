//! How strong a team is: against one opponent, or by its score in a game with one side.

mod plot;
mod radio;
mod tally;

use std::num::NonZeroUsize;

use self::tally::Tally;
pub use self::{
    radio::{Curves, Point, against_radio},
    tally::Strength,
};
use crate::{
    Error, Lineup, LineupOptions, Observer, Programs, Progress,
    bad_seeds::{first_good_plan, left_out},
    programs::limit_jobs,
    tournament::{MAX_MATCHES, MUTE_SUFFIX},
    workers::{Pool, cached_arena},
};

/// Whose strength to measure, and in what.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// A built-in brain or a file. A name that ends in `+mute` plays with no radio.
    pub brain: String,
    /// A scenario with one side or two, which by default is `squads`.
    pub scenario: String,
    /// The other side's brain, which by default is the same one with no radio.
    pub against: Option<String>,
    /// By default 100. With two sides, each seed is played twice, with the sides swapped.
    pub matches: u64,
    /// The first seed, which by default is 1.
    pub seed: u64,
    /// Keys and values for the scenario's `params`.
    pub params: Vec<(String, String)>,
    pub programs: Programs,
    /// How many matches to play at once. By default, one for each core.
    pub jobs: Option<NonZeroUsize>,
}

impl Options {
    pub fn new(brain: impl Into<String>) -> Self {
        Self {
            brain: brain.into(),
            scenario: "squads".into(),
            against: None,
            matches: 100,
            seed: 1,
            params: Vec::new(),
            programs: Programs::default(),
            jobs: None,
        }
    }

    fn muted_brain(&self) -> String {
        format!("{}{MUTE_SUFFIX}", self.brain.strip_suffix(MUTE_SUFFIX).unwrap_or(&self.brain))
    }
}

/// Plays the series. A brain that fails in play is an error, because its results would mislead.
pub fn measure(options: &Options, observer: &dyn Observer) -> Result<Strength, Error> {
    let series = Series::new(options, observer)?;
    let report = |done| {
        let total = options.matches;
        observer.progress(Progress::new(done, total, format_args!("{done} of {total} matches")));
    };
    series.play(&series.lineup, &options.brain, &report)
}

struct Series<'a> {
    options: &'a Options,
    lineup: Lineup,
    sides: Vec<String>,
    opponent: Option<String>,
    pool: Pool<'a>,
    observer: &'a dyn Observer,
}

impl<'a> Series<'a> {
    fn new(options: &'a Options, observer: &'a dyn Observer) -> Result<Self, Error> {
        let Options { scenario, matches, .. } = options;
        if !(1..=MAX_MATCHES).contains(matches) {
            return Err(Error::bad_input(format!("a series has from 1 to {MAX_MATCHES} matches, not {matches}")));
        }
        let choices =
            LineupOptions { params: options.params.clone(), programs: options.programs, ..LineupOptions::default() };
        let lineup = choices.lineup(scenario, observer)?;
        let sides = first_good_plan(&lineup, options.seed)?.sides();
        let opponent = match (sides.len(), &options.against) {
            (1, None) => None,
            (1, Some(_)) => return Err(Error::bad_input(format!("{scenario}: this has one side, and so no opponent"))),
            (2, against) => Some(against.clone().unwrap_or_else(|| options.muted_brain())),
            (count, _) => {
                let message = format!("{scenario}: strength is measured with one side or two, and this has {count}");
                return Err(Error::bad_input(message));
            }
        };
        // A brain that does not load is refused here, and is not taken for a bad seed.
        let brains = [&options.brain].into_iter().chain(&opponent).map(String::as_str);
        let plan = first_good_plan(&seated(&lineup, sides.iter().zip(brains)), options.seed)?;
        let programs = if options.programs.allowed { plan.setting().society.members().len() } else { 0 };
        let pool = Pool::start(limit_jobs(options.jobs, programs), observer)?;
        Ok(Self { options, lineup, sides, opponent, pool, observer })
    }

    /// `report` is told how many matches have been played.
    fn play(&self, lineup: &Lineup, brain: &str, report: &dyn Fn(u64)) -> Result<Strength, Error> {
        let side_count = self.sides.len() as u64;
        let seed = |number: u64| self.options.seed.wrapping_add(number / side_count);
        let own = |number: u64| (number % side_count) as usize;
        let play = |number| {
            let brains = [brain].into_iter().chain(self.opponent.as_deref());
            match seated(lineup, self.sides.iter().cycle().skip(own(number)).zip(brains)).plan(seed(number)) {
                Ok(plan) => Ok(Ok(cached_arena(plan)?.finish())),
                Err(bad_seed) => Ok(Err(bad_seed)),
            }
        };
        let mut tally = Tally::default();
        self.pool.stream(0..self.options.matches, play, |number, played| {
            match played {
                Ok(summary) => tally.count(&summary, &self.sides, own(number), seed(number))?,
                Err(error) => self.observer.notice(left_out(format_args!("seed {}", seed(number)), &error)),
            }
            report(number + 1);
            Ok(())
        })?;
        let strength = tally.strength(self.opponent.is_some());
        strength
            .ok_or_else(|| Error::bad_input(format!("{}: none of these seeds can be played", self.options.scenario)))
    }
}

/// Gives each side its brain.
fn seated<'a>(lineup: &Lineup, seats: impl Iterator<Item = (&'a String, &'a str)>) -> Lineup {
    seats.fold(lineup.clone(), |lineup, (side, name)| match name.strip_suffix(MUTE_SUFFIX) {
        Some(brain) => lineup.brain(side, brain).mute(side),
        None => lineup.brain(side, name),
    })
}
