//! `muss check`

use clap::Args;
use muss::Error;
use muss_files::printable;
use muss_laboratory::check::{self, Contents};

use crate::{
    options::ProgramFlags,
    terminal::{print, show_error},
};

/// Validate scenarios, brains and teams
#[derive(Args)]
#[command(after_help = "Example:\n  muss check ambush.lua myteam.clp")]
pub(crate) struct Check {
    /// Files, or built-in names
    #[arg(required = true, value_name = "FILE")]
    files: Vec<String>,

    #[command(flatten)]
    programs: ProgramFlags,
}

impl Check {
    pub(super) fn run(self) -> Result<(), Error> {
        let mut faulty = 0;
        for file in &self.files {
            match check::run_with(file, self.programs.options()) {
                Ok(contents) => print(&printable(&format!("{file}: ok: {}", describe(&contents))))?,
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

fn describe(contents: &Contents) -> String {
    match contents {
        Contents::Brain { kind } => format!("a brain of kind {kind}"),
        Contents::Team => "a team".into(),
        Contents::Scenario { agents, associations } => {
            format!("a scenario (agents: {agents}, associations: {associations})")
        }
    }
}
