//! The error that this crate shows to its callers.

use muss_files::Diagnostic;

/// What is wrong with a brain: where, what, and what to do.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct BrainError {
    /// Starts with the file and line.
    pub message: String,
    pub help: Option<String>,
}

impl From<Diagnostic> for BrainError {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { message: diagnostic.to_string(), help: diagnostic.help }
    }
}

impl From<muss_clips::Error> for BrainError {
    fn from(error: muss_clips::Error) -> Self {
        Self { message: error.to_string(), help: error.help }
    }
}

impl From<muss_sandbox::Error> for BrainError {
    fn from(error: muss_sandbox::Error) -> Self {
        Self { message: error.message, help: error.help }
    }
}
