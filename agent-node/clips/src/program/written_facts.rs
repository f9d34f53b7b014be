//! Where a file mentions ordered facts, so that a host can check their words and name their lines.

use super::Program;
use crate::text::Text;
use crate::value::Value;

/// An ordered fact or pattern as the file writes it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WrittenFact {
    pub relation: Text,
    pub line: u32,
    /// Its fields, up to the first that is not a plain constant.
    pub constants: Vec<Value>,
}

impl Program {
    /// The ordered facts in the file's `assert`s, `deffacts` and conditions, in order of line.
    pub fn written_facts(&self) -> &[WrittenFact] {
        &self.written_facts
    }
}
