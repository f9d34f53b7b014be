//! The error that the laboratory, the inspection tools and every command return.

use std::fmt::Display;

use muss_agent::{BrainError, node};
use muss_files::{Diagnostic, WriteError};
use muss_protocol::{Invalid, link};
use muss_world::ScenarioError;

/// The kind of an [`Error`], which decides a command's exit status.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Failure {
    /// The user's arguments or files are wrong.
    BadInput,
    /// The work could not be done.
    Failed,
    /// Nobody reads the output any more.
    OutputClosed,
}

/// The message says where and what went wrong, and the help says what to do about it.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Error {
    pub failure: Failure,
    pub message: String,
    pub help: Option<String>,
}

impl Error {
    pub fn new(failure: Failure, message: impl Display) -> Self {
        Self { failure, message: message.to_string(), help: None }
    }

    pub fn bad_input(message: impl Display) -> Self {
        Self::new(Failure::BadInput, message)
    }

    pub fn failed(message: impl Display) -> Self {
        Self::new(Failure::Failed, message)
    }

    pub fn help(self, help: impl Display) -> Self {
        Self { help: Some(help.to_string()), ..self }
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        let error = Self::bad_input(&diagnostic);
        Self { help: diagnostic.help, ..error }
    }
}

impl From<WriteError> for Error {
    fn from(error: WriteError) -> Self {
        let failure = if error.is_disk_full { Failure::Failed } else { Failure::BadInput };
        Self { failure, ..error.diagnostic.into() }
    }
}

impl From<ScenarioError> for Error {
    fn from(error: ScenarioError) -> Self {
        Self { help: error.help, ..Self::bad_input(error.message) }
    }
}

impl From<BrainError> for Error {
    fn from(error: BrainError) -> Self {
        Self { help: error.help, ..Self::bad_input(error.message) }
    }
}

impl From<link::Error> for Error {
    fn from(error: link::Error) -> Self {
        match error {
            link::Error::BadAddress(_) => Self::bad_input(error),
            link::Error::Unreachable { .. } => {
                Self::failed(error).help("start one with `muss world`, or name another with --world")
            }
            _ => Self::failed(error),
        }
    }
}

impl From<Invalid> for Error {
    fn from(error: Invalid) -> Self {
        Self::failed(error)
    }
}

impl From<node::Error> for Error {
    fn from(error: node::Error) -> Self {
        match error {
            node::Error::Link(error) => error.into(),
            node::Error::Brain(error) => error.into(),
        }
    }
}
