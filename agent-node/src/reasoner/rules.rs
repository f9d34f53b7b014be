//! The CLIPS reasoner. A decision is: reset, assert the facts, run, and read the conclusions.

use std::{cell::Cell, sync::Arc};

use muss_clips::{Engine, Program, Relation, Source, Value};
use muss_files::{Format, printable, suggest, version_in_comment};
use muss_protocol::{AgentId, Brain};

use super::{
    BrainError, CompiledBrain, Reasoner,
    precedents::{Precedent, Precedents},
};
use crate::{
    decision::{Decision, Goal, MAX_PER_DECISION, Utterance, plain},
    facts::{Facts, Interest, Kind, WHETHER_ANY},
    knowledge::Knowledge,
};

pub(crate) const KIND: &str = "clips";
/// The newest set of facts, goals and tactics that this release knows.
const VERSION: u32 = 1;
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

pub(crate) fn load(brain: &Brain) -> Result<Arc<dyn CompiledBrain>, BrainError> {
    Ok(Arc::new(RuleBook::compile(brain)?))
}

pub(super) struct RuleBook {
    brain: Brain,
    program: Arc<Program>,
    /// By kind of fact.
    inputs: Vec<Option<Relation>>,
    interest: Interest,
    outputs: Outputs,
    /// `None` unless the rules are qualitative.
    precedents: Option<Precedents>,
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
        let format = Format { subject: "these rules have", newest: VERSION };
        format.check(version_in_comment(&brain.source, "rules")).map_err(|reason| BrainError {
            message: format!("{}:1: {reason}", brain.name),
            help: Some("use a newer muss".into()),
        })?;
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
            Some(if program.asks_only_whether_any(relation) { WHETHER_ANY } else { read.map(|slot| 1 << slot).sum() })
        });
        let [goal, tactic, say, remember, remember_for, forget, adopt] =
            ["goal", "tactic", "say", "remember", "remember-for", "forget", "adopt"].map(|name| program.relation(name));
        let outputs = Outputs { goal, tactic, say, remember, remember_for, forget, adopt };
        let precedents = program.is_cacheable().then(Precedents::default);
        Ok(Self { brain: brain.clone(), program: Arc::new(program), inputs, interest, outputs, precedents })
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

impl CompiledBrain for RuleBook {
    fn reasoner(self: Arc<Self>, seed: u64) -> Box<dyn Reasoner> {
        Box::new(Rules { book: self, seed, engine: None, outline: Vec::new(), precedent: None, prints: 0 })
    }

    fn warnings(&self, given: &[&str]) -> Vec<BrainError> {
        let own = || Kind::ALL.iter().map(|&(_, name, _)| name);
        let provided: Vec<_> = own().chain(given.iter().copied()).collect();
        let is_unknown = |fact: &&&str| self.program.relation(fact).is_none() && own().all(|name| name != **fact);
        let unknown = given.iter().filter(is_unknown).map(|fact| BrainError {
            message: format!("{}: no rule mentions the fact \"{fact}\", so it changes nothing", self.brain.name),
            help: Some(suggest(fact, own())),
        });
        let of_clips = self.program.warnings(&provided).into_iter().map(Into::into);
        of_clips.chain(super::misspelt::warnings(&self.brain)).chain(unknown).collect()
    }
}

struct Rules {
    book: Arc<RuleBook>,
    seed: u64,
    /// Made when it is needed, and not kept while precedents serve.
    engine: Option<Box<Engine>>,
    outline: Vec<u64>,
    /// What the last decision followed or set.
    precedent: Option<Arc<Precedent>>,
    prints: u32,
}

impl Reasoner for Rules {
    fn interest(&self) -> &Interest {
        &self.book.interest
    }

    fn decides_alike(&mut self, facts: &Facts) -> bool {
        let Self { book, outline, precedent: Some(last), .. } = self else { return false };
        book.program.cache_key(book.relate(facts), outline).is_some() && *outline == last.outline
    }

    fn decide(&mut self, facts: &Facts, knowledge: &Knowledge) -> Result<Decision, BrainError> {
        let Self { book, outline, .. } = self;
        let facts = book.relate(facts);
        let precedents = book.precedents.as_ref().filter(|_| book.program.cache_key(facts.clone(), outline).is_some());
        self.precedent = precedents.and_then(|precedents| precedents.find(outline));
        if let Some(precedent) = &self.precedent {
            return Ok(precedent.decision.clone());
        }
        let engine = self.engine.get_or_insert_with(|| Box::new(Engine::new(book.program.clone(), self.seed)));
        run(engine, facts)?;
        let printed = engine.take_printed();
        if !printed.is_empty() && self.prints < MAX_PRINTS {
            self.prints += 1;
            tracing::info!("{}", printable(&format!("{}: {}", knowledge.member().name, printed.trim_end())));
        }
        let names_anyone = Cell::new(false);
        let decision = book.conclude(engine, &|name| {
            names_anyone.set(true);
            knowledge.setting.society.agent_named(name)
        })?;
        // A name may stand for another agent in the next match, and a run near its limit may pass it with other values.
        if let Some(precedents) =
            precedents.filter(|_| !names_anyone.get() && engine.steps_left() > STEPS_PER_DECISION / 2)
        {
            self.precedent = precedents.set(Precedent {
                outline: outline.clone(),
                decision: decision.clone(),
                fired: fired(engine),
            });
            self.engine.take_if(|_| self.precedent.is_some());
        }
        Ok(decision)
    }

    fn decide_uncached(&self, facts: &Facts, knowledge: &Knowledge) -> Option<Result<Decision, BrainError>> {
        let book = &self.book;
        book.precedents.as_ref()?;
        let mut engine = Engine::new(book.program.clone(), self.seed);
        let find = |name: &str| knowledge.setting.society.agent_named(name);
        Some(run(&mut engine, book.relate(facts)).and_then(|()| book.conclude(&engine, &find)))
    }

    fn explain(&self) -> Vec<String> {
        let of_precedent = self.precedent.as_ref().map(|precedent| precedent.fired.clone());
        of_precedent.or_else(|| self.engine.as_deref().map(fired)).unwrap_or_default()
    }
}

fn run<'a>(engine: &mut Engine, facts: impl Iterator<Item = (Relation, &'a [Value])>) -> Result<(), BrainError> {
    engine.reset(STEPS_PER_DECISION)?;
    for (relation, values) in facts {
        engine.assert(relation, values)?;
    }
    Ok(engine.run()?)
}

fn fired(engine: &Engine) -> Vec<String> {
    engine.fired().take(MAX_PER_DECISION).map(Into::into).collect()
}

impl RuleBook {
    fn relate<'a>(&self, facts: &'a Facts) -> impl Iterator<Item = (Relation, &'a [Value])> + Clone {
        facts.iter().filter_map(|(kind, values)| Some((self.inputs[kind as usize]?, values)))
    }

    fn conclude(&self, engine: &Engine, find: &dyn Fn(&str) -> Option<AgentId>) -> Result<Decision, BrainError> {
        let outputs = &self.outputs;
        let facts = |relation| conclusions(engine, relation);
        let mut decision = Decision::default();
        if let Some(fields) = facts(outputs.goal).next() {
            decision.goal = Some(Goal::read(fields, find).map_err(|reason| self.blame("goal", fields, &reason))?);
        }
        for fields in facts(outputs.tactic) {
            decision.tactics.add(fields).map_err(|reason| self.blame("tactic", fields, &reason))?;
        }
        for fields in facts(outputs.say) {
            decision.says.push(Utterance::read(fields, find).map_err(|reason| self.blame("say", fields, &reason))?);
        }
        facts(outputs.remember).for_each(|fields| decision.remember(fields, None));
        for fields in facts(outputs.remember_for) {
            let seconds = fields.first().and_then(Value::as_number);
            let seconds =
                seconds.ok_or_else(|| self.blame("remember-for", fields, "remember-for starts with seconds"))?;
            decision.remember(&fields[1..], Some(seconds as f32));
        }
        decision.forgets.extend(facts(outputs.forget).map(<[Value]>::to_vec));
        decision.adopts = facts(outputs.adopt).find_map(|fields| find(&plain(fields.first()?)));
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
