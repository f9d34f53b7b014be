//! Requests between trees, over the radio.
//!
//! A soft request is one `request`. A hard one is a `propose`, an `accept` from each agent that commits, and then a
//! `confirm` that names the quorum, or a `cancel`.

use muss_clips::Value;
use muss_protocol::{
    kqml::{ALL, Element},
    radio::Datagram,
};

use super::{
    blackboard::Blackboard,
    node::{Condition, PAYLOAD_PORTS, Request},
};
use crate::{
    decision::{OwnMessage, Repeat, Utterance, unquoted},
    facts::Facts,
    reasoner::phrase,
};

/// This many names fit in one message, however long they are.
pub(super) const MAX_QUORUM: usize = 7;
/// Beyond this many requests, the oldest is dropped.
const MAX_RECEIVED: usize = 32;
/// The time for a confirmation that was sent at the last moment to arrive, and for a tree to act on it.
const GRACE_SECONDS: f32 = 1.0;

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Soft,
    Proposed,
    Committed,
    /// Holds the agent's number in the quorum, from 1.
    Confirmed(usize),
}

struct Received {
    sender: String,
    content: Element,
    deadline: f32,
    stage: Stage,
}

/// A hard request of the agent's own that waits for its quorum.
struct Proposal {
    node: usize,
    id: String,
    volunteers: Vec<String>,
}

/// The requests that one agent has received and made.
#[derive(Default)]
pub(super) struct Requests {
    received: Vec<Received>,
    proposals: Vec<Proposal>,
    last_id: u32,
    pub outbox: Vec<Utterance>,
}

impl Requests {
    pub(super) fn expire(&mut self, now: f32) {
        self.received.retain(|request| now <= request.deadline);
    }

    pub(super) fn receive(&mut self, datagram: &Datagram, own_name: &str, now: f32) {
        let content = datagram.content().filter(|content| content.name == "request");
        let Some((content, sender)) = content.zip(datagram.message().sender()) else { return };
        let id = content.attribute("id");
        let known =
            self.received.iter().position(|known| known.sender == sender && known.content.attribute("id") == id);
        match (datagram.message().performative(), known) {
            ("request", _) => self.store(sender, content, Stage::Soft, now),
            ("propose", _) => self.store(sender, content, Stage::Proposed, now),
            ("accept", _) => self.add_volunteer(sender, id),
            ("confirm" | "cancel", Some(known)) => {
                let request = self.received.remove(known);
                let place = content.children.iter().position(|member| member.attribute("name") == Some(own_name));
                if request.stage == Stage::Committed
                    && let Some(place) = place
                {
                    self.received.push(Received {
                        stage: Stage::Confirmed(place + 1),
                        deadline: now + GRACE_SECONDS,
                        ..request
                    });
                }
            }
            _ => {}
        }
    }

    /// A request replaces its sender's last one of that name.
    fn store(&mut self, sender: &str, content: &Element, stage: Stage, now: f32) {
        let name = content.attribute("name");
        self.received.retain(|known| known.sender != sender || known.content.attribute("name") != name);
        if self.received.len() == MAX_RECEIVED {
            self.received.remove(0);
        }
        let deadline = now + content.number("seconds").unwrap_or(GRACE_SECONDS);
        self.received.push(Received { sender: sender.into(), content: content.clone(), deadline, stage });
    }

    fn add_volunteer(&mut self, volunteer: &str, id: Option<&str>) {
        let proposal = self.proposals.iter_mut().find(|proposal| Some(proposal.id.as_str()) == id);
        if let Some(Proposal { volunteers, .. }) = proposal
            && volunteers.len() < MAX_QUORUM
            && volunteers.iter().all(|known| known != volunteer)
        {
            volunteers.push(volunteer.into());
        }
    }

    /// The values for a handler's outputs, if there is a request to act on now. It commits to a hard request
    /// that it can do, and takes no other until that is settled.
    pub(super) fn take(&mut self, name: &str, facts: &Facts) -> Option<[Option<Value>; 5]> {
        let is_bound = |request: &Received| matches!(request.stage, Stage::Committed | Stage::Confirmed(_));
        let is_free = self.proposals.is_empty() && !self.received.iter().any(is_bound);
        let is_due = |request: &Received| {
            let condition = || Condition::parse(request.content.attribute("condition").unwrap_or_default());
            request.content.attribute("name") == Some(name)
                && (matches!(request.stage, Stage::Confirmed(_))
                    || is_free && condition().is_ok_and(|condition| condition.holds(facts)))
        };
        let Received { sender, content, deadline, stage } =
            self.received.remove(self.received.iter().position(is_due)?);
        if stage == Stage::Proposed {
            self.send("accept", &sender, &request_with_id(content.attribute("id").unwrap_or_default()));
            self.received.push(Received {
                sender,
                content,
                deadline: deadline + GRACE_SECONDS,
                stage: Stage::Committed,
            });
            return None;
        }
        let [x, z, target] = PAYLOAD_PORTS.map(|port| content.attribute(port).map(phrase::word));
        let number = if let Stage::Confirmed(number) = stage { number } else { 0 };
        Some([x, z, target, Some(Value::symbol(&sender)), Some(Value::Integer(number as i64))])
    }

    /// Sends a request, which is a hard one if it has a node that waits. `None` if a port has no value.
    pub(super) fn ask(&mut self, request: &Request, waiting: Option<usize>, blackboard: &Blackboard) -> Option<()> {
        let receiver = unquoted(blackboard.get(&request.receiver)?);
        let mut content = Element::new("request")
            .with("name", &request.name)
            .with("condition", &request.condition)
            .with("seconds", blackboard.seconds(&request.milliseconds)?);
        for (port, input) in PAYLOAD_PORTS.iter().zip(&request.payload) {
            if let Some(input) = input {
                content = content.with(port, unquoted(blackboard.get(input)?));
            }
        }
        if let Some(node) = waiting {
            self.last_id += 1;
            content = content.with("id", self.last_id);
            self.proposals.push(Proposal { node, id: self.last_id.to_string(), volunteers: Vec::new() });
        }
        self.send(if waiting.is_some() { "propose" } else { "request" }, &receiver, &content);
        Some(())
    }

    /// Whether the node's request has its quorum. If so, the agents that committed first are told to act.
    pub(super) fn confirm(&mut self, node: usize, quorum: usize) -> bool {
        let index =
            self.proposals.iter().position(|proposal| proposal.node == node && proposal.volunteers.len() >= quorum);
        let Some(Proposal { id, volunteers, .. }) = index.map(|index| self.proposals.remove(index)) else {
            return false;
        };
        let children = volunteers.iter().take(quorum).map(|name| Element::new("member").with("name", name)).collect();
        self.send("confirm", ALL, &Element { children, ..request_with_id(&id) });
        true
    }

    /// Releases the agents that have committed to the node's request, if it still waits.
    pub(super) fn cancel(&mut self, node: usize) {
        if let Some(index) = self.proposals.iter().position(|proposal| proposal.node == node) {
            let Proposal { id, .. } = self.proposals.remove(index);
            self.send("cancel", ALL, &request_with_id(&id));
        }
    }

    fn send(&mut self, performative: &str, receiver: &str, content: &Element) {
        self.outbox.push(Utterance::Own(OwnMessage {
            performative: performative.into(),
            receiver: receiver.into(),
            content: content.to_string(),
            parameters: Vec::new(),
            repeat: Repeat::Never,
        }));
    }
}

fn request_with_id(id: &str) -> Element {
    Element::new("request").with("id", id)
}
