//! A compiled rule file: which facts go into it, and how its conclusions become a decision.

use std::sync::Arc;

use muss_clips::{Engine, Program, Relation, Source, Value, WrittenFact};
use muss_files::{Diagnostic, Format, Span, version_in_comment};
use muss_protocol::{AgentId, Brain};

use super::cache::DecisionCache;
use crate::{
    decision::{Decision, Goal, MAX_PER_DECISION, Utterance, unquoted},
    facts::{EXISTENCE_ONLY, FactKind, Facts, Interest},
};

/// The version stands for a set of facts, goals and tactics.
const FORMAT: Format = Format { subject: "these rules have", newest: 1 };

pub(super) struct RuleBook {
    pub file: String,
    pub program: Arc<Program>,
    /// The relation for each kind of fact, or `None` if the rules do not use it.
    inputs: Vec<Option<Relation>>,
    pub interest: Interest,
    pub outputs: Outputs,
    /// `None` unless the rules are cacheable.
    pub cache: Option<DecisionCache>,
}

/// The relations that a decision is read from. Each is `None` if the rules do not mention it.
pub(super) struct Outputs {
    pub goal: Option<Relation>,
    tactic: Option<Relation>,
    pub say: Option<Relation>,
    remember: Option<Relation>,
    remember_for: Option<Relation>,
    forget: Option<Relation>,
    adopt: Option<Relation>,
}

impl RuleBook {
    pub(super) fn compile(brain: &Brain) -> Result<Self, Diagnostic> {
        let version = version_in_comment(&brain.source, "rules");
        FORMAT.check(version).map_err(|too_new| too_new.at(&brain.name, Span::Line(1)))?;
        let prelude = Source { name: "muss's templates", text: &templates() };
        let source = Source { name: &brain.name, text: &brain.source };
        let program = Program::compile(source, Some(prelude)).map_err(diagnostic)?;
        // A file that defines its own template under one of our names does not get our facts of that name.
        let input = |kind: &FactKind| {
            let relation = program.relation(kind.name())?;
            (kind.slots().is_empty() || program.is_from_prelude(relation)).then_some(relation)
        };
        let inputs: Vec<_> = FactKind::ALL.iter().map(input).collect();
        let interest = std::array::from_fn(|index| Some(slots_read(&program, inputs[index]?, FactKind::ALL[index])));
        let outputs = Outputs {
            goal: program.relation("goal"),
            tactic: program.relation("tactic"),
            say: program.relation("say"),
            remember: program.relation("remember"),
            remember_for: program.relation("remember-for"),
            forget: program.relation("forget"),
            adopt: program.relation("adopt"),
        };
        let cache = program.is_cacheable().then(DecisionCache::default);
        Ok(Self { file: brain.name.clone(), program: Arc::new(program), inputs, interest, outputs, cache })
    }

    /// The facts that the rules use, each with its relation.
    pub(super) fn inputs<'a>(&self, facts: &'a Facts) -> impl Iterator<Item = (Relation, &'a [Value])> + Clone {
        facts.iter().filter_map(|(kind, values)| Some((self.inputs[kind as usize]?, values)))
    }

    /// Reads the decision from an engine that has run. `find` looks up the name of an agent.
    pub(super) fn read_decision(
        &self,
        engine: &Engine,
        find: &dyn Fn(&str) -> Option<AgentId>,
    ) -> Result<Decision, Diagnostic> {
        let outputs = &self.outputs;
        let facts = |relation| conclusions(engine, relation);
        let mut decision = Decision::default();
        if let Some(fields) = facts(outputs.goal).next() {
            decision.goal = Some(Goal::read(fields, find).map_err(|reason| self.error("goal", fields, &reason))?);
        }
        for fields in facts(outputs.tactic) {
            decision.tactics.add(fields).map_err(|reason| self.error("tactic", fields, &reason))?;
        }
        for fields in facts(outputs.say) {
            decision.says.push(Utterance::read(fields, find).map_err(|reason| self.error("say", fields, &reason))?);
        }
        for fields in facts(outputs.remember) {
            decision.remember(fields, None);
        }
        for fields in facts(outputs.remember_for) {
            let Some(seconds) = fields.first().and_then(Value::as_number) else {
                return Err(self.error("remember-for", fields, "remember-for starts with seconds"));
            };
            decision.remember(&fields[1..], Some(seconds as f32));
        }
        decision.forgets.extend(facts(outputs.forget).map(<[Value]>::to_vec));
        decision.adopts = facts(outputs.adopt).find_map(|fields| find(&unquoted(fields.first()?)));
        Ok(decision)
    }

    /// The error for a conclusion that makes no sense. The engine does not record which rule asserted a fact, so this
    /// takes the first written fact that starts with one of its fields, or else the first of its relation.
    fn error(&self, relation: &str, fields: &[Value], reason: &str) -> Diagnostic {
        let written = || self.program.written_facts().iter().filter(|fact| &*fact.relation == relation);
        let starting_with = |field| written().find(|fact: &&WrittenFact| fact.constants.first() == Some(field));
        let fact = fields.iter().rev().find_map(starting_with).or_else(|| written().next());
        Diagnostic::new(&self.file, Span::Line(fact.map_or(1, |fact| fact.line as usize)), reason)
    }
}

/// The facts of one output relation, oldest first.
pub(super) fn conclusions(engine: &Engine, relation: Option<Relation>) -> impl Iterator<Item = &[Value]> {
    relation.into_iter().flat_map(|relation| engine.facts(relation)).take(MAX_PER_DECISION)
}

pub(super) fn diagnostic(error: muss_clips::Error) -> Diagnostic {
    let mut diagnostic = Diagnostic::new(error.file, Span::Line(error.line as usize), error.message);
    diagnostic.help = error.help;
    diagnostic
}

/// The entry of an [`Interest`] for one kind of fact.
fn slots_read(program: &Program, relation: Relation, kind: FactKind) -> u32 {
    if program.asks_only_whether_any(relation) {
        return EXISTENCE_ONLY;
    }
    (0..kind.slots().len()).filter(|&slot| program.reads_slot(relation, slot)).map(|slot| 1 << slot).sum()
}

/// The `deftemplate`s that every rule file is compiled with.
fn templates() -> String {
    let template = |kind: FactKind| {
        let slots: String = kind.slots().iter().map(|slot| format!(" (slot {slot})")).collect();
        format!("(deftemplate {}{slots})\n", kind.name())
    };
    FactKind::templates().map(template).collect()
}
