//! Validates a scenario or a brain without playing it.

use std::path::Path;

use muss_agent::{game_slips, is_program, kind_of_lua};
use muss_protocol::{Brain, Commands};
use muss_world::{GAME_FIELDS, Plan, World};

use crate::{Arena, Error, Lineup, Programs, Team, catalogue};

/// What a valid file holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Contents {
    Brain { kind: String },
    Team,
    Scenario { agents: usize, associations: usize },
}

/// Loads a file or a built-in name as a match would.
pub fn run(name: &str) -> Result<Contents, Error> {
    run_with(name, Programs::default())
}

/// [`run`], which may take programs. Only running one shows its mistakes, so each makes its first decision.
pub fn run_with(name: &str, programs: Programs) -> Result<Contents, Error> {
    if Team::is_at(Path::new(name)) && !catalogue::is_first_name(name) {
        let lineup = Lineup::new("duel")?.brain("blue", name).programs(programs);
        try_programs(lineup.plan(1)?)?;
        return Ok(Contents::Team);
    }
    if is_program(Path::new(name)) {
        let plan = Lineup::new("duel")?.brain("blue", name).programs(programs).plan(1)?;
        try_programs(plan).map_err(|error| error.help("it was asked once, as blue in the scenario duel"))?;
        return Ok(Contents::Brain { kind: Brain::PROGRAM.into() });
    }
    if catalogue::kind_in_file(Path::new(name)).is_some() || catalogue::is_built_in_brain(name) {
        let brain = catalogue::brain(name, name.into())?;
        let kind = if brain.kind == "lua" { kind_of_lua(&brain.source) } else { None };
        return Ok(Contents::Brain { kind: kind.unwrap_or(&brain.kind).into() });
    }
    let lineup = Lineup::new(name)?.programs(programs);
    let plan = lineup.plan(1)?;
    if plan.setting().has_referee() {
        find_misspelt_method(name)?;
    }
    if plan.programs().next().is_some() {
        try_programs(plan.clone())?;
    }
    try_game(&plan)?;
    let society = &plan.setting().society;
    Ok(Contents::Scenario { agents: society.members().len(), associations: society.associations().len() })
}

/// A misspelt method would otherwise show only when its hook runs, which may be late in a match.
fn find_misspelt_method(scenario: &str) -> Result<(), Error> {
    let script = catalogue::scenario(scenario)?;
    match game_slips(script.file(), script.source(), GAME_FIELDS).into_iter().next() {
        Some(slip) => Err(slip.into()),
        None => Ok(()),
    }
}

/// Starts the game and plays one tick with no commands, which runs `start`, `spawned` and `tick`.
fn try_game(plan: &Plan) -> Result<(), Error> {
    if plan.setting().has_referee() {
        let (mut world, _) = World::new(plan.clone());
        world.step(&Commands::default());
        world.summary().check_game()?;
    }
    Ok(())
}

/// Plays one tick, and fails if that stops a program.
fn try_programs(plan: Plan) -> Result<(), Error> {
    let agents: Vec<_> = plan.programs().map(|(agent, _)| agent.0).collect();
    let commands = Arena::new(plan)?.step_with(false, |_, _| {});
    match commands.faults.into_iter().find(|fault| agents.contains(&fault.agent)) {
        Some(fault) => Err(Error::bad_input(fault.reason)),
        None => Ok(()),
    }
}
