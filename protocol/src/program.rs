//! How to start a brain that is a program.

use std::{ffi::OsString, path::PathBuf, time::Duration};

use crate::Brain;

/// Only the user of this process can give one. It has no wire form, so no world and no recording can start a program.
#[derive(Clone, Debug, PartialEq)]
pub struct Program {
    /// The brain's file, as the user named it.
    pub file: PathBuf,
    /// What to start, and its arguments.
    pub command: Vec<OsString>,
    /// Where it runs.
    pub folder: PathBuf,
    /// The longest wait for one decision.
    pub patience: Duration,
}

impl Brain {
    /// The kind of a brain that is a [`Program`]. It has a name and no source.
    pub const PROGRAM: &str = "program";
}
