//! Slips in what a brain answers: its goals, tactics and news, and the keys of its table.

use std::collections::BTreeSet;

use muss_clips::Value as Word;
use muss_files::suggest;

use super::{
    Slip, each_entry,
    flow::{Flow, Origin, Value, Values},
    graph::{Key, Node},
};
use crate::{
    decision::{Goal, STICKS, Tactics, Utterance},
    reasoner::{MAX_SLIPS, is_near_miss, lua::answer::KEYS, phrase},
};

/// A shorter word is near too many others for that to be evidence of a slip.
const SHORTEST_NEAR_MISS: usize = 5;

pub(super) fn slips(flow: &Flow, answers: &Values) -> Vec<Slip> {
    let mut checker = Checker { flow, other_uses: other_uses(flow), slips: Vec::new() };
    let field = |key| flow.read(answers, Key::Name(key));
    checker.keys(answers, KEYS, "an answer has");
    checker.keys(&field("sticks"), &STICKS, "sticks have");
    let goals = answers | &field("goal");
    checker.texts(&goals, |words, is_whole| if is_whole { Goal::check(words) } else { check_goal_name(words) });
    checker.texts(&flow.read(&goals, Key::Position(1)), |words, _| check_goal_name(words));
    let tactics = field("tactics");
    checker.texts(&(&tactics | &each_entry(flow, &tactics)), |words, _| Tactics::default().add(words));
    let news = each_entry(flow, &field("say"));
    checker.texts(&news, |words, is_whole| if is_whole { Utterance::check(words) } else { Ok(()) });
    checker.slips
}

/// Checks the first word alone, as if a name or a place came after it.
fn check_goal_name(words: &[Word]) -> Result<(), String> {
    Goal::check(&[words[0].clone(), Word::Integer(0), Word::Integer(0), Word::Integer(0)])
}

/// The literals that are also compared, joined or given to the library. They may be a brain's own names for its states.
fn other_uses(flow: &Flow) -> BTreeSet<Origin> {
    let is_unknown = |function| flow.values(function).iter().any(|value| value.origin == Origin::Unknown);
    let operands = |node: &Node| match node {
        Node::Opaque(operands) => operands.clone(),
        &Node::Comparison(left, right) => vec![left, right],
        Node::Call { function, arguments } if is_unknown(*function) => arguments.clone(),
        _ => Vec::new(),
    };
    let operands: BTreeSet<_> = flow.graph.nodes.iter().flat_map(operands).collect();
    operands.into_iter().flat_map(|operand| flow.values(operand)).map(|value| value.origin).collect()
}

struct Checker<'a> {
    flow: &'a Flow<'a>,
    other_uses: BTreeSet<Origin>,
    slips: Vec<Slip>,
}

impl Checker<'_> {
    /// `check` gets one or more words, and whether they are the whole text.
    fn texts(&mut self, values: &Values, check: impl Fn(&[Word], bool) -> Result<(), String>) {
        for value in values {
            let Some(&Node::Text { text, is_whole, line }) = self.flow.literal(value) else { continue };
            // What is computed may finish the last word.
            let text = if is_whole { text } else { text.trim_end_matches(|c: char| !c.is_whitespace()) };
            let words = phrase::words(text);
            if !words.is_empty()
                && self.slips.len() < MAX_SLIPS
                && let Err(reason) = check(&words, is_whole)
            {
                self.warn(value, text, Slip { line, reason });
            }
        }
    }

    fn keys(&mut self, tables: &Values, known: &[&str], subject: &str) {
        let flow = self.flow;
        for table in tables.iter().filter(|table| matches!(flow.literal(table), Some(Node::Table))) {
            // A table that has a first entry is a goal, and its names are not read.
            if flow.entries(table.origin).any(|(key, ..)| !matches!(key, Key::Name(_))) {
                continue;
            }
            for (key, _, line) in flow.entries(table.origin) {
                if let Key::Name(name) = key
                    && !known.contains(&name)
                    && self.slips.len() < MAX_SLIPS
                {
                    let reason = format!("{subject} no key \"{name}\"; {}", suggest(name, known.iter().copied()));
                    self.warn(table, name, Slip { line, reason });
                }
            }
        }
    }

    /// A value that may never be answered gets a warning only for a near miss.
    fn warn(&mut self, value: &Value, text: &str, slip: Slip) {
        let is_answered = value.is_certain && !self.other_uses.contains(&value.origin);
        if is_answered || (text.len() >= SHORTEST_NEAR_MISS && is_near_miss(&slip.reason)) {
            self.slips.push(slip);
        }
    }
}
