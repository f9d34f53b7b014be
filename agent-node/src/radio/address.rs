//! Finds the radio group on which a brain's own message reaches its receiver.

use muss_files::suggest;
use muss_protocol::{AssociationId, kqml::ALL};

use crate::{decision::OwnMessage, knowledge::Knowledge};

const MAX_GUESTS: usize = 32;
/// How many names are compared with a misspelt one, which may happen at every tick.
const MAX_SUGGESTED: usize = 24;

/// The guests that an agent has heard, each with its group, oldest first.
#[derive(Default)]
pub(super) struct Guests(Vec<(String, AssociationId)>);

impl Guests {
    pub(super) fn note(&mut self, name: &str, group: AssociationId) {
        self.0.retain(|(known, _)| known != name);
        if self.0.len() == MAX_GUESTS {
            self.0.remove(0);
        }
        self.0.push((name.into(), group));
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
            _ if agent == knowledge.me => wrong(format!("{receiver} sent it to itself")),
            Some(group) => on(group),
            None => wrong(format!("{receiver} does not hear that radio group")),
        });
    }
    if let Some(&(_, group)) = guests.0.iter().find(|(name, _)| name == receiver) {
        return Ok(on(group));
    }
    if let Some(group) = own_group_named(receiver).or((receiver == "side").then(|| society.root(own))) {
        return Ok(Address { receiver: ALL, ..on(group) });
    }
    let friends =
        society.audience(society.root(own)).iter().take(MAX_SUGGESTED).map(|&friend| society[friend].name.as_str());
    Ok(wrong(format!("there is no agent \"{receiver}\"; {}", suggest(receiver, friends))))
}
