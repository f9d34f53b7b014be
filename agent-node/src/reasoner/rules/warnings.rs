//! Warnings about a rule file, for mistakes that would otherwise show only in play, or never.

use muss_clips::{Value, WrittenFact};
use muss_files::{Diagnostic, Span, suggest};

use super::book::{RuleBook, VERSION_HELP, diagnostic};
use crate::{
    decision::{Conclusion, Decision, Goal, Tactics, Utterance},
    facts::FactKind,
};

/// A longer list would not be read.
const MAX_TYPOS: usize = 10;

/// The `given` facts count as provided, besides those that the mind derives.
pub(super) fn warnings(book: &RuleBook, given: &[&str]) -> Vec<Diagnostic> {
    let version = book.interest.version;
    let derived = || FactKind::ALL.iter().filter(move |kind| kind.spec().since <= version).map(|kind| kind.name());
    let provided: Vec<_> = derived().chain(given.iter().copied()).collect();
    let mut warnings: Vec<_> = book.program.warnings(&provided).into_iter().map(diagnostic).collect();
    for kind in FactKind::ALL.iter().filter(|kind| kind.spec().since > version) {
        let awaited = format!("provides the fact \"{}\"", kind.name());
        for warning in warnings.iter_mut().filter(|warning| warning.reason.ends_with(&awaited)) {
            warning.help = Some(VERSION_HELP.into());
        }
    }
    if let Some(fact) = book.program.written_facts().iter().find(|fact| is_newer_conclusion(fact, version)) {
        let reason = format!("\"{}\" is only a fact of this file's own, and does nothing", fact.relation);
        warnings.push(Diagnostic::new(&book.file, Span::Line(fact.line as usize), reason).help(VERSION_HELP));
    }
    let typos = book.program.written_facts().iter().filter_map(|fact| {
        let reason = typo_in(fact)?;
        Some(Diagnostic::new(&book.file, Span::Line(fact.line as usize), reason))
    });
    warnings.extend(typos.take(MAX_TYPOS));
    for fact in given {
        if book.program.relation(fact).is_none() && derived().all(|name| name != *fact) {
            let reason = format!("no rule mentions the fact \"{fact}\", so it changes nothing");
            warnings.push(Diagnostic::new(&book.file, Span::WholeFile, reason).help(suggest(fact, derived())));
        }
    }
    warnings
}

/// Whether a fact looks like a conclusion that this version of the format does not have.
fn is_newer_conclusion(fact: &WrittenFact, version: u32) -> bool {
    let first = fact.constants.first().and_then(Value::as_text).unwrap_or_default();
    let looks_like_one = |conclusion: Conclusion| match conclusion {
        Conclusion::Draw => ["circle", "line", "text"].contains(&first),
        _ => conclusion.add_to(&mut Decision::default(), &fact.constants, |_| None).is_ok(),
    };
    Conclusion::ALL
        .iter()
        .any(|&(conclusion, name, since)| since > version && name == &*fact.relation && looks_like_one(conclusion))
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
