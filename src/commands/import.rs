//! `muss import`

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use muss::Error;
use muss_files::printable;
use muss_laboratory::pygomas;

use super::new::shell_path;
use crate::terminal::print;

/// Make a scenario of another platform's game, with its teams' files unchanged
#[derive(Args)]
#[command(after_help = "Example:\n  muss import pygomas game.json --map maps/map_01 --out course")]
pub(crate) struct Import {
    /// The platform
    from: Platform,

    /// The game file, which lists each side's troops. Its hosts and passwords are not used
    game: PathBuf,

    /// The map's folder: NAME, with NAME.txt in it
    #[arg(long, value_name = "FOLDER")]
    map: PathBuf,

    /// The folder to make
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

#[derive(Clone, Copy, ValueEnum)]
enum Platform {
    /// Capture the flag in AgentSpeak
    Pygomas,
}

impl Import {
    pub(super) fn run(self) -> Result<(), Error> {
        let imported = match self.from {
            Platform::Pygomas => pygomas::import(&self.game, &self.map, &self.out)?,
        };
        for warning in &imported.warnings {
            let help = warning.help.as_ref().map(|help| format!("; {help}")).unwrap_or_default();
            tracing::warn!("{}", printable(&format!("{warning}{help}")));
        }
        let mut lines = vec![format!("Imported {} allied and {} axis soldiers.", imported.allies, imported.axis)];
        if !imported.own_actions.is_empty() {
            let stubs = shell_path(&imported.actions_file);
            lines.push(format!("These actions are the team's own Python. Write each in its Lua stub, in {stubs}:"));
            let actions = imported.own_actions.iter();
            lines.extend(actions.map(|it| format!("  {}/{}, used at {}:{}", it.name, it.arity, it.file, it.line)));
        }
        lines.push("To play:".into());
        lines.push(format!("  muss run {}", shell_path(&self.out)));
        lines.iter().try_for_each(|line| print(&printable(line)))
    }
}
