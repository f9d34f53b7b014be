//! Makes a scenario of a pyGOMAS game file and map. The game itself is the scripts in `scripts/pygomas/`, which are
//! copied beside it.

mod brains;
mod classes;
mod game_file;
mod map;
mod scenario;

use std::{
    fs,
    path::{Path, PathBuf},
};

use muss_files::{Diagnostic, FileKind, Span, read_script, write_file};

pub use self::brains::OwnAction;
use self::{brains::Brains, map::Map};
use crate::Error;

/// Nothing counts as one, so that none is ever replaced.
const NEW_FILE: FileKind = FileKind::new("empty", |_| false);
const SCENARIO_FILE: &str = "scenario.lua";
const ACTIONS_FILE: &str = "actions.lua";

macro_rules! scripts {
    ($($name:literal),*) => {
        &[$((concat!("pygomas/", $name), include_str!(concat!("../../../scripts/pygomas/", $name)))),*]
    };
}

const SCRIPTS: &[(&str, &str)] = scripts![
    "actions.asl",
    "beliefs.asl",
    "fieldop.asl",
    "game.lua",
    "medic.asl",
    "news.lua",
    "orders.lua",
    "packs.lua",
    "paths.lua",
    "shots.lua",
    "sight.lua",
    "soldier.asl",
    "terms.lua",
    "terrain.lua",
    "troop.lua"
];

/// What [`import`] has made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Imported {
    pub allies: usize,
    pub axis: usize,
    /// The actions that the team had in Python. Each has a stub in `actions_file`.
    pub own_actions: Vec<OwnAction>,
    pub actions_file: PathBuf,
    pub warnings: Vec<Diagnostic>,
}

/// Reads a game file, its plans and a map's folder, and writes a scenario into `out`. It writes nothing if one of them
/// is wrong, or if `out` has a file in the way.
pub fn import(game: &Path, map: &Path, out: &Path) -> Result<Imported, Error> {
    let mut warnings = Vec::new();
    let troops = game_file::read(game, &mut warnings)?;
    let map = Map::read(map)?;
    let brains = Brains::for_troops(&troops)?;

    let mut files = brains.files;
    files.extend(SCRIPTS.iter().map(|&(name, text)| (name.into(), text.into())));
    if !brains.own_actions.is_empty() {
        files.push((ACTIONS_FILE.into(), scenario::stubs(&brains.own_actions).into()));
    }
    let script = scenario::script(&map, &troops, &brains.of_troops, !brains.own_actions.is_empty());
    files.push((SCENARIO_FILE.into(), script.into()));
    write_new(out, &files)?;

    let count = |side| troops.iter().filter(|troop| troop.side == side).map(|troop| troop.amount).sum();
    Ok(Imported {
        allies: count(game_file::ALLIED),
        axis: count(game_file::AXIS),
        own_actions: brains.own_actions,
        actions_file: out.join(ACTIONS_FILE),
        warnings,
    })
}

fn read_text(path: &Path) -> Result<String, Diagnostic> {
    read_script(path).map_err(|error| Diagnostic::new(path.display(), Span::WholeFile, error))
}

fn write_new(folder: &Path, files: &[(String, Vec<u8>)]) -> Result<(), Error> {
    let paths: Vec<PathBuf> = files.iter().map(|(name, _)| folder.join(name)).collect();
    if let Some(path) = paths.iter().rev().find(|path| path.symlink_metadata().is_ok()) {
        let refusal = Diagnostic::new(path.display(), Span::WholeFile, "this file is already there");
        return Err(refusal.help("choose another folder; muss import replaces nothing").into());
    }
    for parent in paths.iter().filter_map(|path| path.parent()) {
        fs::create_dir_all(parent).map_err(|error| {
            Diagnostic::new(parent.display(), Span::WholeFile, format!("cannot make this folder: {error}"))
        })?;
    }
    for (path, (_, bytes)) in paths.iter().zip(files) {
        write_file(path, NEW_FILE, bytes)?;
    }
    Ok(())
}
