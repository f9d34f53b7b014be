//! Writes the files with which a user starts a team.

use std::{
    fs,
    path::{Path, PathBuf},
};

use muss_agent::Starter;
use muss_files::{Diagnostic, FileKind, Span, read_script, write_file};
use muss_protocol::Brain;

use crate::Error;

/// Nothing counts as one, so that none is ever replaced.
const NEW_FILE: FileKind = FileKind::new("empty", |_| false);
const SCENARIO_FILE: &str = "scenario.lua";
const SCENARIO: &str = include_str!("../../scripts/starters/scenario.lua");
const GAME_FILE: &str = "game.lua";
const GAME: &str = include_str!("../../scripts/starters/game.lua");
/// They let a Lua editor complete a scenario's fields.
const EDITOR_FILES: [(&str, &str); 3] = [
    (".luarc.json", include_str!("../../scripts/editor/luarc.json")),
    ("editor/scenario.lua", include_str!("../../scripts/editor/scenario.lua")),
    ("editor/game.lua", include_str!("../../scripts/editor/game.lua")),
];

/// The files that a user goes on to edit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NewTeam {
    pub brain: PathBuf,
    pub scenario: PathBuf,
    pub game: PathBuf,
}

/// Writes a brain, a scenario and a game in which it plays blue, and files for editors. It replaces no file, but adds
/// those that an earlier call did not get to.
pub fn create(folder: &Path, starter: &Starter) -> Result<NewTeam, Error> {
    let blue_brain = if starter.is_external { Brain::EXTERNAL } else { starter.file };
    let mut files = vec![
        (folder.join(starter.file), starter.source.to_owned()),
        (folder.join(SCENARIO_FILE), SCENARIO.replace("BRAIN", blue_brain)),
        (folder.join(GAME_FILE), GAME.replace("BRAIN", blue_brain)),
    ];
    files.extend(EDITOR_FILES.map(|(name, text)| (folder.join(name), text.to_owned())));
    files.extend(starter.editor_files().into_iter().map(|(name, text)| (folder.join(name), text)));
    let (present, missing): (Vec<_>, Vec<_>) = files.into_iter().partition(|(path, _)| path.symlink_metadata().is_ok());
    let is_untouched = |path: &Path, text: &str| read_script(path).is_ok_and(|found| found.lines().eq(text.lines()));
    if let Some((path, _)) = present.iter().find(|(path, text)| missing.is_empty() || !is_untouched(path, text)) {
        let refusal = Diagnostic::new(path.display(), Span::WholeFile, "this file is already there");
        return Err(refusal.help("choose another folder; muss new replaces nothing").into());
    }
    for (path, text) in &missing {
        fs::create_dir_all(path.parent().unwrap_or(folder)).map_err(|error| {
            Diagnostic::new(folder.display(), Span::WholeFile, format!("cannot make this folder: {error}"))
        })?;
        write_file(path, NEW_FILE, text.as_bytes())?;
    }
    Ok(NewTeam { brain: folder.join(starter.file), scenario: folder.join(SCENARIO_FILE), game: folder.join(GAME_FILE) })
}
