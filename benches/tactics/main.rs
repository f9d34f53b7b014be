//! Whether a team wins by its tactics: what each is worth, and how cheap scripts fare against it. See docs/tactics.md.

mod hunt;
mod worth;

use std::{fs, num::NonZeroUsize};

use clap::{Parser, ValueEnum};
use muss::{
    Error, Silent,
    strength::{self, Strength},
};
use tempfile::TempDir;

#[derive(Parser)]
struct Arguments {
    /// Without it, both are run
    #[arg(value_enum)]
    benchmark: Option<Benchmark>,

    /// A built-in brain or a file
    #[arg(default_value = "veteran")]
    team: String,

    #[arg(long, default_value = "squads")]
    scenario: String,

    /// Matches for each row
    #[arg(long, default_value_t = 400)]
    matches: u64,

    /// The first seed of those matches. The hunt's search plays seeds below 1000
    #[arg(long, default_value_t = 10_001)]
    seed: u64,

    /// How many sets of numbers the hunt tries for each script
    #[arg(long, default_value_t = 32)]
    tries: usize,

    /// Only the rows whose names have this in them
    #[arg(long, default_value = "")]
    only: String,

    #[arg(long)]
    jobs: Option<NonZeroUsize>,

    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Benchmark {
    /// Mute scripts against the team
    Hunt,
    /// The team with one tactic taken out, against the whole
    Worth,
}

/// Plays variants of brains against the team.
struct Bench {
    arguments: Arguments,
    folder: TempDir,
}

impl Bench {
    /// Saves a brain, and gives its path. The `file` name's extension tells its kind.
    fn save(&self, file: &str, source: &str) -> Result<String, Error> {
        let path = self.folder.path().join(file);
        fs::write(&path, source).map_err(Error::failed)?;
        Ok(path.display().to_string())
    }

    fn options(&self, brain: &str, against: Option<&str>) -> strength::Options {
        let mut options = strength::Options::new(brain);
        options.scenario.clone_from(&self.arguments.scenario);
        options.against = against.map(Into::into);
        options.matches = self.arguments.matches;
        options.seed = self.arguments.seed;
        options.jobs = self.arguments.jobs;
        options
    }

    fn measure(&self, brain: &str, against: Option<&str>) -> Result<Strength, Error> {
        strength::measure(&self.options(brain, against), &Silent)
    }
}

fn main() -> Result<(), Error> {
    let bench = Bench { arguments: Arguments::parse(), folder: TempDir::new().map_err(Error::failed)? };
    if bench.arguments.benchmark != Some(Benchmark::Hunt) {
        worth::run(&bench)?;
    }
    if bench.arguments.benchmark != Some(Benchmark::Worth) {
        hunt::run(&bench)?;
    }
    Ok(())
}
