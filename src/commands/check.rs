//! `muss check`

use std::path::Path;

use clap::Args;
use muss::{Error, Lineup, catalogue};
use muss_agent::kind_of_lua;
use muss_files::printable;

use crate::terminal::{print, show_error};

/// Validate scenarios and brains
#[derive(Args)]
#[command(after_help = "Example:\n  muss check ambush.lua myteam.clp")]
pub(crate) struct Check {
    /// Files, or built-in names
    #[arg(required = true, value_name = "FILE")]
    files: Vec<String>,
}

impl Check {
    pub(super) fn run(self) -> Result<(), Error> {
        let mut faulty = 0;
        for file in &self.files {
            match check(file) {
                Ok(found) => print(&printable(&format!("{file}: ok: {found}")))?,
                Err(error) if self.files.len() == 1 => return Err(error),
                Err(error) => {
                    show_error(&error);
                    faulty += 1;
                }
            }
        }
        if faulty == 0 {
            Ok(())
        } else {
            Err(Error::bad_input(format!("{faulty} of {} files have errors", self.files.len())))
        }
    }
}

fn check(file: &str) -> Result<String, Error> {
    if catalogue::kind_in_file(Path::new(file)).is_some() || catalogue::BRAINS.iter().any(|brain| brain.name == file) {
        let brain = catalogue::brain(file, file.into())?;
        let kind = (brain.kind == "lua").then(|| kind_of_lua(&brain.source)).flatten();
        return Ok(format!("a brain of kind {}", kind.unwrap_or(&brain.kind)));
    }
    let plan = Lineup::new(file)?.plan(1)?;
    let society = &plan.setting().society;
    Ok(format!("a scenario (agents: {}, associations: {})", society.members().len(), society.associations().len()))
}
