//! One datagram of the radio, whether it was overheard, captured or recorded.

use std::{borrow::Cow, net::SocketAddrV4, time::Duration};

use muss_protocol::{
    AgentId, AssociationId, Setting, Society,
    kqml::{ALL, Element, Message, Term, fipa},
    radio::Datagram,
    wire,
};
use serde::Serialize;

/// A datagram that should hold a KQML message, and what is known of its way.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RadioMessage {
    /// The time since the match began, or since the capture began if there is no match.
    pub seconds: f64,
    /// The tick at which a world sequenced it, if one did.
    pub tick: Option<u32>,
    /// The agents that it reached, if a world sequenced it.
    pub listeners: Option<Vec<String>>,
    /// Whether a world sequenced it, and it reached no agent and was not for a guest.
    pub is_unheard: bool,
    pub association: String,
    pub bytes: Vec<u8>,
    /// The message in KQML's words, or why the bytes are not one.
    pub message: Result<Message, String>,
    /// The act as it was written, if the message has FIPA's form.
    pub fipa_act: Option<String>,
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
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    unheard: bool,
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
    #[serde(skip_serializing_if = "String::is_empty")]
    conversation_id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    term: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    fipa: bool,
}

impl RadioMessage {
    /// A datagram from a multicast group. If the group's `association` is not known, the one that the message names is
    /// used, or else the group's address.
    pub(crate) fn on_group(bytes: Vec<u8>, group: SocketAddrV4, association: Option<&str>, seconds: f64) -> Self {
        let (message, fipa_act) = parse(&bytes);
        let named = association.or_else(|| message.as_ref().ok()?.text("association"));
        let association = named.map_or_else(|| group.to_string(), Into::into);
        Self {
            seconds,
            tick: None,
            listeners: None,
            is_unheard: false,
            association,
            bytes,
            message,
            fipa_act,
            group: Some(group),
            source: None,
            captured: None,
        }
    }

    /// A message that a world sequenced. An agent or association that the setting lacks is left out. A
    /// [`TransmissionReader`](crate::TransmissionReader) knows better whether it was for a guest.
    pub fn sequenced(said: &wire::Transmission, setting: &Setting) -> Self {
        let society = &setting.society;
        let association = society.association(said.association).map(|id: AssociationId| society[id].name.clone());
        let name = |&agent: &u32| society.agent(agent).ok().map(|id: AgentId| society[id].name.clone());
        let (message, fipa_act) = parse(said.text.as_bytes());
        let answers_guest = said.sender.is_some()
            && message.as_ref().is_ok_and(|message| {
                let is_stranger = |name: &str| !name.eq_ignore_ascii_case(ALL) && society.agent_named(name).is_none();
                (fipa_act.is_some() || message.get("in-reply-to").is_some()) && message.receivers().any(is_stranger)
            });
        Self {
            seconds: f64::from(said.tick) / f64::from(setting.tick_rate),
            tick: Some(said.tick),
            listeners: Some(said.listeners.iter().filter_map(name).collect()),
            is_unheard: said.listeners.is_empty() && !answers_guest,
            association: association.unwrap_or_default(),
            bytes: said.text.clone().into(),
            message,
            fipa_act,
            group: None,
            source: None,
            captured: None,
        }
    }

    /// The bytes as text.
    pub fn raw(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes)
    }

    /// As it was written. It is empty if the message is malformed.
    pub fn performative(&self) -> &str {
        self.fipa_act.as_deref().unwrap_or_else(|| self.message.as_ref().map_or("", Message::performative))
    }

    /// The content, if it is a term.
    pub fn term(&self) -> Option<Term> {
        let xml = self.message.as_ref().ok()?.text("content")?;
        // Most content is other XML, which need not be parsed.
        let may_be_term = ["<term", "<list", "<symbol", "<number", "<string"].iter().any(|tag| xml.contains(tag));
        if may_be_term { Term::from_element(&Element::parse(xml).ok()?) } else { None }
    }

    /// A term as `job(t1, 3, 4)`, and any other content as it was written.
    pub fn readable_content(&self) -> String {
        self.term().map_or_else(|| self.parameter("content"), |term| term.to_string())
    }

    /// The names in `:receiver`. Where a FIPA guest adds its platform to an agent's name, that is left out.
    pub(crate) fn receivers<'a>(&'a self, society: Option<&'a Society>) -> impl Iterator<Item = &'a str> {
        let is_agent = move |name: &str| society.is_some_and(|society| society.agent_named(name).is_some());
        let is_from_fipa_guest = self.fipa_act.is_some() && !is_agent(&self.parameter("sender"));
        self.message.iter().flat_map(Message::receivers).map(move |name| {
            let local = fipa::local_name(name);
            if is_from_fipa_guest && is_agent(local) { local } else { name }
        })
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
            conversation_id: self.parameter("conversation-id"),
            term: self.term().map(|term| term.to_string()),
            fipa: self.fipa_act.is_some(),
        });
        Json {
            time: (self.seconds * 1000.0).round() / 1000.0,
            tick: self.tick,
            association: &self.association,
            envelope,
            listeners: self.listeners.as_deref(),
            unheard: self.is_unheard,
            error: self.message.as_ref().err(),
            raw: self.raw(),
        }
    }
}

/// Returns the message, and its act if it has FIPA's form.
fn parse(bytes: &[u8]) -> (Result<Message, String>, Option<String>) {
    match Datagram::parse(bytes) {
        Ok(datagram) => (Ok(datagram.message().clone()), datagram.fipa_act().map(Into::into)),
        Err(reason) => (Err(reason.to_string()), None),
    }
}
