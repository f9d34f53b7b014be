//! Runs untrusted Lua (Luau) with no files, processes, network or clock, within limits of steps, time and memory.

mod field;
mod meter;
mod sandbox;

pub use field::{Field, Table};
pub use meter::Limits;
pub use mlua;
pub use sandbox::Sandbox;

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
}
