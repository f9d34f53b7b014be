//! `muss completions`

use clap::{Args, CommandFactory};
use clap_complete::Shell;
use muss::Error;

use super::Arguments;
use crate::terminal::print;

const EXAMPLES: &str = "\
Examples:
  muss completions bash > ~/.local/share/bash-completion/completions/muss
  muss completions fish > ~/.config/fish/completions/muss.fish";

/// Print the script with which a shell completes muss's commands and options
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub(super) fn run(self) -> Result<(), Error> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "muss", &mut script);
        print(String::from_utf8_lossy(&script).trim_end())
    }
}
