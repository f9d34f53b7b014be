//! Starts and asks a reasoner that must pay for its work from a budget.

use std::sync::Arc;

use muss_files::Diagnostic;

use crate::{
    budget::Budget,
    decision::Decision,
    facts::{Facts, Interest, NO_INTEREST},
    knowledge::Knowledge,
    navigation::Navigator,
    reasoner::{CompiledBrain, Reasoner},
};

/// Starts an agent's reasoner. Starting runs the brain's file, so that is paid for too.
pub(super) fn start(brain: Arc<dyn CompiledBrain>, seed: u64, budget: Option<&Budget>) -> Box<dyn Reasoner> {
    let Some(budget) = budget else { return brain.reasoner(seed) };
    if budget.left().is_none() {
        return Box::new(NeverStarted);
    }
    let reasoner = brain.reasoner(seed);
    budget.spend(reasoner.usage());
    reasoner
}

/// Once the budget is spent, the agent decides nothing. Its match ends with that tick.
pub(super) fn decide(
    reasoner: &mut dyn Reasoner,
    facts: &Facts,
    knowledge: &Knowledge,
    map: &Navigator,
    budget: &Budget,
) -> Result<Decision, Diagnostic> {
    let Some(left) = budget.left() else { return Ok(Decision::default()) };
    reasoner.cap_usage(left);
    let decision = reasoner.decide(facts, knowledge, map);
    budget.spend(reasoner.usage());
    decision
}

struct NeverStarted;

impl Reasoner for NeverStarted {
    fn interest(&self) -> &Interest {
        &NO_INTEREST
    }

    fn decide(&mut self, _: &Facts, _: &Knowledge, _: &Navigator) -> Result<Decision, Diagnostic> {
        Ok(Decision::default())
    }
}
