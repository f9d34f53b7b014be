//! The GOAP reasoner: it takes the most urgent goal that it has a plan for, and does the plan's first action.

mod domain;
mod search;

use std::cmp::Reverse;

use muss_sandbox::{Error, Field, mlua::Table};

use self::{
    domain::{Domain, Given, Source},
    search::{Move, Outcome, Search, State},
};
use super::{
    BrainError, Reasoner,
    lua::{Answer, INTEREST, Interpreter, LuaForm, Reader, has_key},
};
use crate::{
    decision::Decision,
    facts::{Facts, Interest},
    knowledge::Knowledge,
};

/// The states that the search takes up in one decision. It goes on in the next.
const STATES_PER_DECISION: u32 = 64;

pub(crate) const FORM: LuaForm = LuaForm {
    matches: |returned| has_key(returned, "goals") || has_key(returned, "actions"),
    reader: Reader::ForEachAgent(|interpreter, root| Ok(Box::new(Planner::new(interpreter, root)?))),
};

struct Planner {
    domain: Domain,
    interpreter: Interpreter,
    state: State,
    /// A goal, and the actions that are left.
    plan: Option<(usize, Vec<usize>)>,
    /// A goal, the state that the search for it started from, and the search.
    search: Option<(usize, State, Search)>,
    /// For each goal, the state from which it was last found to have no plan.
    hopeless_from: Vec<Option<State>>,
}

impl Planner {
    fn new(interpreter: Interpreter, root: &Field) -> Result<Self, Error> {
        let domain = Domain::read(root)?;
        Ok(Self {
            hopeless_from: vec![None; domain.aims.len()],
            domain,
            interpreter,
            state: 0,
            plan: None,
            search: None,
        })
    }

    fn sense(&self, facts: &Facts, know: &Table) -> Result<State, BrainError> {
        let mut state = 0;
        for (bit, (_, source)) in self.domain.symbols.iter().enumerate() {
            let is_true = match source {
                Source::Fact(kind) => facts.has(*kind),
                Source::Sense(sense) => sense.get(&self.interpreter, know)?,
                Source::Imagined => false,
            };
            state |= State::from(is_true) << bit;
        }
        Ok(state)
    }

    /// The goals that apply and are not met, most urgent first.
    fn open_aims(&self, know: &Table) -> Result<Vec<usize>, BrainError> {
        let mut open = Vec::new();
        for (number, aim) in self.domain.aims.iter().enumerate() {
            if aim.when.holds_in(self.state) && !aim.wants.holds_in(self.state) {
                open.push((Reverse(aim.priority.get(&self.interpreter, know)?), number));
            }
        }
        open.sort_unstable();
        Ok(open.into_iter().filter(|&(Reverse(priority), _)| priority > 0).map(|(_, number)| number).collect())
    }

    /// Drops the actions that are needed no more, or the whole plan if it has stopped holding.
    fn review_plan(&mut self) {
        self.plan = self.plan.take().and_then(|(aim, mut actions)| {
            let follow = |state, &action: &usize| {
                let action = &self.domain.actions[action];
                action.needs.holds_in(state).then(|| action.gives.applied_to(state))
            };
            let wants = self.domain.aims[aim].wants;
            let works =
                |rest: &[usize]| rest.iter().try_fold(self.state, follow).is_some_and(|end| wants.holds_in(end));
            let first = (0..actions.len()).rev().find(|&first| works(&actions[first..]))?;
            Some((aim, actions.split_off(first)))
        });
    }

    /// While a search is unfinished, a plan for another open goal goes on.
    fn plan_for(&mut self, open: &[usize], know: &Table) -> Result<(), BrainError> {
        self.plan.take_if(|(aim, _)| !open.contains(aim));
        let mut underway = self.search.take();
        let mut budget = STATES_PER_DECISION;
        for &aim in open {
            if self.plan.as_ref().is_some_and(|(planned, _)| *planned == aim) {
                break;
            }
            if self.hopeless_from[aim] == Some(self.state) {
                continue;
            }
            let (_, start, mut search) = match underway.take_if(|(sought, ..)| *sought == aim) {
                Some(underway) => underway,
                None => (aim, self.state, Search::new(self.state, self.domain.aims[aim].wants, self.moves(know)?)),
            };
            match search.advance(&mut budget) {
                Outcome::Unreachable => {
                    self.hopeless_from[aim] = Some(start);
                    continue;
                }
                Outcome::Unfinished => self.search = Some((aim, start, search)),
                Outcome::Found(actions) => {
                    self.plan = Some((aim, actions));
                    // The world may have moved on since the search started.
                    self.review_plan();
                }
            }
            break;
        }
        Ok(())
    }

    fn moves(&self, know: &Table) -> Result<Vec<Move>, BrainError> {
        let priced = |action: &domain::Action| {
            Ok(Move { needs: action.needs, gives: action.gives, cost: action.cost.get(&self.interpreter, know)? })
        };
        self.domain.actions.iter().map(priced).collect()
    }

    fn follow(&self, answer: &Given<Answer>, know: &Table, knowledge: &Knowledge) -> Result<Decision, BrainError> {
        let decide = |answer: &Answer| self.interpreter.decide(answer, &knowledge.setting.society);
        match answer {
            Given::Fixed(answer) => decide(answer).map_err(|error| self.interpreter.locate(error)),
            Given::Asked(function, read) => self.interpreter.ask(function, know, |result| decide(&read(result)?)),
        }
    }
}

impl Reasoner for Planner {
    fn interest(&self) -> &Interest {
        &INTEREST
    }

    fn is_restless(&self) -> bool {
        true
    }

    fn decide(&mut self, facts: &Facts, knowledge: &Knowledge) -> Result<Decision, BrainError> {
        let know = self.interpreter.begin(facts, knowledge)?;
        self.state = self.sense(facts, &know)?;
        self.review_plan();
        self.plan_for(&self.open_aims(&know)?, &know)?;
        let mut decision = self.follow(&self.domain.always, &know, knowledge)?;
        if let Some((_, actions)) = &self.plan {
            let action = self.follow(&self.domain.actions[actions[0]].does, &know, knowledge)?;
            (decision.goal, decision.sticks) = (action.goal, action.sticks);
            decision.tactics = decision.tactics.with(action.tactics);
            decision.says.extend(action.says);
        }
        Ok(decision)
    }

    fn explain(&self) -> Vec<String> {
        let Domain { symbols, aims, actions, .. } = &self.domain;
        let holding = symbols.iter().enumerate().filter(|(bit, _)| self.state >> bit & 1 == 1);
        let names: Vec<_> = holding.map(|(_, (name, _))| name.as_str()).collect();
        let mut lines = vec![format!("state: {}", names.join(" "))];
        lines.extend(self.search.iter().map(|(aim, ..)| format!("planning: {}", aims[*aim].name)));
        if let Some((aim, steps)) = &self.plan {
            lines.push(format!("goal: {}", aims[*aim].name));
            let shown = steps.iter().zip(1..=crate::decision::MAX_PER_DECISION);
            lines.extend(shown.map(|(&step, number)| format!("{number}. {}", actions[step].name)));
        }
        lines
    }
}
