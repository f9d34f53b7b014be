//! Goals, tactics and news that rules misspell, which would otherwise show only when such a rule fires.

use muss_clips::Value;
use muss_protocol::Brain;

use super::BrainError;
use crate::decision::{Goal, Tactics, Utterance};

/// Nobody reads further.
const MAX_WARNINGS: usize = 10;

/// Only near misses count, because a CLIPS program may have goals of its own.
pub(super) fn warnings(brain: &Brain) -> impl Iterator<Item = BrainError> {
    let facts = brain.source.lines().zip(1..).flat_map(|(line, number)| {
        let code = line.split([';', '"']).next().unwrap_or_default();
        code.split('(').skip(1).map(move |fact| (fact.split(')').next().unwrap_or_default(), number))
    });
    let warning = |(fact, line): (&str, usize)| {
        let reason = objection(fact).filter(|reason| reason.contains("did you mean"))?;
        Some(BrainError { message: format!("{}:{line}: {reason}", brain.name), help: None })
    };
    facts.filter_map(warning).take(MAX_WARNINGS)
}

fn objection(fact: &str) -> Option<String> {
    let (relation, fields) = fact.split_once(' ')?;
    let is_constant = |word: &&str| word.chars().all(|c| c.is_alphabetic() || "-_".contains(c));
    let words = || fields.split_whitespace().take_while(is_constant).map(Value::symbol).collect::<Vec<_>>();
    match relation {
        "goal" => Goal::check(&words()).err(),
        "tactic" => Tactics::default().add(&words()).err(),
        "say" => Utterance::check(words().get(..1)?).err(),
        _ => None,
    }
}
