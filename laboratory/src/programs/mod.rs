//! Brains that are programs: whether they may run, and how many at once.

mod confine;
mod interpreter;

use std::{
    num::NonZeroUsize,
    path::{self, Path},
    time::Duration,
};

use muss_agent::{MAX_PROGRAMS, is_program, program_in};
use muss_files::read_script;
use muss_protocol::{Brain, Program};

pub(crate) use self::confine::check_confinement;
use crate::Error;

pub(crate) const NOT_ALLOWED: &str =
    "this brain is a program, which can do all that you can, and runs only with --allow-programs";
/// Runs a Python agent with its standard input and output for a link.
const RELAY: &str = include_str!("relay.py");

/// Whether brains may be programs, such as `.py` files. A program can do all that its user can, so by default none runs.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Programs {
    pub allowed: bool,
    /// The longest wait for one decision, which by default is 10 s.
    pub patience: Duration,
    /// Whether each runs under bubblewrap.
    pub(crate) are_confined: bool,
    /// Whether a Python agent that calls `muss.main` is given a link. Its brain is then `external`.
    pub(crate) may_use_link: bool,
}

impl Default for Programs {
    fn default() -> Self {
        Self { allowed: false, patience: Duration::from_secs(10), are_confined: false, may_use_link: false }
    }
}

impl Programs {
    pub fn allowed() -> Self {
        Self { allowed: true, ..Self::default() }
    }

    /// The brain in a file and how to start it, or `None` if the file is no program. It starts nothing.
    pub(crate) fn find(self, file: &Path) -> Result<Option<(Brain, Program)>, Error> {
        self.find_in(file, None)
    }

    /// [`Self::find`] for a file that may belong to a team. It then runs in that `folder`, and may read all of it.
    pub(crate) fn find_in(self, file: &Path, folder: Option<&Path>) -> Result<Option<(Brain, Program)>, Error> {
        if !is_program(file) {
            return Ok(None);
        }
        let error = |reason: &dyn std::fmt::Display| Error::bad_input(format!("{}: {reason}", file.display()));
        if !file.metadata().map_err(|cause| error(&cause))?.is_file() {
            return Err(error(&"this is not a file"));
        }
        if let Some(objection) = self.objection_to(file) {
            return Err(error(&objection));
        }
        let name = file.file_name().unwrap_or_default().to_string_lossy().into();
        let kind = if calls_main(file) { Brain::EXTERNAL } else { Brain::PROGRAM };
        let Some(mut program) = program_in(file, self.patience)? else { return Ok(None) };
        // Other students' files may lie beside one that has no team.
        let readable = match folder {
            Some(folder) => {
                program.folder = folder.into();
                folder.into()
            }
            None => path::absolute(file).map_err(|cause| error(&cause))?,
        };
        if kind == Brain::EXTERNAL {
            program.command.splice(1..1, ["-c".into(), RELAY.into()]);
        }
        Ok(Some((Brain { name, kind: kind.into(), source: String::new() }, self.confined(program, &readable)?)))
    }

    /// The same program under bubblewrap, if these programs are confined. Of the user's files it can read only `readable`.
    pub(crate) fn confined(self, program: Program, readable: &Path) -> Result<Program, Error> {
        if self.are_confined { confine::confine(program, readable) } else { Ok(program) }
    }

    /// Why a program's file cannot play.
    pub(crate) fn objection_to(self, file: &Path) -> Option<&'static str> {
        if calls_main(file) && !self.may_use_link {
            Some(
                "a program that calls muss.main takes `external` seats from outside, as with `muss world`; \
                 outside a tournament, --allow-programs runs only those that answer lines of JSON",
            )
        } else if self.allowed {
            None
        } else {
            Some(NOT_ALLOWED)
        }
    }
}

fn calls_main(file: &Path) -> bool {
    let has_call = |line: &str| line.split('#').next().is_some_and(|code| code.contains("muss.main("));
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("py"))
        && read_script(file).is_ok_and(|source| source.lines().any(has_call))
}

pub(crate) fn check_count(programs: usize) -> Result<(), Error> {
    match programs {
        0..=MAX_PROGRAMS => Ok(()),
        count => {
            Err(Error::bad_input(format!("{count} agents have a program for a brain, and at most {MAX_PROGRAMS} may"))
                .help("each takes a process; give the others a brain in Lua or rules"))
        }
    }
}

/// Fewer `jobs` if that many matches would run too many programs at once.
pub(crate) fn limit_jobs(jobs: Option<NonZeroUsize>, programs_per_match: usize) -> Option<NonZeroUsize> {
    let Some(most) = MAX_PROGRAMS.checked_div(programs_per_match) else { return jobs };
    let wanted = jobs.map_or_else(rayon::current_num_threads, NonZeroUsize::get);
    NonZeroUsize::new(wanted.min(most).max(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_at_once_never_need_more_programs_than_may_run() {
        let jobs = |programs| limit_jobs(NonZeroUsize::new(64), programs).unwrap().get();
        assert_eq!([0, 2, 12, 200, 5000].map(jobs), [64, 64, 16, 1, 1]);
    }
}
