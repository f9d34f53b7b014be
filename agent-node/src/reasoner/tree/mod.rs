//! The behaviour tree reasoner. It reads BehaviorTree.CPP's XML, and ticks the tree once for each decision.

mod blackboard;
mod document;
mod leaves;
mod load;
mod models;
mod node;
mod ports;
mod requests;
mod tick;

use std::sync::Arc;

pub use models::tree_node_models;
use muss_protocol::Brain;

use self::{
    load::Shape,
    node::Status,
    tick::{Tick, TreeState},
};
use super::{BrainError, CompiledBrain, Reasoner};
use crate::{
    decision::{Decision, MAX_PER_DECISION},
    facts::{Facts, Interest},
    knowledge::Knowledge,
};

struct TreeFile {
    name: String,
    shape: Shape,
}

pub(crate) fn load(brain: &Brain) -> Result<Arc<dyn CompiledBrain>, BrainError> {
    let shape = load::load(&brain.source).map_err(|flaw| {
        BrainError { message: format!("{}:{}: {}", brain.name, flaw.line, flaw.reason), help: flaw.help }
            .with_slip_in(brain)
    })?;
    Ok(Arc::new(TreeFile { name: brain.name.clone(), shape }))
}

pub(crate) fn editor_files() -> Vec<(&'static str, String)> {
    vec![("editor/groot-nodes.xml", tree_node_models())]
}

impl CompiledBrain for TreeFile {
    fn reasoner(self: Arc<Self>, _: u64) -> Box<dyn Reasoner> {
        let state = TreeState {
            progress: vec![Default::default(); self.shape.nodes.len()],
            blackboard: self.shape.blackboard.clone(),
            tactics: Default::default(),
            desk: Default::default(),
        };
        Box::new(Tree { file: self, state })
    }
}

struct Tree {
    file: Arc<TreeFile>,
    state: TreeState,
}

impl Reasoner for Tree {
    fn interest(&self) -> &Interest {
        &self.file.shape.interest
    }

    fn is_restless(&self) -> bool {
        true
    }

    fn decide(&mut self, facts: &Facts, knowledge: &Knowledge) -> Result<Decision, BrainError> {
        let (nodes, state) = (&self.file.shape.nodes, &mut self.state);
        state.desk.expire(knowledge.now);
        for letter in facts.letters(knowledge) {
            state.desk.receive(letter, &knowledge.member().name, knowledge.now);
        }
        let mut tick = Tick { nodes, state, facts, knowledge, decision: Decision::default(), fault: None };
        tick.tick(nodes.len() - 1);
        let Tick { mut decision, fault, .. } = tick;
        if let Some((line, reason)) = fault {
            return Err(BrainError { message: format!("{}:{line}: {reason}", self.file.name), help: None });
        }
        // Requests go first, because the radio drops what is over its limit.
        decision.says.splice(..0, self.state.desk.outbox.drain(..).take(MAX_PER_DECISION));
        Ok(Decision { tactics: self.state.tactics, ..decision })
    }

    /// The running nodes, from the root down.
    fn explain(&self) -> Vec<String> {
        let nodes = self.file.shape.nodes.iter().zip(&self.state.progress).rev();
        let running = nodes.filter(|(_, progress)| progress.status == Status::Running);
        running.filter_map(|(node, _)| node.label.clone()).take(MAX_PER_DECISION).collect()
    }
}

#[cfg(test)]
mod tests {
    use muss_protocol::Random;

    use super::*;

    #[test]
    fn a_damaged_tree_loads_or_is_refused_at_one_of_its_lines() {
        let (whole, random) = (include_str!("../../../../scripts/brains/tree.xml"), &mut Random::new(1));
        let mut refused = 0;
        for _ in 0..2000 {
            let mut pieces: Vec<_> = whole.split_inclusive([' ', '"', '>']).collect();
            for _ in 0..=random.below(3) {
                let (place, other) = (random.below(pieces.len()), random.below(pieces.len()));
                pieces[place] = ["", "é{", "-9e99\"", pieces[other]][random.below(4)];
            }
            let xml = pieces.concat();
            if let Err(flaw) = load::load(&xml) {
                assert!((1..=xml.lines().count() + 1).contains(&flaw.line), "{}", flaw.reason);
                refused += 1;
            }
        }
        assert!((500..2000).contains(&refused), "{refused}");
    }
}
