//! Matches of a game, in which a program does the attacking for the scenario's own brain.

use std::sync::Arc;

use muss_agent::Genome;
use muss_protocol::Brain;
use serde::{Deserialize, Serialize};

use crate::{Error, Lineup, Team, bad_seeds::first_good_plan, workers::cached_arena};

/// A game by its name or path, with the values for its `params`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct GameChoice {
    pub scenario: String,
    pub params: Vec<(String, String)>,
}

pub(super) struct Game {
    lineup: Lineup,
    /// The sides that have a seat which is not fixed. The program plays each in turn.
    sides: Vec<String>,
    /// The brain that the scenario gives the first such seat.
    base: Brain,
}

impl Game {
    pub(super) fn load(GameChoice { scenario, params }: &GameChoice) -> Result<Self, Error> {
        let lineup = params.iter().fold(Lineup::new(scenario)?, |lineup, (key, value)| lineup.set(key, value));
        let plan = first_good_plan(&lineup, 1)?;
        if !plan.setting().has_referee() {
            return Err(Error::bad_input(format!("{scenario}: this has no game, and so no score to breed for"))
                .help("leave out --scenario, and programs are bred in duels"));
        }
        let society = &plan.setting().society;
        if society.agent_ids().any(|agent| plan.brain(agent).is_external()) {
            return Err(Error::bad_input(format!(
                "{scenario}: evolution plays in one process, so it has no external seats"
            )));
        }
        let first_open_seat = society.agent_ids().find(|&agent| !plan.is_fixed(agent) && !society.is_neutral(agent));
        let base =
            plan.brain(first_open_seat.ok_or_else(|| Error::bad_input(format!("{scenario}: every seat is fixed")))?);
        Ok(Self { base: base.clone(), sides: crate::lineup::open_sides(&plan), lineup })
    }

    /// The text of the `.gp` file that plays as the program does here.
    pub(super) fn file_of(&self, genome: &Genome) -> String {
        genome.text_on(&self.base)
    }

    /// How far the program's side ends ahead of the best other, or of 0 if it plays alone. The seed also picks the side.
    pub(super) fn lead(&self, genome: &Genome, seed: u64) -> Result<f64, Error> {
        let brain = Brain { source: self.file_of(genome), ..genome.to_brain("program") };
        self.lead_of(brain, seed)
    }

    /// The same with no program.
    pub(super) fn lead_of_base(&self, seed: u64) -> Result<f64, Error> {
        self.lead_of(self.base.clone(), seed)
    }

    pub(super) fn has_one_side(&self) -> bool {
        self.sides.len() == 1
    }

    fn lead_of(&self, brain: Brain, seed: u64) -> Result<f64, Error> {
        let side = &self.sides[(seed % self.sides.len() as u64) as usize];
        let plan = first_good_plan(&self.lineup.clone().team(side, Arc::new(Team::of((Arc::new(brain), None)))), seed)?;
        let mut summary = cached_arena(plan)?.finish();
        summary.check_game()?;
        let own = summary.scores.remove(side).unwrap_or(0.0);
        Ok(own - summary.scores.into_values().reduce(f64::max).unwrap_or(0.0))
    }
}
