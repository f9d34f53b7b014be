//! The CLIPS reasoner. A decision is: reset, assert the facts, run, and read the conclusions.

use std::sync::Arc;

use muss_clips::{Engine, Program, Relation, Source, Value};
use muss_protocol::{Brain, text::printable};

use super::{Blueprint, BrainError, Reasoner};
use crate::{
    decision::{Decision, Goal, MAX_PER_DECISION, Utterance, plain},
    facts::{Facts, Interest, Kind},
    knowledge::Knowledge,
};

pub(super) const KIND: &str = "clips";
/// Hundreds of times what the built-in brains need, and spent in a few milliseconds.
const STEPS_PER_DECISION: u64 = 200_000;
/// `think` also runs whole programs, which get a few seconds.
const STEPS_PER_PROGRAM: u64 = 200_000_000;
/// The decisions of one agent whose printing is logged.
const MAX_PRINTS: u32 = 1000;

impl From<muss_clips::Error> for BrainError {
    fn from(error: muss_clips::Error) -> Self {
        Self { message: error.to_string(), help: error.help }
    }
}

pub(super) struct RuleBook {
    brain: Brain,
    program: Arc<Program>,
    /// By kind of fact.
    inputs: Vec<Option<Relation>>,
    interest: Interest,
    outputs: Outputs,
}

struct Outputs {
    goal: Option<Relation>,
    tactic: Option<Relation>,
    say: Option<Relation>,
    remember: Option<Relation>,
    remember_for: Option<Relation>,
    forget: Option<Relation>,
    adopt: Option<Relation>,
}

impl RuleBook {
    pub(super) fn compile(brain: &Brain) -> Result<Self, BrainError> {
        let prelude = Source { name: "muss's templates", text: &templates() };
        let program = Program::compile(Source { name: &brain.name, text: &brain.source }, Some(prelude))?;
        // Where a file has its own template under one of our names, our facts are not for it.
        let input = |&(_, name, slots): &(Kind, &str, &[&str])| {
            program.relation(name).filter(|&relation| slots.is_empty() || program.is_from_prelude(relation))
        };
        let inputs: Vec<_> = Kind::ALL.iter().map(input).collect();
        let interest = std::array::from_fn(|kind| {
            let relation = inputs[kind]?;
            let read = (0..Kind::ALL[kind].2.len()).filter(|&slot| program.reads_slot(relation, slot));
            Some(read.map(|slot| 1 << slot).sum())
        });
        let [goal, tactic, say, remember, remember_for, forget, adopt] =
            ["goal", "tactic", "say", "remember", "remember-for", "forget", "adopt"].map(|name| program.relation(name));
        let outputs = Outputs { goal, tactic, say, remember, remember_for, forget, adopt };
        Ok(Self { brain: brain.clone(), program: Arc::new(program), inputs, interest, outputs })
    }

    /// A conclusion that makes no sense, placed at the line that seems to assert it.
    fn blame(&self, relation: &str, fields: &[Value], reason: &str) -> BrainError {
        let line_with = |text: &str| {
            let mut code = self.brain.source.lines().map(|line| line.split(';').next().unwrap_or_default());
            code.position(|code| code.contains(text))
        };
        let named = fields.iter().rev().find_map(|field| line_with(&format!("({relation} {field}")));
        let line = named.or_else(|| line_with(&format!("({relation}"))).unwrap_or(0) + 1;
        BrainError { message: format!("{}:{line}: {reason}", self.brain.name), help: None }
    }
}

fn templates() -> String {
    let template = |&(_, name, slots): &(Kind, &str, &[&str])| {
        format!("(deftemplate {name}{})\n", slots.iter().map(|slot| format!(" (slot {slot})")).collect::<String>())
    };
    Kind::ALL.iter().filter(|(.., slots)| !slots.is_empty()).map(template).collect()
}

impl Blueprint for RuleBook {
    fn reasoner(self: Arc<Self>, seed: u64) -> Box<dyn Reasoner> {
        Box::new(Rules { engine: Engine::new(self.program.clone(), seed), book: self, prints: 0 })
    }

    fn warnings(&self, given: &[&str]) -> Vec<BrainError> {
        let provided: Vec<_> = Kind::ALL.iter().map(|&(_, name, _)| name).chain(given.iter().copied()).collect();
        self.program.warnings(&provided).into_iter().map(Into::into).collect()
    }
}

struct Rules {
    book: Arc<RuleBook>,
    engine: Engine,
    prints: u32,
}

impl Reasoner for Rules {
    fn interest(&self) -> &Interest {
        &self.book.interest
    }

    fn decide(&mut self, facts: &Facts, knowledge: &Knowledge) -> Result<Decision, BrainError> {
        self.engine.reset(STEPS_PER_DECISION)?;
        for (kind, values) in facts.iter() {
            self.book.inputs[kind as usize].map_or(Ok(()), |relation| self.engine.assert(relation, values))?;
        }
        self.engine.run()?;
        let printed = self.engine.take_printed();
        if !printed.is_empty() && self.prints < MAX_PRINTS {
            self.prints += 1;
            tracing::info!("{}", printable(&format!("{}: {}", knowledge.member().name, printed.trim_end())));
        }
        self.conclude(knowledge)
    }

    fn explain(&self) -> Vec<String> {
        self.engine.fired().take(MAX_PER_DECISION).map(Into::into).collect()
    }
}

impl Rules {
    fn conclude(&self, knowledge: &Knowledge) -> Result<Decision, BrainError> {
        let (book, outputs, society) = (&self.book, &self.book.outputs, &knowledge.setting.society);
        let facts = |relation| conclusions(&self.engine, relation);
        let mut decision = Decision::default();
        if let Some(fields) = facts(outputs.goal).next() {
            decision.goal = Some(Goal::parse(fields, society).map_err(|reason| book.blame("goal", fields, &reason))?);
        }
        for fields in facts(outputs.tactic) {
            decision.tactics.add(fields).map_err(|reason| book.blame("tactic", fields, &reason))?;
        }
        for fields in facts(outputs.say) {
            decision.says.push(Utterance::parse(fields, society).map_err(|reason| book.blame("say", fields, &reason))?);
        }
        facts(outputs.remember).for_each(|fields| decision.remember(fields, None));
        for fields in facts(outputs.remember_for) {
            let seconds = fields.first().and_then(Value::as_number);
            let seconds =
                seconds.ok_or_else(|| book.blame("remember-for", fields, "remember-for starts with seconds"))?;
            decision.remember(&fields[1..], Some(seconds as f32));
        }
        decision.forgets.extend(facts(outputs.forget).map(<[Value]>::to_vec));
        decision.adopts = facts(outputs.adopt).find_map(|fields| society.agent_named(&plain(fields.first()?)));
        Ok(decision)
    }
}

fn conclusions(engine: &Engine, relation: Option<Relation>) -> impl Iterator<Item = &[Value]> {
    relation.into_iter().flat_map(|relation| engine.facts(relation)).take(MAX_PER_DECISION)
}

/// What a rule file concludes from some facts.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Thought {
    /// The name of the first goal that was asserted.
    pub goal: Option<String>,
    pub say: Vec<String>,
    pub printed: String,
    /// Facts and firings in order, if they were asked for.
    pub trace: Vec<String>,
}

/// Makes one decision from each list of facts. A fact is a name, or is written in CLIPS.
pub fn think_once(brain: &Brain, cases: &[Vec<String>], trace: bool) -> Result<Vec<Thought>, BrainError> {
    if brain.kind != KIND {
        return Err(BrainError { message: format!("{}: this brain is not CLIPS rules", brain.name), help: None });
    }
    let book = RuleBook::compile(brain)?;
    let think = |facts: &Vec<String>| {
        let mut engine = Engine::new(book.program.clone(), 1);
        engine.set_tracing(trace);
        engine.reset(STEPS_PER_PROGRAM)?;
        for fact in facts {
            engine.assert_text(&if fact.starts_with('(') { fact.clone() } else { format!("({fact})") })?;
        }
        engine.run()?;
        let goal = conclusions(&engine, book.outputs.goal).next().and_then(|fields| fields.first().map(plain));
        let words = |fields: &[Value]| fields.iter().map(plain).collect::<Vec<_>>().join(" ");
        let say = conclusions(&engine, book.outputs.say).map(words).collect();
        Ok(Thought { goal, say, printed: engine.take_printed(), trace: engine.take_trace() })
    };
    cases.iter().map(think).collect()
}
