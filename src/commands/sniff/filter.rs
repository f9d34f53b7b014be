//! Which messages are shown.

use std::collections::BTreeSet;

use clap::Args;
use muss::Error;
use muss_files::suggest;
use muss_protocol::Society;

use crate::inspection::Heard;

/// The labels that one conversation may grow to.
const MAX_LABELS: usize = 10_000;

#[derive(Args, Clone)]
pub(super) struct Filter {
    /// Only on this association's group (repeatable)
    #[arg(long, value_name = "NAME")]
    association: Vec<String>,

    /// Only from this sender (repeatable)
    #[arg(long, value_name = "NAME")]
    from: Vec<String>,

    /// Only what reached this agent (repeatable)
    #[arg(long, value_name = "NAME")]
    to: Vec<String>,

    /// Only this performative (repeatable)
    #[arg(long, value_name = "WORD")]
    performative: Vec<String>,

    /// Only the message with this :reply-with, its replies, and theirs
    #[arg(long, value_name = "LABEL")]
    conversation: Option<String>,

    /// Only from this time on
    #[arg(long, value_name = "SECONDS")]
    since: Option<f64>,

    /// Only up to this time
    #[arg(long, value_name = "SECONDS")]
    until: Option<f64>,

    /// The labels that replies have added to the conversation.
    #[arg(skip)]
    labels: BTreeSet<String>,
}

impl Filter {
    /// A guest may have any name, so a sender who is not on the roster gets only a warning.
    pub(super) fn check(&self, society: &Society) -> Result<(), Error> {
        if let Some(name) = self.association.iter().find(|name| society.association_named(name).is_none()) {
            let known = society.associations().iter().map(|association| association.name.as_str());
            let error = Error::bad_input(format!("--association: there is no association \"{name}\""));
            return Err(error.help(suggest(name, known)));
        }
        for name in self.from.iter().chain(&self.to).filter(|name| society.agent_named(name).is_none()) {
            let advice = suggest(name, society.members().iter().map(|member| member.name.as_str()));
            tracing::warn!("there is no agent \"{name}\", so it can only be a guest; {advice}");
        }
        Ok(())
    }

    pub(super) fn admits(&mut self, heard: &Heard) -> bool {
        let allows = |names: &[String], fits: &dyn Fn(&String) -> bool| names.is_empty() || names.iter().any(fits);
        self.is_in_conversation(heard)
            && allows(&self.association, &|name| *name == heard.association)
            && allows(&self.from, &|name| *name == heard.parameter("sender"))
            && allows(&self.to, &|name| reaches(heard, name))
            && allows(&self.performative, &|word| word.eq_ignore_ascii_case(heard.performative()))
            && self.since.is_none_or(|since| heard.seconds >= since)
            && self.until.is_none_or(|until| heard.seconds <= until)
    }

    fn is_in_conversation(&mut self, heard: &Heard) -> bool {
        let Some(first) = &self.conversation else { return true };
        let (label, answers) = (heard.parameter("reply-with"), heard.parameter("in-reply-to"));
        let belongs = [&label, &answers].iter().any(|label| *label == first || self.labels.contains(*label));
        if belongs && !label.is_empty() && self.labels.len() < MAX_LABELS {
            self.labels.insert(label);
        }
        belongs
    }
}

/// Only a world knows whom a message to all reached. Without one, the address has to do.
fn reaches(heard: &Heard, name: &String) -> bool {
    match &heard.listeners {
        Some(listeners) => listeners.contains(name) || heard.receiver() == *name,
        None => heard.message.as_ref().is_ok_and(|message| message.is_for(name)),
    }
}
