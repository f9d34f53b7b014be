//! Where a file mentions ordered facts and the values of slots, so that a host can check their words and name their lines.

use super::{Program, Relation};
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

/// A constant that a pattern asks for in a slot of one of the host's templates.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WrittenSlot {
    pub relation: Text,
    pub slot: Text,
    pub value: Value,
    pub line: u32,
}

impl Program {
    /// A rule with alternatives gives each of its own more than once.
    pub fn written_slots(&self) -> &[WrittenSlot] {
        &self.written_slots
    }

    /// Whether the file itself may assert facts of this relation.
    pub fn is_asserted(&self, relation: Relation) -> bool {
        self.asserts_any_fact || self.templates.get(relation.0).is_some_and(|template| template.asserted)
    }

    /// Whether any pattern is for this relation.
    pub fn is_matched(&self, relation: Relation) -> bool {
        self.templates.get(relation.0).is_some_and(|template| template.first_pattern_line.is_some())
    }

    /// The ordered facts in the file's `assert`s, `deffacts` and conditions, in order of line. Those of libraries
    /// come last, each with the line that requires it.
    pub fn written_facts(&self) -> &[WrittenFact] {
        &self.written_facts
    }
}
