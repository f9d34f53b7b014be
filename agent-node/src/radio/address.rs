//! Finds the radio group on which a brain's own message reaches its receiver.

use std::sync::Arc;

use muss_files::suggest;
use muss_protocol::{AssociationId, kqml::ALL, radio::Datagram};

use crate::{decision::OwnMessage, knowledge::Knowledge};

const MAX_GUESTS: usize = 32;
/// How many names are compared with a misspelt one, which may happen at every tick.
const MAX_SUGGESTED: usize = 24;

/// The guests that an agent has heard, oldest first.
#[derive(Default)]
pub(super) struct Guests(Vec<Guest>);

struct Guest {
    name: String,
    group: AssociationId,
    /// Its last message, if that had FIPA's form.
    last_fipa: Option<Arc<Datagram>>,
}

impl Guests {
    pub(super) fn note(&mut self, name: &str, group: AssociationId, last_fipa: Option<&Arc<Datagram>>) {
        self.0.retain(|known| known.name != name);
        if self.0.len() == MAX_GUESTS {
            self.0.remove(0);
        }
        self.0.push(Guest { name: name.into(), group, last_fipa: last_fipa.cloned() });
    }

    fn named(&self, name: &str) -> Option<&Guest> {
        self.0.iter().find(|guest| guest.name == name)
    }

    /// `None` unless this is a guest who writes FIPA.
    pub(super) fn last_fipa_from(&self, name: &str) -> Option<&Datagram> {
        self.named(name)?.last_fipa.as_deref()
    }

    /// The names of those on a group who write FIPA, last heard first.
    pub(super) fn fipa_writers_on(&self, group: AssociationId) -> impl Iterator<Item = &str> {
        self.0
            .iter()
            .rev()
            .filter(move |guest| guest.last_fipa.is_some() && guest.group == group)
            .map(|guest| &*guest.name)
    }
}

pub(super) struct Address<'a> {
    pub group: AssociationId,
    pub receiver: &'a str,
    /// Why no agent will hear it. It is sent all the same, because a guest that has not spoken may be listening.
    pub mistake: Option<String>,
}

/// An error means that the message cannot be sent at all.
pub(super) fn address<'a>(
    message: &'a OwnMessage,
    guests: &Guests,
    knowledge: &Knowledge,
) -> Result<Address<'a>, String> {
    let society = &knowledge.setting.society;
    let own = knowledge.member().association;
    let own_group_named =
        |name: &str| society.association_named(name).filter(|&group| society.belongs(knowledge.me, group));
    let chosen = message.parameters.iter().find(|(keyword, _)| keyword == "association").map(|(_, name)| {
        let known = society.lineage(own).map(|group| society[group].name.as_str());
        own_group_named(name)
            .ok_or_else(|| format!("its sender is in no association \"{name}\"; {}", suggest(name, known)))
    });
    let chosen = chosen.transpose()?;
    let receiver = message.receiver.as_str();
    let on = |group| Address { group: chosen.unwrap_or(group), receiver, mistake: None };
    let wrong = |mistake| Address { mistake: Some(mistake), ..on(own) };
    if receiver.eq_ignore_ascii_case(ALL) {
        return Ok(on(own));
    }
    if let Some(agent) = society.agent_named(receiver) {
        let is_usable = |&group: &AssociationId| chosen.is_none_or(|chosen| chosen == group);
        let shared = society.lineage(own).filter(is_usable).find(|&group| society.belongs(agent, group));
        return Ok(match shared {
            Some(group) => on(group),
            None => wrong(format!("{receiver} does not hear that radio group")),
        });
    }
    if let Some(guest) = guests.named(receiver) {
        return Ok(on(guest.group));
    }
    if let Some(group) = own_group_named(receiver).or((receiver == "side").then(|| society.root(own))) {
        return Ok(Address { receiver: ALL, ..on(group) });
    }
    let friends =
        society.audience(society.root(own)).iter().take(MAX_SUGGESTED).map(|&friend| society[friend].name.as_str());
    Ok(wrong(format!("there is no agent \"{receiver}\"; {}", suggest(receiver, friends))))
}
