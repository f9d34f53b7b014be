//! Facts: what an agent knows, in the terms that brains decide by.

mod cover;
mod kind;
mod writer;

use std::{fmt::Write, sync::Arc};

pub(crate) use cover::cover_from;
pub(crate) use kind::{ALL_SLOTS, EXISTENCE_ONLY, FactKind, Interest, NO_INTEREST};
use muss_clips::Value;
use muss_protocol::{AgentId, Society, radio::Datagram};

use crate::{knowledge::Knowledge, prefetch::prefetch};

pub(crate) const LOW_HEALTH: f32 = 30.0;
pub(crate) const LOW_AMMO: u32 = 10;
/// For this long after it was last known of, an enemy still counts as a danger and a friend as near.
pub(crate) const RECENT_SECONDS: f32 = 4.0;

/// The agents' names as symbols. They are made once for a match, because facts are made often.
pub(crate) struct Names(Vec<Value>);

impl Names {
    pub(crate) fn new(society: &Society) -> Self {
        Self(society.members().iter().map(|member| Value::symbol(&member.name)).collect())
    }

    fn of(&self, agent: Option<AgentId>) -> Value {
        agent.map_or_else(|| Value::symbol("nil"), |agent| self.0[agent.index()].clone())
    }
}

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Facts {
    /// Each fact's kind, and the index in `values` at which its values end.
    facts: Vec<(FactKind, usize)>,
    values: Vec<Value>,
}

impl Facts {
    pub(crate) fn iter(&self) -> impl Iterator<Item = (FactKind, &[Value])> + Clone {
        let starts = std::iter::once(0).chain(self.facts.iter().map(|&(_, end)| end));
        self.facts.iter().zip(starts).map(|(&(kind, end), start)| (kind, &self.values[start..end]))
    }

    /// The values of each fact of this kind.
    pub(crate) fn of_kind(&self, kind: FactKind) -> impl Iterator<Item = &[Value]> {
        self.iter().filter(move |&(known, _)| known == kind).map(|(_, values)| values)
    }

    pub(crate) fn has(&self, kind: FactKind) -> bool {
        self.facts.iter().any(|&(known, _)| known == kind)
    }

    pub(crate) fn prefetch(&self) {
        prefetch(&self.facts[..]);
        prefetch(&self.values[..]);
    }

    /// The messages that the `message` facts were made from, oldest first.
    pub(crate) fn messages<'a>(&self, knowledge: &'a Knowledge) -> Vec<&'a Arc<Datagram>> {
        let count = self.of_kind(FactKind::Message).count();
        let mut messages: Vec<_> = knowledge.memory.messages.iter().take(count).map(|known| &known.value).collect();
        messages.reverse();
        messages
    }

    /// The facts as CLIPS writes them, with only the slots that the brain reads.
    pub(crate) fn describe(&self, interest: &Interest) -> Vec<String> {
        self.iter().map(|(kind, values)| describe(kind, values, interest[kind as usize].unwrap_or(0))).collect()
    }
}

fn describe(kind: FactKind, values: &[Value], slots_read: u32) -> String {
    let mut text = format!("({}", kind.name());
    for (index, value) in values.iter().enumerate() {
        match kind.slots().get(index) {
            None => _ = write!(text, " {value}"),
            Some(slot) if slots_read & 1 << index != 0 => _ = write!(text, " ({slot} {value})"),
            Some(_) => {}
        }
    }
    text + ")"
}
