//! One datagram of the radio, whether it was overheard, captured or recorded.

use std::{borrow::Cow, net::SocketAddrV4, time::Duration};

use muss_protocol::{
    AgentId, AssociationId, Setting,
    kqml::{ALL, Message},
    radio::Datagram,
    wire,
};
use serde::Serialize;

/// A datagram that should hold a KQML message, and what is known of its way.
#[derive(Debug)]
#[non_exhaustive]
pub struct RadioMessage {
    /// The time since the match began, or since the capture began if there is no match.
    pub seconds: f64,
    /// The tick at which a world sequenced it, if one did.
    pub tick: Option<u32>,
    /// The agents that it reached, if a world sequenced it.
    pub listeners: Option<Vec<String>>,
    pub association: String,
    pub bytes: Vec<u8>,
    /// The message, or why the bytes are not one.
    pub message: Result<Message, String>,
    pub group: Option<SocketAddrV4>,
    pub source: Option<SocketAddrV4>,
    /// When it was taken from the network, as the time since 1970.
    pub captured: Option<Duration>,
}

#[derive(Serialize)]
struct Json<'a> {
    time: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    tick: Option<u32>,
    association: &'a str,
    #[serde(flatten)]
    envelope: Option<Envelope<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    listeners: Option<&'a [String]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a String>,
    raw: Cow<'a, str>,
}

#[derive(Serialize)]
struct Envelope<'a> {
    performative: &'a str,
    sender: String,
    receiver: String,
    content: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    reply_with: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    in_reply_to: String,
}

impl RadioMessage {
    /// A datagram from a multicast group. If the group's `association` is not known, the one that the message names is
    /// used, or else the group's address.
    pub(crate) fn on_group(bytes: Vec<u8>, group: SocketAddrV4, association: Option<&str>, seconds: f64) -> Self {
        let message = parse(&bytes);
        let named = association.or_else(|| message.as_ref().ok()?.text("association"));
        let association = named.map_or_else(|| group.to_string(), Into::into);
        Self {
            seconds,
            tick: None,
            listeners: None,
            association,
            bytes,
            message,
            group: Some(group),
            source: None,
            captured: None,
        }
    }

    /// A message that a world sequenced. An agent or association that the setting lacks is left out.
    pub fn sequenced(said: &wire::Transmission, setting: &Setting) -> Self {
        let society = &setting.society;
        let association = society.association(said.association).map(|id: AssociationId| society[id].name.clone());
        let name = |&agent: &u32| society.agent(agent).ok().map(|id: AgentId| society[id].name.clone());
        Self {
            seconds: f64::from(said.tick) / f64::from(setting.tick_rate),
            tick: Some(said.tick),
            listeners: Some(said.listeners.iter().filter_map(name).collect()),
            association: association.unwrap_or_default(),
            bytes: said.text.clone().into(),
            message: parse(said.text.as_bytes()),
            group: None,
            source: None,
            captured: None,
        }
    }

    /// The bytes as text.
    pub fn raw(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes)
    }

    /// Empty if the message is malformed.
    pub fn performative(&self) -> &str {
        self.message.as_ref().map_or("", Message::performative)
    }

    /// A parameter's value, which is empty if the message lacks it.
    pub fn parameter(&self, keyword: &str) -> String {
        self.message.as_ref().map(|message| message.shown(keyword)).unwrap_or_default()
    }

    /// A message that names no receiver is for all.
    pub fn receiver(&self) -> String {
        let receiver = self.parameter("receiver");
        if receiver.is_empty() { ALL.into() } else { receiver }
    }

    /// It serialises as in `muss sniff --json`.
    pub fn json(&self) -> impl Serialize {
        let envelope = self.message.is_ok().then(|| Envelope {
            performative: self.performative(),
            sender: self.parameter("sender"),
            receiver: self.receiver(),
            content: self.parameter("content"),
            reply_with: self.parameter("reply-with"),
            in_reply_to: self.parameter("in-reply-to"),
        });
        Json {
            time: (self.seconds * 1000.0).round() / 1000.0,
            tick: self.tick,
            association: &self.association,
            envelope,
            listeners: self.listeners.as_deref(),
            error: self.message.as_ref().err(),
            raw: self.raw(),
        }
    }
}

fn parse(bytes: &[u8]) -> Result<Message, String> {
    Datagram::parse(bytes).map(|datagram| datagram.message().clone()).map_err(|reason| reason.to_string())
}
