//! The Rete network. Alpha nodes test single facts; the other nodes, one for each condition, combine them.
//!
//! Rules that start alike share their nodes. The network holds no facts: those belong to each engine.

use super::expression::Expr;
use crate::value::Value;
use std::ops::RangeInclusive;

#[derive(Default)]
pub(crate) struct Network {
    pub(crate) alphas: Vec<Alpha>,
    pub(crate) nodes: Vec<Node>,
    /// The first node of every rule, in the order in which a reset starts them.
    pub(crate) roots: Vec<u32>,
}

/// The rule and line for which a node was first built. Errors name them.
#[derive(Clone, Copy)]
pub(crate) struct Origin {
    pub(crate) rule: usize,
    pub(crate) line: u32,
}

pub(crate) struct Alpha {
    pub(crate) pattern: Pattern,
    /// Oldest first. Going through them backwards reaches a node before its ancestors, so that a fact which
    /// matches two patterns of one rule is not paired with itself twice.
    pub(crate) joins: Vec<u32>,
    pub(crate) origin: Origin,
}

/// What a pattern asks of one fact.
#[derive(PartialEq, Hash)]
pub(crate) struct Pattern {
    /// How many values the fact may have.
    pub(crate) length: RangeInclusive<usize>,
    pub(crate) literals: Vec<(usize, Value)>,
    /// The fields that have no fixed position among the fact's values.
    pub(crate) parts: Vec<Part>,
    pub(crate) tests: Vec<Expr>,
    /// The fields that must equal variables of earlier patterns. Matches are indexed by their hash.
    pub(crate) keys: Vec<FieldRef>,
}

/// A field of a multislot, or of an ordered fact from its first `$?` on.
#[derive(PartialEq, Hash)]
pub(crate) struct Part {
    /// `None` in an ordered fact.
    pub(crate) slot: Option<usize>,
    /// Where it starts, unless it follows the part before it.
    pub(crate) start: Option<usize>,
    pub(crate) multiple: bool,
    pub(crate) literal: Option<Value>,
    pub(crate) captured: bool,
    /// How many fields the later parts of its slot can take.
    pub(crate) remaining: RangeInclusive<usize>,
}

#[derive(Clone, Copy, PartialEq, Hash)]
pub(crate) enum FieldRef {
    /// A slot, or a field of an ordered fact.
    Value(usize),
    /// An index among the captured parts.
    Captured(usize),
}

/// A field of the fact that was matched `back` conditions earlier.
#[derive(Clone, Copy, PartialEq, Hash)]
pub(crate) struct Place {
    pub(crate) back: usize,
    pub(crate) field: FieldRef,
}

pub(crate) struct Node {
    pub(crate) kind: NodeKind,
    /// The `test` conditions that come right after it.
    pub(crate) tests: Vec<Expr>,
    /// Oldest first.
    pub(crate) successors: Vec<u32>,
    pub(crate) origin: Origin,
}

#[derive(PartialEq, Hash)]
pub(crate) enum NodeKind {
    /// Passes a partial match on once for each fact that fits it.
    Join(Join),
    /// Passes a partial match on once, while some fact fits it (`exists`) or while none does (`not`).
    Gate {
        join: Join,
        exists: bool,
    },
    /// A gate for several conditions, which form a branch from `first` to a `GroupEnd`.
    Group {
        first: u32,
        exists: bool,
    },
    /// Counts a match for the group that is `back` conditions earlier.
    GroupEnd {
        back: usize,
    },
    /// Only holds tests that have no condition before them.
    Tests,
    /// Follows the `logical` conditions. Facts depend on the partial matches here.
    Support,
    Terminal(Terminal),
}

#[derive(PartialEq, Hash)]
pub(crate) struct Join {
    pub(crate) alpha: u32,
    /// What each of the pattern's keys must equal.
    pub(crate) keys: Vec<Place>,
    pub(crate) tests: Vec<Expr>,
}

#[derive(PartialEq, Hash)]
pub(crate) struct Terminal {
    pub(crate) rule: usize,
    /// The variables that the actions read, and their values in this alternative of the rule.
    pub(crate) variables: Vec<(usize, Expr)>,
    /// How many conditions back the `Support` node is.
    pub(crate) support: Option<usize>,
}
