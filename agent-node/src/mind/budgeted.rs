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

#[cfg(test)]
mod tests {
    use muss_protocol::{BodyKind, Briefing, Vec2, Vec3};

    use super::*;
    use crate::{
        facts::Names,
        kinds,
        navigation::{Map, Question},
        test_briefing::briefing,
    };

    #[test]
    fn every_language_counts_the_work_of_its_questions_to_the_map() {
        let goap = "return { goals = {}, actions = {}, always = function(know) know.path_length(0, Z) end }";
        for (file, source) in [
            ("a.lua", "return function(know) know.path_length(0, Z) end"),
            ("plan.lua", goap),
            ("a.clp", "; muss rules, version 2\n(defrule r => (path-length 0 Z))"),
            ("a.xml", "<root BTCPP_format='4'><BehaviorTree><PathLength x='0' z='Z'/></BehaviorTree></root>"),
        ] {
            let work_for = |z: f32| {
                let source = source.replace('Z', &z.to_string());
                let Briefing { setting, seats, .. } = briefing(&[BodyKind::Soldier.spec()], file, &source);
                let map = Navigator::new(Map::of(&setting.level, &setting.rules), Arc::default());
                let mut knowledge = Knowledge::new(setting.clone(), &seats[0], false);
                knowledge.position = Vec3::Z * -10.0;
                let mut reasoner = kinds::load(&seats[0].brain).unwrap().reasoner(1);
                let mut facts = Facts::default();
                facts.derive(&knowledge, &map, &Names::new(&setting.society), reasoner.interest());
                reasoner.decide(&facts, &knowledge, &map).unwrap();
                (reasoner.usage().work, map.answer(Question::PathLength(Vec2::Y * z), &knowledge).1)
            };
            let (near, near_question) = work_for(-9.0);
            let (past_the_wall, far_question) = work_for(10.0);
            assert!(far_question > 5 * near_question, "{file}");
            assert!(past_the_wall - near >= far_question - near_question, "{file}");
        }
    }
}
