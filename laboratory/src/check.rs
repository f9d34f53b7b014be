//! Validates a scenario or a brain without playing it.

use std::path::Path;

use muss_agent::kind_of_lua;

use crate::{Error, Lineup, catalogue};

/// What a valid file holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Contents {
    Brain { kind: String },
    Scenario { agents: usize, associations: usize },
}

/// Loads a file or a built-in name as a match would.
pub fn run(name: &str) -> Result<Contents, Error> {
    if catalogue::kind_in_file(Path::new(name)).is_some() || catalogue::is_built_in_brain(name) {
        let brain = catalogue::brain(name, name.into())?;
        let kind = if brain.kind == "lua" { kind_of_lua(&brain.source) } else { None };
        return Ok(Contents::Brain { kind: kind.unwrap_or(&brain.kind).into() });
    }
    let plan = Lineup::new(name)?.plan(1)?;
    let society = &plan.setting().society;
    Ok(Contents::Scenario { agents: society.members().len(), associations: society.associations().len() })
}
