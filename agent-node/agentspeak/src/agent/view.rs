//! What an agent believes and intends, as text for an inspector.

use super::{
    Agent,
    intention::{Intention, State, Until},
};

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct IntentionView {
    pub number: u64,
    /// `running`, `waiting`, `acting` or `suspended`.
    pub state: &'static str,
    /// For each plan, the one that runs first: its event, where it is, and its step there.
    pub stack: Vec<String>,
    /// How many more plans are below those.
    pub left_out: usize,
}

impl Intention {
    pub(super) fn state_name(&self) -> &'static str {
        match &self.state {
            _ if self.is_suspended => "suspended",
            State::Waiting(wait) if matches!(wait.until, Until::ActionEnds(_)) => "acting",
            State::Waiting(_) => "waiting",
            State::Ready | State::Posted => "running",
        }
    }
}

impl Agent {
    /// The first few of each name, with their annotations, in the order of the alphabet. Rules are left out.
    pub fn beliefs(&self, of_each_name: usize) -> Vec<String> {
        let mut groups: Vec<_> = self.beliefs.groups().collect();
        groups.sort_by_key(|(key, _)| (&*key.functor, key.arity, key.is_negated));
        let mut shown = Vec::new();
        for (key, group) in groups {
            let first = group.beliefs.values().take(of_each_name).filter(|belief| !belief.is_rule());
            shown.extend(first.map(|belief| belief.closed.term.brief()));
            if group.beliefs.len() > of_each_name {
                shown.push(format!(
                    "… and {} more of {}/{}",
                    group.beliefs.len() - of_each_name,
                    key.functor,
                    key.arity
                ));
            }
        }
        shown
    }

    /// The events that wait for their turn.
    pub fn events(&self) -> impl Iterator<Item = String> {
        self.events.iter().chain(&self.suspended_events).map(|event| event.call.with_annotations())
    }

    /// For each of the last few plans that were chosen, its latest event and its place.
    pub fn handled_events(&self) -> impl Iterator<Item = String> {
        self.handled.iter().map(|(call, line)| format!("{} at {}", call.with_annotations(), self.place(*line)))
    }

    pub fn intentions(&self, depth: usize) -> impl Iterator<Item = IntentionView> {
        self.intentions.iter().map(move |(&number, intention)| {
            let frames = intention.frames.iter().rev().take(depth);
            let stack = frames.map(|frame| {
                let step = frame.instruction().map_or_else(|| "done".into(), |instruction| instruction.source.brief());
                format!("{} at {}: {step}", frame.call.brief(), self.place(frame.line()))
            });
            let left_out = intention.frames.len().saturating_sub(depth);
            IntentionView { number, state: intention.state_name(), stack: stack.collect(), left_out }
        })
    }

    /// A line of the first file has only its number.
    pub(super) fn place(&self, line: u32) -> String {
        match self.program.0.place(line) {
            (file, line) if Some(file) == self.program.files().next() => format!("line {line}"),
            (file, line) => format!("{file}:{line}"),
        }
    }
}
