//! The error that a script ends with.

use muss_files::Diagnostic;

/// What is wrong with a user's script: where, what, and what to do.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// Starts with the file, and the line or field.
    pub message: String,
    pub help: Option<String>,
}

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), help: None }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// This is not `From`, because a second conversion would stop `?` from inferring the error in users' closures.
    pub(crate) fn from_diagnostic(diagnostic: Diagnostic) -> Self {
        Self { message: diagnostic.to_string(), help: diagnostic.help }
    }
}
