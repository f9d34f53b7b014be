//! `muss new`

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use muss::Error;
use muss_agent::tree_node_models;
use muss_files::printable;

use super::shell_word;
use crate::terminal::{print, write_file};

const SCENARIO: &str = "scenario.lua";

/// Start a team of your own: a brain that already fights, and a scenario in which it plays blue
#[derive(Args)]
#[command(after_help = "Example:\n  muss new myteam --brain-kind tree")]
pub(crate) struct New {
    /// The folder to make
    dir: PathBuf,

    /// The way in which the brain is written
    #[arg(long, value_name = "KIND", value_enum, default_value_t = Kind::Clips)]
    brain_kind: Kind,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Kind {
    /// Rules in CLIPS
    Clips,
    /// A function in Lua
    Lua,
    /// A behaviour tree in XML
    Tree,
    /// Goals and actions for a planner, in Lua
    Goap,
    /// A program in Python, which takes its seats from outside
    Python,
}

impl Kind {
    /// The brain's file, and what it starts as.
    fn starter(self) -> (&'static str, &'static str) {
        match self {
            Self::Clips => ("brain.clp", include_str!("../../scripts/starters/clips.clp")),
            Self::Lua => ("brain.lua", include_str!("../../scripts/starters/lua.lua")),
            Self::Tree => ("brain.xml", include_str!("../../scripts/starters/tree.xml")),
            Self::Goap => ("brain.lua", include_str!("../../scripts/starters/goap.lua")),
            Self::Python => ("brain.py", include_str!("../../scripts/starters/python.py")),
        }
    }

    fn files(self) -> Vec<(&'static str, String)> {
        let (brain, source) = self.starter();
        let seated = if self == Self::Python { "external" } else { brain };
        let mut files = vec![
            (brain, source.into()),
            (SCENARIO, include_str!("../../scripts/starters/scenario.lua").replace("BRAIN", seated)),
            (".luarc.json", include_str!("../../scripts/editor/luarc.json").into()),
            ("editor/scenario.lua", include_str!("../../scripts/editor/scenario.lua").into()),
        ];
        match self {
            Self::Lua | Self::Goap => {
                files.push(("editor/brain.lua", include_str!("../../scripts/editor/brain.lua").into()))
            }
            Self::Tree => files.push(("editor/groot-nodes.xml", tree_node_models())),
            Self::Clips | Self::Python => {}
        }
        files
    }
}

impl New {
    pub(super) fn run(self) -> Result<(), Error> {
        let files: Vec<_> =
            self.brain_kind.files().into_iter().map(|(name, text)| (self.dir.join(name), text)).collect();
        if let Some((path, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
            let error = Error::bad_input(format!("{}: this file is already there", path.display()));
            return Err(error.help("choose another folder; muss new replaces nothing"));
        }
        std::fs::create_dir_all(self.dir.join("editor"))
            .map_err(|error| Error::bad_input(format!("{}: cannot make this folder: {error}", self.dir.display())))?;
        files.iter().try_for_each(|(path, text)| write_file(path, text.as_bytes()))?;
        let [brain, scenario] = [self.brain_kind.starter().0, SCENARIO].map(|name| shown(&self.dir.join(name)));
        let second = match self.brain_kind {
            Kind::Python => format!("  python {brain}    (in another terminal, with muss's clients/python installed)"),
            _ => format!("  muss tournament {brain} classic --matches 20"),
        };
        let lines = [format!("Edit {brain}, and then:"), format!("  muss run {scenario}"), second];
        lines.iter().try_for_each(|line| print(&printable(line)))
    }
}

fn shown(path: &Path) -> String {
    path.to_string_lossy().split('/').map(shell_word).collect::<Vec<_>>().join("/")
}
