//! Holds messages back, so that each conversation can be shown in one piece.

use std::collections::BTreeMap;

use crate::{RadioMessage, conversation::Conversations};

/// When this many wait, they are shown, and the grouping starts again.
const MAX_GROUPED: usize = 100_000;

pub(super) struct Group {
    /// `None` for the messages that are in no conversation.
    conversation: Option<String>,
    pub messages: Vec<RadioMessage>,
}

impl Group {
    pub(super) fn heading(&self) -> String {
        let name =
            self.conversation.as_ref().map_or("in no conversation".into(), |name| format!("conversation {name}"));
        let count = self.messages.len();
        format!("{name}: {count} {}", if count == 1 { "message" } else { "messages" })
    }
}

#[derive(Default)]
pub(super) struct Grouping {
    conversations: Conversations,
    groups: Vec<Group>,
    index_by_name: BTreeMap<Option<String>, usize>,
    held: usize,
}

impl Grouping {
    pub(super) fn add(&mut self, heard: &RadioMessage) {
        let name = self.conversations.name_of(heard);
        let index = *self.index_by_name.entry(name.clone()).or_insert(self.groups.len());
        if index == self.groups.len() {
            self.groups.push(Group { conversation: name, messages: Vec::new() });
        }
        self.groups[index].messages.push(heard.clone());
        self.held += 1;
    }

    pub(super) fn is_full(&self) -> bool {
        self.held >= MAX_GROUPED
    }

    /// The conversations in the order in which they began, and then the other messages.
    pub(super) fn take(&mut self) -> Vec<Group> {
        self.held = 0;
        self.index_by_name.clear();
        self.groups.sort_by_key(|group| group.conversation.is_none());
        std::mem::take(&mut self.groups)
    }
}
