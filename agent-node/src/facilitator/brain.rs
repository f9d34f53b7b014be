//! The facilitator as a brain. It chooses no goal, so its agent does its task or stands.

use std::sync::Arc;

use muss_protocol::Brain;

use crate::{
    decision::Decision,
    facts::{Facts, Interest},
    knowledge::Knowledge,
    reasoner::{BrainError, CompiledBrain, Reasoner},
};

pub(crate) fn load(_brain: &Brain) -> Result<Arc<dyn CompiledBrain>, BrainError> {
    Ok(Arc::new(Desk::new()))
}

struct Desk(Interest);

impl Desk {
    fn new() -> Self {
        Self(std::array::from_fn(|_| None))
    }
}

impl CompiledBrain for Desk {
    fn reasoner(self: Arc<Self>, _seed: u64) -> Box<dyn Reasoner> {
        Box::new(Self::new())
    }
}

impl Reasoner for Desk {
    fn interest(&self) -> &Interest {
        &self.0
    }

    fn facilitates(&self) -> bool {
        true
    }

    fn decide(&mut self, _facts: &Facts, _knowledge: &Knowledge) -> Result<Decision, BrainError> {
        Ok(Decision::default())
    }

    fn explain(&self) -> Vec<String> {
        Vec::new()
    }
}
