//! A scenario of a tournament.

use super::Options;
use crate::{Error, Lineup, LineupOptions, Observer, bad_seeds::first_good_plan, lineup::open_sides};

pub(super) struct Venue {
    /// As the user named it.
    pub name: String,
    pub lineup: Lineup,
    /// The one or two that entrants take.
    pub sides: Vec<String>,
    pub good_seed: u64,
    pub seats: usize,
}

impl Venue {
    pub(super) fn open(name: &str, options: &Options, observer: &dyn Observer) -> Result<Self, Error> {
        let choices =
            LineupOptions { params: options.params.clone(), programs: options.programs, ..LineupOptions::default() };
        let lineup = choices.lineup(name, observer)?;
        let plan = first_good_plan(&lineup, options.seed)?;
        let sides = open_sides(&plan);
        if sides.len() != 2 && !(sides.len() == 1 && plan.setting().has_referee()) {
            return Err(Error::bad_input(format!(
                "{name}: a tournament needs two sides, and this has {}",
                sides.len()
            )));
        }
        Ok(Self {
            name: name.into(),
            lineup,
            sides,
            good_seed: plan.seed(),
            seats: plan.setting().society.members().len(),
        })
    }

    /// Whether each entrant plays it alone.
    pub(super) fn is_solo(&self) -> bool {
        self.sides.len() == 1
    }
}
