//! Warnings about a rule file, for mistakes that would otherwise show only in play, or never.

use muss_clips::{Value, WrittenFact};
use muss_files::{Diagnostic, Span, suggest};

use super::book::{RuleBook, diagnostic};
use crate::{
    decision::{Goal, Tactics, Utterance},
    facts::FactKind,
};

/// A longer list would not be read.
const MAX_TYPOS: usize = 10;

/// The `given` facts count as provided, besides those that the mind derives.
pub(super) fn warnings(book: &RuleBook, given: &[&str]) -> Vec<Diagnostic> {
    let derived = || FactKind::ALL.iter().map(|kind| kind.name());
    let provided: Vec<_> = derived().chain(given.iter().copied()).collect();
    let mut warnings: Vec<_> = book.program.warnings(&provided).into_iter().map(diagnostic).collect();
    let typos = book.program.written_facts().iter().filter_map(|fact| {
        let reason = typo_in(fact)?;
        Some(Diagnostic::new(&book.file, Span::Line(fact.line as usize), reason))
    });
    warnings.extend(typos.take(MAX_TYPOS));
    // Only bodies with a sensor have readings, so that fact is not suggested.
    let usual = || derived().filter(|&name| name != FactKind::Reading.name());
    for fact in given {
        if book.program.relation(fact).is_none() && usual().all(|name| name != *fact) {
            let reason = format!("no rule mentions the fact \"{fact}\", so it changes nothing");
            warnings.push(Diagnostic::new(&book.file, Span::WholeFile, reason).help(suggest(fact, usual())));
        }
    }
    warnings
}

/// Describes a misspelt goal, tactic or report. Only near misses count, because a program may have goals of its own.
fn typo_in(fact: &WrittenFact) -> Option<String> {
    let is_name = |field: &&Value| match field {
        Value::Symbol(symbol) => symbol.chars().all(|c| c.is_alphabetic() || "-_".contains(c)),
        _ => false,
    };
    let words = &fact.constants[..fact.constants.iter().take_while(is_name).count()];
    let checked = match &*fact.relation {
        "goal" => Goal::check(words),
        "tactic" => Tactics::default().add(words),
        "say" => Utterance::check(words.get(..1)?),
        _ => return None,
    };
    checked.err().filter(|reason| reason.contains("did you mean"))
}
