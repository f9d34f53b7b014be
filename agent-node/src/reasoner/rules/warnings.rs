//! Warnings about a rule file, for mistakes that would otherwise show only in play, or never.

use std::collections::BTreeSet;

use muss_clips::{Value, WrittenFact, WrittenSlot};
use muss_files::{Diagnostic, Span, suggest};

use super::book::{RuleBook, VERSION_HELP, diagnostic};
use crate::{
    decision::{Conclusion, Decision, Goal, Tactics, Utterance, unquoted},
    facts::FactKind,
    reasoner::{MAX_SLIPS, is_near_miss},
};

/// The conclusions whose words can be checked.
const CONCLUSIONS: [&str; 3] = ["goal", "tactic", "say"];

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
    if let Some(fact) = book.program.written_facts().iter().find(|fact| is_newer_conclusion(fact, book)) {
        let reason = format!("\"{}\" is only a fact of this file's own, and does nothing", fact.relation);
        warnings.push(Diagnostic::new(&book.file, Span::Line(fact.line as usize), reason).help(VERSION_HELP));
    }
    let in_fact = |fact: &WrittenFact| Some((fact.line, typo_in(fact).or_else(|| misspelt_conclusion(fact, book))?));
    let in_facts = book.program.written_facts().iter().filter_map(in_fact);
    let in_slots = book.program.written_slots().iter().filter_map(|slot| Some((slot.line, unknown_kind(slot, book)?)));
    let typos: BTreeSet<_> = in_facts.take(MAX_SLIPS).chain(in_slots.take(MAX_SLIPS)).collect();
    let warning = |(line, reason)| Diagnostic::new(&book.file, Span::Line(line as usize), reason);
    warnings.extend(typos.into_iter().take(MAX_SLIPS).map(warning));
    for fact in given {
        if book.program.relation(fact).is_none() && derived().all(|name| name != *fact) {
            let reason = format!("no rule mentions the fact \"{fact}\", so it changes nothing");
            warnings.push(Diagnostic::new(&book.file, Span::WholeFile, reason).help(suggest(fact, derived())));
        }
    }
    warnings
}

/// Whether a fact looks like a conclusion that this version of the format does not have.
fn is_newer_conclusion(fact: &WrittenFact, book: &RuleBook) -> bool {
    let version = book.interest.version;
    let first = fact.constants.first().and_then(Value::as_text).unwrap_or_default();
    let looks_like_one = |conclusion: Conclusion| match conclusion {
        Conclusion::Draw => ["circle", "line", "text"].contains(&first),
        Conclusion::Act => book.program.relation("act").is_some_and(|act| !book.program.is_matched(act)),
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
    check_conclusion(&fact.relation, words)?.err().filter(|reason| is_near_miss(reason))
}

/// `None` if the fact is no conclusion, or has no words.
fn check_conclusion(relation: &str, words: &[Value]) -> Option<Result<(), String>> {
    let first = words.get(..1)?;
    match relation {
        "goal" => Some(Goal::check(words)),
        "tactic" => Some(Tactics::default().add(words)),
        // It starts a message, though it is two letters from "help".
        "say" if first[0].as_text() == Some("tell") => None,
        "say" => Some(Utterance::check(first)),
        _ => None,
    }
}

/// Describes a fact such as `(gaol flee)`: no rule matches it, and but for its name it would be a conclusion.
fn misspelt_conclusion(fact: &WrittenFact, book: &RuleBook) -> Option<String> {
    let name = &*fact.relation;
    if CONCLUSIONS.contains(&name) || book.program.is_matched(book.program.relation(name)?) {
        return None;
    }
    let fitting =
        CONCLUSIONS.into_iter().filter(|relation| check_conclusion(relation, &fact.constants) == Some(Ok(())));
    let advice = suggest(name, fitting);
    is_near_miss(&advice).then(|| format!("nothing reads the fact \"{name}\"; {advice}"))
}

/// Describes a pattern such as `(item (kind helth))`, unless the rules assert such facts themselves.
fn unknown_kind(written: &WrittenSlot, book: &RuleBook) -> Option<String> {
    let fact = FactKind::ALL.iter().find(|fact| fact.name() == &*written.relation && &*written.slot == "kind")?;
    if book.program.is_asserted(book.program.relation(fact.name())?) {
        return None;
    }
    fact.check_kind(&unquoted(&written.value)).err()
}
