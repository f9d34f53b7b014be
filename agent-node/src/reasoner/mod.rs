//! Reasoners choose what to do. Everything else in a mind is shared.

pub(crate) mod evolved;
pub(crate) mod lua;
pub(crate) mod matrix;
mod misspelt;
mod phrase;
pub(crate) mod planner;
mod precedents;
pub(crate) mod rules;
pub(crate) mod script;
pub(crate) mod tree;

use std::sync::Arc;

use muss_files::{decimal_comma_advice, typography_advice};
use muss_protocol::Brain;

use crate::{
    decision::Decision,
    facts::{Facts, Interest},
    knowledge::Knowledge,
    program::Genome,
};

/// What is wrong with a brain: where, what, and what to do.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct BrainError {
    /// Starts with the file and line.
    pub message: String,
    pub help: Option<String>,
}

impl BrainError {
    /// Names a slip of typing on the line that is blamed, which explains more than the nearest name does.
    fn with_slip_in(self, brain: &Brain) -> Self {
        let place = self.message.strip_prefix(&format!("{}:", brain.name)).and_then(|rest| rest.split(':').next());
        let line = place.and_then(|number| brain.source.lines().nth(number.parse::<usize>().ok()?.checked_sub(1)?));
        let code = line.and_then(|line| line.split("<!--").next()?.split(';').next()).unwrap_or_default();
        let slip = typography_advice(code).or(decimal_comma_advice(code));
        Self { help: slip.map(Into::into).or(self.help), ..self }
    }
}

/// A brain that has been loaded: compiled once, and shared by all the agents that have it.
pub(crate) trait CompiledBrain: Send + Sync {
    fn reasoner(self: Arc<Self>, seed: u64) -> Box<dyn Reasoner>;

    /// The `given` facts count as provided, beside the mind's own.
    fn warnings(&self, _given: &[&str]) -> Vec<BrainError> {
        Vec::new()
    }

    /// The combat program that its agents start with.
    fn program(&self) -> Option<&Genome> {
        None
    }
}

/// One agent's way of choosing.
pub(crate) trait Reasoner: Send {
    fn interest(&self) -> &Interest;

    /// Whether it is asked at every turn to decide, because it keeps time or has work under way.
    fn is_restless(&self) -> bool {
        false
    }

    /// Whether its agent serves as a KQML facilitator.
    fn facilitates(&self) -> bool {
        false
    }

    /// Whether it can tell at little cost that these facts would lead to its last decision again.
    fn decides_alike(&mut self, _facts: &Facts) -> bool {
        false
    }

    /// Asked when the facts have changed. An error stops the agent for the rest of the match.
    fn decide(&mut self, facts: &Facts, knowledge: &Knowledge) -> Result<Decision, BrainError>;

    /// What it would decide with no cache, for tests to compare with. `None` if it keeps state or draws random numbers.
    fn decide_uncached(&self, _facts: &Facts, _knowledge: &Knowledge) -> Option<Result<Decision, BrainError>> {
        None
    }

    /// The steps that led to the last decision, such as the rules that fired.
    fn explain(&self) -> Vec<String>;
}
