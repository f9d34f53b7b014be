//! Runs a rule file on facts that a user gives, outside any match.

use muss_clips::{Engine, Value};
use muss_files::{Diagnostic, Span};
use muss_protocol::Brain;

use super::{
    KIND,
    book::{RuleBook, conclusions},
};
use crate::{decision::unquoted, error::BrainError};

/// Enough for a few seconds, because the file may be any CLIPS program and not only a brain.
const STEPS_PER_PROGRAM: u64 = 200_000_000;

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
    /// What stopped an AgentSpeak program, after it had printed the rest.
    pub fault: Option<BrainError>,
}

/// Makes one decision from each list of facts. A fact is a name, or is written in CLIPS.
pub fn think_once(brain: &Brain, cases: &[Vec<String>], trace: bool) -> Result<Vec<Thought>, BrainError> {
    if brain.kind != KIND {
        return Err(Diagnostic::new(&brain.name, Span::WholeFile, "this brain is not CLIPS rules").into());
    }
    let book = RuleBook::compile(brain)?;
    cases.iter().map(|facts| Ok(think(&book, facts, trace)?)).collect()
}

fn think(book: &RuleBook, facts: &[String], trace: bool) -> Result<Thought, muss_clips::Error> {
    let mut engine = Engine::new(book.program.clone(), 1);
    engine.set_tracing(trace);
    engine.reset(STEPS_PER_PROGRAM)?;
    for fact in facts {
        engine.assert_text(&if fact.starts_with('(') { fact.clone() } else { format!("({fact})") })?;
    }
    engine.run()?;
    let goal = conclusions(&engine, book.outputs.goal).next().and_then(|fields| fields.first().map(unquoted));
    let words = |fields: &[Value]| fields.iter().map(unquoted).collect::<Vec<_>>().join(" ");
    let say = conclusions(&engine, book.outputs.say).map(words).collect();
    Ok(Thought { goal, say, printed: engine.take_printed(), trace: engine.take_trace(), fault: None })
}
