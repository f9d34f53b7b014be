//! The `.df_` actions, which a facilitator on the agent's side serves.

use muss_agentspeak::{Agent, Failure, Message, Reply, Term, Ticket};
use muss_protocol::radio::Datagram;

use super::{radio::EVERYONE, words::ground};
use crate::decision::{Decision, OwnMessage, Repeat, Utterance};

/// Offers, subscriptions and searches together.
const MAX_ENTRIES: usize = 64;
/// The radio may lose a message, so each is said again.
const RENEWAL_SECONDS: f32 = 10.0;
const SEARCH_INTERVAL: f32 = 1.0;
const SEARCH_TRIES: u32 = 5;
/// How the labels of its messages start.
const LABEL: &str = "df-";

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Offer,
    Withdraw,
    Watch,
    Search(Ticket),
}

struct Entry {
    purpose: Purpose,
    service: String,
    label: String,
    due: f32,
    times_said: u32,
}

#[derive(Default)]
pub(super) struct Directory {
    entries: Vec<Entry>,
    labels_made: u64,
}

impl Directory {
    pub(super) fn act(&mut self, name: &str, service: &Term, ticket: Option<Ticket>) -> Result<Reply, String> {
        let service = service.as_text().ok_or_else(|| format!("{} is not the name of a service", service.brief()))?;
        let purpose = match name {
            ".df_register" => Purpose::Offer,
            ".df_deregister" => Purpose::Withdraw,
            ".df_subscribe" => Purpose::Watch,
            _ => Purpose::Search(ticket.ok_or(".df_search waits for the radio, so it must be a step of its own")?),
        };
        let is_about_offer = |purpose| matches!(purpose, Purpose::Offer | Purpose::Withdraw);
        let is_outdated = |old: Purpose| old == purpose || (is_about_offer(old) && is_about_offer(purpose));
        self.entries.retain(|entry| entry.service != **service || !is_outdated(entry.purpose));
        if self.entries.len() == MAX_ENTRIES {
            return Err(format!("an agent has at most {MAX_ENTRIES} offers, subscriptions and searches"));
        }
        self.labels_made += 1;
        let label = format!("{LABEL}{}", self.labels_made);
        self.entries.push(Entry { purpose, service: service.to_string(), label, due: 0.0, times_said: 0 });
        Ok(if matches!(purpose, Purpose::Search(_)) { Reply::Later } else { Reply::Done })
    }

    /// Gives whether the message was for the facilitator or from it, and so is not for the program.
    pub(super) fn hear(&mut self, datagram: &Datagram, agent: &mut Agent) -> bool {
        let message = datagram.message();
        let Some(label) = message.text("in-reply-to").filter(|label| label.starts_with(LABEL)) else {
            return message.text("reply-with").is_some_and(|label| label.starts_with(LABEL));
        };
        let Some(index) = self.entries.iter().position(|entry| entry.label == label) else { return true };
        match (self.entries[index].purpose, message.performative(), datagram.term()) {
            (Purpose::Search(ticket), "tell", Some(providers)) => {
                agent.finish(ticket, Ok(Some(ground(&providers))));
                self.entries.remove(index);
            }
            (Purpose::Search(ticket), "error", _) => {
                agent.finish(
                    ticket,
                    Err(Failure::of_internal_action("the facilitator's list is too long for the radio")),
                );
                self.entries.remove(index);
            }
            (Purpose::Watch, "forward", _) => {
                let provider = Term::atom(message.text("from").unwrap_or_default());
                let belief = Term::literal("provider", [provider, Term::string(&self.entries[index].service)]);
                let change = message.shown("content");
                for (start, performative) in [("(advertise", "tell"), ("(unadvertise", "untell")] {
                    if change.starts_with(start) {
                        agent.receive(Message::new("df", performative, belief.clone()));
                    }
                }
            }
            _ => {}
        }
        true
    }

    /// Says what is due, and fails each search that nobody has answered.
    pub(super) fn speak(&mut self, now: f32, decision: &mut Decision, agent: &mut Agent) {
        self.entries.retain_mut(|entry| {
            let (performative, interval) = match entry.purpose {
                _ if now < entry.due => return true,
                Purpose::Offer => ("advertise", RENEWAL_SECONDS),
                Purpose::Withdraw => ("unadvertise", RENEWAL_SECONDS),
                Purpose::Watch => ("subscribe", RENEWAL_SECONDS),
                Purpose::Search(ticket) if entry.times_said == SEARCH_TRIES => {
                    let reason = ".df_search got no answer: its side needs an agent with the brain \"facilitator\"";
                    agent.finish(ticket, Err(Failure::of_internal_action(reason)));
                    return false;
                }
                Purpose::Search(_) => ("recommend-all", SEARCH_INTERVAL),
            };
            entry.due = now + interval;
            entry.times_said += 1;
            decision.say(Utterance::Own(OwnMessage {
                performative: performative.into(),
                receiver: EVERYONE.into(),
                // The facilitator takes the first word for the topic.
                content: entry.service.replace(|c: char| !c.is_alphanumeric() && c != '-', "_"),
                parameters: vec![("reply-with".into(), entry.label.clone())],
                repeat: Repeat::Always,
            }));
            entry.purpose != Purpose::Withdraw
        });
    }
}
