//! Plays a round robin between brains, with sides swapped on the same seeds.

mod entrant;
mod entries;
mod pairing;
mod schedule;
mod solo;
mod standings;

use std::num::NonZeroUsize;

use muss_agent::Budget;

pub(crate) use self::entrant::MUTE_SUFFIX;
pub use self::standings::{Results, Standing};
use self::{
    entrant::Entrant,
    pairing::{Pairing, SideResult},
    schedule::Schedule,
    solo::SoloResults,
    standings::Tally,
};
use crate::{
    Error, LineupOptions, Observer, Programs, Progress, bad_seeds::first_good_plan, fail_if_stopped,
    lineup::open_sides, programs::limit_jobs, workers::Pool,
};

/// The most matches that a pair of brains may play.
pub const MAX_MATCHES: u64 = 1_000_000;
/// The most that [`Options::budget`] may be.
pub const MAX_BUDGET: u32 = 1_000_000;

/// Who enters a tournament, and what they play.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Built-in brains, files, or folders of them. A name that ends in `+mute` plays with no radio.
    pub brains: Vec<String>,
    /// A scenario with two sides or a game with one, which by default is `squads`.
    pub scenario: String,
    /// How many matches each pair of brains plays in all, which by default is 100.
    pub matches: u64,
    /// The first seed, which by default is 1.
    pub seed: u64,
    /// Keys and values for the scenario's `params`.
    pub params: Vec<(String, String)>,
    /// How many times the usual budget of work each side has for a match, which by default is 1.
    pub budget: u32,
    /// Whether entries may be programs. If not, those in folders are left out.
    pub programs: Programs,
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
            budget: 1,
            programs: Programs::default(),
            jobs: None,
        }
    }
}

/// Plays a tournament. A brain's file that does not load, fails in play or spends its budget loses those matches. A seed
/// for which the scenario fails is left out. If the observer stops the work, the results are those so far.
pub fn run(options: &Options, observer: &dyn Observer) -> Result<Results, Error> {
    check(options)?;
    let scenario = &options.scenario;
    let choices =
        LineupOptions { params: options.params.clone(), programs: options.programs, ..LineupOptions::default() };
    let lineup = choices.lineup(scenario, observer)?;
    let first_plan = first_good_plan(&lineup, options.seed)?;
    let open_sides = open_sides(&first_plan);
    let sides = match &open_sides[..] {
        [one, other] => [one.clone(), other.clone()],
        [only] if first_plan.setting().has_referee() => [only.clone(), only.clone()],
        all => {
            return Err(Error::bad_input(format!(
                "{scenario}: a tournament needs two sides, and this has {}",
                all.len()
            )));
        }
    };
    let names = entries::expand_folders(&options.brains, options.programs, observer)?;
    let has_programs = entries::check_programs(&names, options.programs)?;
    let jobs = limit_jobs(options.jobs, if has_programs { first_plan.setting().society.members().len() } else { 0 });
    let enter = |name: &String| {
        fail_if_stopped(observer)?;
        Entrant::new(name, &lineup, &sides[0], first_plan.seed(), Budget::new(options.budget))
    };
    let entrants: Vec<_> = names.iter().map(enter).collect::<Result<_, _>>()?;

    let schedule = Schedule::new(names.len(), options.matches, options.seed, open_sides.len());
    let total = schedule.total();
    let pairing = |number| Pairing { sides: &sides, entrants: schedule.entrants(number).map(|index| &entrants[index]) };
    let solo_results = SoloResults::default();
    let play_alone = |entrant: usize, seed| {
        let alone = Pairing { sides: std::array::from_ref(&sides[0]), entrants: [&entrants[entrant]] };
        alone.play(alone.plan(&lineup, seed)?, options.budget, observer).map(|[result]| result)
    };
    let mut tally = Tally::new(names, total);
    let played = Pool::start(jobs, observer)?.stream(
        0..total,
        |number| {
            let pairing = pairing(number);
            let seed = schedule.seed(number);
            Ok(match (pairing.plan(&lineup, seed), pairing.walkover()) {
                (Err(error), _) => Outcome::BadSeed(error),
                (Ok(_), Some(results)) => Outcome::Played(results),
                (Ok(_), None) if open_sides.len() == 1 => {
                    Outcome::Played(
                        solo_results.compare(schedule.entrants(number), seed, |entrant| play_alone(entrant, seed))?,
                    )
                }
                (Ok(plan), None) => Outcome::Played(pairing.play(plan, options.budget, observer)?),
            })
        },
        |number, outcome| {
            let seed = schedule.seed(number);
            match outcome {
                Outcome::BadSeed(error) => tally.leave_out(seed, &error, observer),
                Outcome::Played(results) => {
                    // The match may have started before its entrant was out, and the number of jobs must not show.
                    let pairing = pairing(number);
                    let results = pairing.walkover().unwrap_or(results);
                    for (entrant, result) in pairing.entrants.iter().zip(&results) {
                        entrant.count_match(result.forfeit.as_ref());
                    }
                    tally.count(schedule.entrants(number), &results, seed, observer);
                }
            }
            let done = number + 1;
            observer.progress(Progress::new(done, total, format_args!("{done} of {total} matches")));
            Ok(())
        },
    );
    match (played, tally.rank(sides)) {
        (Err(error), _) if !observer.should_stop() => Err(error),
        (Ok(()), results) if results.played == 0 => {
            Err(Error::bad_input(format!("{scenario}: none of these seeds can be played")))
        }
        (_, results) => Ok(results),
    }
}

enum Outcome {
    Played([SideResult; 2]),
    BadSeed(Error),
}

fn check(&Options { matches, budget, .. }: &Options) -> Result<(), Error> {
    if !(1..=MAX_MATCHES).contains(&matches) {
        return Err(Error::bad_input(format!("a pair of brains plays from 1 to {MAX_MATCHES} matches, not {matches}")));
    }
    if !(1..=MAX_BUDGET).contains(&budget) {
        return Err(Error::bad_input(format!("a budget is from 1 to {MAX_BUDGET} times the usual one, not {budget}")));
    }
    Ok(())
}
