//! Brains that are programs: whether they may run, and how many at once.

use std::{num::NonZeroUsize, path::Path, time::Duration};

use muss_agent::{MAX_PROGRAMS, is_program, program_in};
use muss_files::read_script;
use muss_protocol::{Brain, Program};

use crate::Error;

/// Whether brains may be programs, such as `.py` files. A program can do all that its user can, so by default none runs.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Programs {
    pub allowed: bool,
    /// The longest wait for one decision, which by default is 10 s.
    pub patience: Duration,
}

impl Default for Programs {
    fn default() -> Self {
        Self { allowed: false, patience: Duration::from_secs(10) }
    }
}

impl Programs {
    pub fn allowed() -> Self {
        Self { allowed: true, ..Self::default() }
    }

    /// The brain in a file and how to start it, or `None` if the file is no program. It starts nothing.
    pub(crate) fn find(self, file: &Path) -> Result<Option<(Brain, Program)>, Error> {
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
        let brain = Brain { name, kind: Brain::PROGRAM.into(), source: String::new() };
        Ok(program_in(file, self.patience)?.map(|program| (brain, program)))
    }

    /// Why a program's file cannot play.
    pub(crate) fn objection_to(self, file: &Path) -> Option<&'static str> {
        let calls_main = |line: &str| line.trim_start().starts_with("muss.main(");
        if read_script(file).is_ok_and(|source| source.lines().any(calls_main)) {
            Some(
                "a program that calls muss.main takes `external` seats from outside, as with `muss world`; \
                 --allow-programs runs only those that answer lines of JSON",
            )
        } else if self.allowed {
            None
        } else {
            Some("this brain is a program, which can do all that you can, and runs only with --allow-programs")
        }
    }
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
