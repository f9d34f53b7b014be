//! The options for brains that are programs.

use std::time::Duration;

use clap::Args;
use muss::Programs;

#[derive(Args)]
pub(crate) struct ProgramFlags {
    /// Run brains that are programs (.py, .js); a program can do all that you can
    #[arg(long)]
    allow_programs: bool,

    /// The longest wait for a program's answer, after which its agent stops
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    patience: Duration,
}

impl ProgramFlags {
    pub(crate) fn options(&self) -> Programs {
        let mut programs = Programs::default();
        programs.allowed = self.allow_programs;
        programs.patience = self.patience;
        programs
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    match text.strip_suffix('s').unwrap_or(text).parse() {
        Ok(seconds @ 0.001..=3600.0) => Ok(Duration::from_secs_f64(seconds)),
        _ => Err("expected seconds, from 0.001 to 3600"),
    }
}
