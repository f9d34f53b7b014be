//! Which messages are shown.

use std::collections::BTreeSet;

use muss_files::suggest;
use muss_laboratory::{Error, Notice, Observer};
use muss_protocol::Society;

use crate::RadioMessage;

/// The most labels that one conversation may have.
const MAX_LABELS: usize = 10_000;

/// A message must pass every field. A list is passed by any of its entries, and an empty field by every message.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Filter {
    pub associations: Vec<String>,
    pub senders: Vec<String>,
    /// The agents that a message must reach.
    pub receivers: Vec<String>,
    pub performatives: Vec<String>,
    /// A `:conversation-id` or a `:reply-with` label. Messages with it pass, and so do their replies and theirs.
    pub conversation: Option<String>,
    /// In seconds, as is `until`.
    pub since: Option<f64>,
    pub until: Option<f64>,
}

impl Filter {
    /// A guest may have any name, so a sender who is not on the roster gets only a warning.
    pub(super) fn check(&self, society: &Society, observer: &dyn Observer) -> Result<(), Error> {
        if let Some(name) = self.associations.iter().find(|name| society.association_named(name).is_none()) {
            let known = society.associations().iter().map(|association| association.name.as_str());
            let error = Error::bad_input(format!("--association: there is no association \"{name}\""));
            return Err(error.help(suggest(name, known)));
        }
        for name in self.senders.iter().chain(&self.receivers).filter(|name| society.agent_named(name).is_none()) {
            let advice = suggest(name, society.members().iter().map(|member| member.name.as_str()));
            let warning = format!("there is no agent \"{name}\", so it can only be a guest; {advice}");
            observer.notice(Notice::warning(warning));
        }
        Ok(())
    }
}

/// Applies a filter to messages in order, which lets it follow a conversation.
pub(super) struct Matcher<'a> {
    filter: &'a Filter,
    /// The labels that replies have added to the conversation.
    labels: BTreeSet<String>,
    /// Whether the conversation has turned out to be a `:conversation-id`.
    is_id: bool,
}

impl<'a> Matcher<'a> {
    pub(super) fn new(filter: &'a Filter) -> Self {
        Self { filter, labels: BTreeSet::new(), is_id: false }
    }

    pub(super) fn admits(&mut self, heard: &RadioMessage) -> bool {
        let allows = |names: &[String], fits: &dyn Fn(&String) -> bool| names.is_empty() || names.iter().any(fits);
        self.is_in_conversation(heard)
            && allows(&self.filter.associations, &|name| *name == heard.association)
            && allows(&self.filter.senders, &|name| *name == heard.parameter("sender"))
            && allows(&self.filter.receivers, &|name| reaches(heard, name))
            && allows(&self.filter.performatives, &|word| has_performative(heard, word))
            && self.filter.since.is_none_or(|since| heard.seconds >= since)
            && self.filter.until.is_none_or(|until| heard.seconds <= until)
    }

    fn is_in_conversation(&mut self, heard: &RadioMessage) -> bool {
        let Some(first) = &self.filter.conversation else { return true };
        let label = heard.parameter("reply-with");
        let in_reply_to = heard.parameter("in-reply-to");
        let id = heard.parameter("conversation-id");
        self.is_id |= id == *first;
        let belongs = if self.is_id && !id.is_empty() {
            id == *first
        } else {
            [&label, &in_reply_to].iter().any(|label| *label == first || self.labels.contains(*label))
        };
        if belongs && !label.is_empty() && self.labels.len() < MAX_LABELS {
            self.labels.insert(label);
        }
        belongs
    }
}

/// A message in FIPA's form has both its act and KQML's name for that.
fn has_performative(heard: &RadioMessage, word: &str) -> bool {
    word.eq_ignore_ascii_case(heard.performative())
        || heard.message.as_ref().is_ok_and(|message| word.eq_ignore_ascii_case(message.performative()))
}

/// Only a world knows whom a message to all reached. Without one, the message's `:receiver` decides.
fn reaches(heard: &RadioMessage, name: &String) -> bool {
    match &heard.listeners {
        Some(listeners) => listeners.contains(name) || heard.receiver() == *name,
        None => heard.message.as_ref().is_ok_and(|message| message.is_for(name)),
    }
}
