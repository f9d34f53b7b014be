//! A brain's `require`, which finds muss's libraries and nothing else.

use std::sync::LazyLock;

use muss_files::{Diagnostic, Span};

use crate::libraries::{self, IN_LUA};

/// Gives the library's file and source.
pub(super) fn find_library(name: &str) -> Result<(String, String), String> {
    match libraries::find(name, IN_LUA) {
        Ok(library) => Ok((library.file.into(), library.source.into())),
        Err(advice) => Err(format!("a brain is one file, and can require only muss's libraries; {advice}")),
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
