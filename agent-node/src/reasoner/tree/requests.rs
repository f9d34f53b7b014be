//! Requests between trees, over the radio.
//!
//! A soft request is one `request`. A hard one is a `propose`, an `accept` from each who commits, and then a
//! `confirm` that names the quorum, or a `cancel`.

use muss_clips::Value;
use muss_protocol::{
    kqml::{ALL, Element},
    radio::Datagram,
};

use super::{
    blackboard::Blackboard,
    node::{CARGO, Condition, Request},
};
use crate::{
    decision::{Utterance, plain},
    facts::Facts,
    reasoner::phrase,
};

/// The longest names of this many fit in one message.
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
    /// With the agent's number in the quorum, from 1.
    Confirmed(usize),
}

struct Received {
    sender: String,
    content: Element,
    deadline: f32,
    stage: Stage,
}

/// A hard request of the agent's own that waits for its quorum.
struct Asking {
    node: usize,
    id: String,
    volunteers: Vec<String>,
}

#[derive(Default)]
pub(super) struct Desk {
    received: Vec<Received>,
    asking: Vec<Asking>,
    proposals: u32,
    pub outbox: Vec<Utterance>,
}

impl Desk {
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
            ("request", _) => self.file(sender, content, Stage::Soft, now),
            ("propose", _) => self.file(sender, content, Stage::Proposed, now),
            ("accept", _) => self.enlist(sender, id),
            ("confirm" | "cancel", Some(known)) => {
                let request = self.received.remove(known);
                let place = content.children.iter().position(|member| member.attribute("name") == Some(own_name));
                if let Some(place) = place.filter(|_| request.stage == Stage::Committed) {
                    let (stage, deadline) = (Stage::Confirmed(place + 1), now + GRACE_SECONDS);
                    self.received.push(Received { stage, deadline, ..request });
                }
            }
            _ => {}
        }
    }

    /// A request replaces its sender's last one of that name.
    fn file(&mut self, sender: &str, content: &Element, stage: Stage, now: f32) {
        let name = content.attribute("name");
        self.received.retain(|known| known.sender != sender || known.content.attribute("name") != name);
        if self.received.len() == MAX_RECEIVED {
            self.received.remove(0);
        }
        let deadline = now + content.number("seconds").unwrap_or(GRACE_SECONDS);
        self.received.push(Received { sender: sender.into(), content: content.clone(), deadline, stage });
    }

    fn enlist(&mut self, volunteer: &str, id: Option<&str>) {
        let asking = self.asking.iter_mut().find(|asking| Some(asking.id.as_str()) == id);
        if let Some(Asking { volunteers, .. }) = asking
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
        let is_free = self.asking.is_empty() && !self.received.iter().any(is_bound);
        let is_due = |request: &Received| {
            let condition = || Condition::parse(request.content.attribute("condition").unwrap_or_default());
            request.content.attribute("name") == Some(name)
                && (matches!(request.stage, Stage::Confirmed(_))
                    || is_free && condition().is_ok_and(|condition| condition.holds(facts)))
        };
        let Received { sender, content, deadline, stage } =
            self.received.remove(self.received.iter().position(is_due)?);
        if stage == Stage::Proposed {
            self.send("accept", &sender, &about(content.attribute("id").unwrap_or_default()));
            self.received.push(Received {
                sender,
                content,
                deadline: deadline + GRACE_SECONDS,
                stage: Stage::Committed,
            });
            return None;
        }
        let [x, z, target] = CARGO.map(|port| content.attribute(port).map(phrase::word));
        let number = if let Stage::Confirmed(number) = stage { number } else { 0 };
        Some([x, z, target, Some(Value::symbol(&sender)), Some(Value::Integer(number as i64))])
    }

    /// Sends a request, which is a hard one if it has a node that waits. `None` if a port has no value.
    pub(super) fn ask(&mut self, request: &Request, waiting: Option<usize>, blackboard: &Blackboard) -> Option<()> {
        let receiver = plain(blackboard.get(&request.receiver)?);
        let mut content = Element::new("request")
            .with("name", &request.name)
            .with("condition", &request.condition)
            .with("seconds", blackboard.seconds(&request.milliseconds)?);
        for (port, input) in CARGO.iter().zip(&request.cargo).filter_map(|(port, input)| Some((port, input.as_ref()?)))
        {
            content = content.with(port, plain(blackboard.get(input)?));
        }
        if let Some(node) = waiting {
            self.proposals += 1;
            content = content.with("id", self.proposals);
            self.asking.push(Asking { node, id: self.proposals.to_string(), volunteers: Vec::new() });
        }
        self.send(if waiting.is_some() { "propose" } else { "request" }, &receiver, &content);
        Some(())
    }

    /// Whether the node's request has its quorum. If so, the first who committed are told to act.
    pub(super) fn confirm(&mut self, node: usize, quorum: usize) -> bool {
        let index = self.asking.iter().position(|asking| asking.node == node && asking.volunteers.len() >= quorum);
        let Some(Asking { id, volunteers, .. }) = index.map(|index| self.asking.remove(index)) else { return false };
        let children = volunteers.iter().take(quorum).map(|name| Element::new("member").with("name", name)).collect();
        self.send("confirm", ALL, &Element { children, ..about(&id) });
        true
    }

    /// Frees those who have committed to the node's request, if it still waits.
    pub(super) fn cancel(&mut self, node: usize) {
        if let Some(index) = self.asking.iter().position(|asking| asking.node == node) {
            let Asking { id, .. } = self.asking.remove(index);
            self.send("cancel", ALL, &about(&id));
        }
    }

    fn send(&mut self, performative: &str, receiver: &str, content: &Element) {
        let (performative, receiver, content) = (performative.into(), receiver.into(), content.to_string());
        self.outbox.push(Utterance::Own { performative, receiver, content, parameters: Vec::new() });
    }
}

fn about(id: &str) -> Element {
    Element::new("request").with("id", id)
}
