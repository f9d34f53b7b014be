//! Tells which conversation each message is part of.

use std::collections::BTreeMap;

use crate::RadioMessage;

/// With more labels than this, the earlier ones are forgotten.
const MAX_LABELS: usize = 10_000;

/// It must be given the messages in order.
#[derive(Default)]
pub(crate) struct Conversations {
    /// The conversation in which each `:reply-with` was last used.
    by_label: BTreeMap<String, String>,
}

impl Conversations {
    /// Its `:conversation-id`, or else the conversation of the message that it answers, or else its `:reply-with`.
    pub(crate) fn name_of(&mut self, heard: &RadioMessage) -> Option<String> {
        let given = |keyword| Some(heard.parameter(keyword)).filter(|value| !value.is_empty());
        let answered = || given("in-reply-to").map(|label| self.by_label.get(&label).cloned().unwrap_or(label));
        let label = given("reply-with");
        let name = given("conversation-id").or_else(answered).or_else(|| label.clone())?;
        if let Some(label) = label {
            if self.by_label.len() == MAX_LABELS {
                self.by_label.clear();
            }
            self.by_label.insert(label, name.clone());
        }
        Some(name)
    }
}
