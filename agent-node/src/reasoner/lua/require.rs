//! A brain's `require`, which finds muss's libraries and its team's modules, and nothing else.

use std::sync::LazyLock;

use muss_files::{Diagnostic, Span, suggest};

use super::modules::{module_name, modules_in, restore};
use crate::libraries::{self, IN_LUA};

/// Gives the file and source of what the brain with this `source` requires.
pub(super) fn find_module(name: &str, source: &str) -> Result<(String, String), String> {
    let wanted = module_name(name);
    if wanted.starts_with("muss.") || modules_in(source).next().is_none() {
        return find_library(name);
    }
    let found = modules_in(source).find(|(file, _)| module_name(file) == wanted);
    found.map(|(file, stored)| (file.into(), restore(stored))).ok_or_else(|| {
        let known: Vec<_> = modules_in(source).map(|(file, _)| module_name(file)).collect();
        format!("the team's folder has no module \"{name}\"; {}", suggest(&wanted, known.iter().map(String::as_str)))
    })
}

pub(super) fn find_library(name: &str) -> Result<(String, String), String> {
    match libraries::find(name, IN_LUA) {
        Ok(library) => Ok((library.file.into(), library.source.into())),
        Err(advice) => Err(format!(
            "a brain is one file, and can require only muss's libraries, unless a team.toml names it; {advice}"
        )),
    }
}

pub(super) fn is_library(file: &str) -> bool {
    IN_LUA.iter().any(|library| library.file == file)
}

/// Moves an error in a library to the brain's `line` that called it, and keeps its own place in the reason.
pub(super) fn blame_caller(mut error: Diagnostic, brain: &str, line: usize) -> Diagnostic {
    if error.file != brain && is_library(&error.file) {
        error.reason = format!("in {error}");
        error.file = brain.into();
        error.span = Span::Line(line);
    }
    error
}

/// The libraries hold their own annotations, and an editor finds each under the name that a brain requires.
pub(super) fn editor_files() -> impl Iterator<Item = (&'static str, String)> {
    static PATHS: LazyLock<Vec<String>> =
        LazyLock::new(|| IN_LUA.iter().map(|library| format!("editor/{}", library.file)).collect());
    PATHS.iter().zip(IN_LUA).map(|(path, library)| (path.as_str(), library.source.into()))
}
