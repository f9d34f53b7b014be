//! One datagram, wherever it was overheard.

use std::{borrow::Cow, net::SocketAddrV4, time::Duration};

use muss_protocol::{
    AgentId, AssociationId, Setting,
    kqml::{ALL, Message},
    radio::Datagram,
    wire,
};
use serde::Serialize;

pub(crate) struct Heard {
    /// Into the match, or into the capture where there is no match.
    pub seconds: f64,
    /// When a world sequenced it, and whom it reached.
    pub tick: Option<u32>,
    pub listeners: Option<Vec<String>>,
    pub association: String,
    pub bytes: Vec<u8>,
    /// Or why it is not one.
    pub message: Result<Message, String>,
    pub group: Option<SocketAddrV4>,
    pub source: Option<SocketAddrV4>,
    /// Since 1970.
    pub captured: Option<Duration>,
}

#[derive(Serialize)]
pub(crate) struct Json<'a> {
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

impl Heard {
    /// With no `association` to go by, it is the one that the message names, or else the group's address.
    pub(crate) fn on_group(bytes: Vec<u8>, group: SocketAddrV4, association: Option<&str>, seconds: f64) -> Self {
        let message = parse(&bytes);
        let named = association.or_else(|| message.as_ref().ok()?.text("association"));
        let association = named.map_or_else(|| group.to_string(), Into::into);
        let (tick, listeners, source, captured) = Default::default();
        Self { seconds, tick, listeners, association, bytes, message, group: Some(group), source, captured }
    }

    /// A number that the setting lacks is left out.
    pub(crate) fn sequenced(said: &wire::Transmission, setting: &Setting) -> Self {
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

    pub(crate) fn raw(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes)
    }

    pub(crate) fn performative(&self) -> &str {
        self.message.as_ref().map_or("", Message::performative)
    }

    /// Empty if it has none.
    pub(crate) fn parameter(&self, keyword: &str) -> String {
        self.message.as_ref().map(|message| message.shown(keyword)).unwrap_or_default()
    }

    /// A message that names none is for all.
    pub(crate) fn receiver(&self) -> String {
        Some(self.parameter("receiver")).filter(|receiver| !receiver.is_empty()).unwrap_or_else(|| ALL.into())
    }

    pub(crate) fn json(&self) -> Json<'_> {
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
