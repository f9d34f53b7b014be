//! A loaded tree's nodes.

use std::cmp::Ordering;

use muss_clips::Value;

use super::blackboard::{Input, Key};
use crate::{
    decision::Tactics,
    facts::{Facts, Kind},
};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Status {
    /// Not started, or halted.
    #[default]
    Idle,
    Running,
    Success,
    Failure,
}

impl From<bool> for Status {
    fn from(has_succeeded: bool) -> Self {
        if has_succeeded { Self::Success } else { Self::Failure }
    }
}

pub(super) struct Node {
    pub role: Role,
    /// For those who watch. Only nodes that the author named, subtrees and leaves have one.
    pub label: Option<String>,
    pub line: usize,
    pub children: Vec<usize>,
}

/// Where a sequence or fallback takes up its children.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Resume {
    FromFirst,
    AtRunning,
    /// Also at the child that failed or was halted.
    AtUnfinished,
}

pub(super) enum Role {
    /// A sequence goes on while children succeed, and a fallback while they fail.
    Chain {
        goes_on: Status,
        resume: Resume,
    },
    Parallel {
        successes: usize,
        failures: usize,
    },
    Choice {
        is_reactive: bool,
    },
    /// What the child's success and failure become.
    Map {
        success: Status,
        failure: Status,
    },
    /// Runs the child again while it ends so. A negative count has no end.
    Loop {
        goes_on: Status,
        times: Input,
    },
    Timeout(Input),
    /// With no child, it succeeds after the wait.
    Delay(Input),
    Cooldown(Input),
    Service(Input),
    HardRequest {
        request: Request,
        quorum: usize,
    },
    Handler(Handler),
    Leaf(Leaf),
}

pub(super) enum Leaf {
    Always(Status),
    Set(Key, Option<Input>),
    Is(Condition),
    Compare(Input, &'static [Ordering], Input),
    Read { kind: Kind, filter: Option<(usize, Input)>, output: Option<(usize, Key)> },
    Pursue(Vec<Input>),
    GoTo { place: [Input; 2], within: Input },
    Flank { place: [Input; 2], angle: Input, distance: Input, outputs: [Key; 2] },
    Say(Vec<Input>),
    Use(Tactics),
    SoftRequest(Request),
}

/// The ports whose values a request carries to its handler.
pub(super) const CARGO: [&str; 3] = ["x", "z", "target"];

pub(super) struct Request {
    pub name: String,
    pub receiver: Input,
    /// For the receiver to test.
    pub condition: String,
    pub milliseconds: Input,
    pub cargo: [Option<Input>; 3],
}

pub(super) struct Handler {
    pub name: String,
    /// For the cargo, the sender, and the agent's number in a quorum.
    pub outputs: [Option<Key>; 5],
}

/// Plain facts, and whether each should hold.
pub(super) struct Condition(pub Vec<(Kind, bool)>);

impl Condition {
    /// Reads `danger !health-ok`, or gives the name that is no plain fact.
    pub(super) fn parse(text: &str) -> Result<Self, &str> {
        let mut terms = Vec::new();
        for term in text.split_whitespace() {
            let name = term.strip_prefix('!').unwrap_or(term);
            let (kind, _) = Kind::flags().find(|&(_, known)| known == name).ok_or(name)?;
            terms.push((kind, name == term));
        }
        Ok(Self(terms))
    }

    pub(super) fn holds(&self, facts: &Facts) -> bool {
        self.0.iter().all(|&(kind, should_hold)| facts.has(kind) == should_hold)
    }
}

/// Numbers by size, and anything else by its text.
pub(super) fn compare(left: &Value, right: &Value) -> Option<Ordering> {
    match (left.as_number(), right.as_number()) {
        (Some(left), Some(right)) => left.partial_cmp(&right),
        _ => Some(left.as_text().cmp(&right.as_text())),
    }
}
