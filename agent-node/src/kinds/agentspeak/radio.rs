//! AgentSpeak's messages as KQML on the radio.

use muss_agentspeak::{Message, Term};
use muss_protocol::radio::{Datagram, MAX_MESSAGE_BYTES};

use super::words::{from_wire, to_wire, with_hyphens, word};
use crate::{
    decision::{Content, OwnMessage, Repeat, Utterance},
    facts::key_for,
    terms,
};

/// Jason's spelling, and KQML's. Any other performative has `_` for `-`.
const SPELLINGS: [(&str, &str); 5] = [
    ("askOne", "ask-one"),
    ("askAll", "ask-all"),
    ("askHow", "ask-how"),
    ("tellHow", "tell-how"),
    ("untellHow", "untell-how"),
];
/// These do not become annotations.
const ENVELOPE: [&str; 5] = ["sender", "receiver", "content", "language", "ontology"];
/// Whom a broadcast reaches.
pub(super) const EVERYONE: &str = "side";

pub(super) fn write(message: &Message) -> Result<Utterance, String> {
    if message.content.size() > MAX_MESSAGE_BYTES {
        return Ok(Utterance::TooLong);
    }
    let known = SPELLINGS.iter().find(|(ours, _)| *ours == &*message.performative);
    let performative = known.map_or_else(|| with_hyphens(&message.performative), |(_, theirs)| (*theirs).into());
    let mut parameters = Vec::new();
    for (keyword, id) in [(":reply-with", &message.id), (":in-reply-to", &message.in_reply_to)] {
        parameters.extend(id.iter().flat_map(|id| [terms::word(keyword), muss_clips::Value::string(id)]));
    }
    for parameter in &message.parameters {
        let (Some(name), [value]) = (parameter.functor(), parameter.arguments()) else {
            return Err(format!("{} is not a parameter, such as conversation_id(c1)", parameter.brief()));
        };
        parameters.extend([terms::word(&format!(":{}", with_hyphens(name))), word(value)?]);
    }
    let [performative, receiver] =
        [&performative, message.receiver.as_deref().unwrap_or(EVERYONE)].map(muss_clips::Value::symbol);
    let content = Content::Term(to_wire(&message.content), Repeat::Always);
    OwnMessage::new(&performative, &receiver, content, &parameters).map(Utterance::Own)
}

/// Content that is no term on the wire is read as AgentSpeak, or else is a string.
pub(super) fn read(datagram: &Datagram) -> Message {
    let message = datagram.message();
    let known = SPELLINGS.iter().find(|(_, theirs)| *theirs == message.performative());
    let performative = known.map_or_else(|| key_for(message.performative()), |(ours, _)| (*ours).into());
    let content = datagram.term().map(|term| from_wire(&term)).unwrap_or_else(|| {
        let text = message.shown("content");
        Term::parse(&text).unwrap_or_else(|_| Term::string(&text))
    });
    let parameter = |keyword: &str| {
        let text = message.shown(keyword);
        let is_number = |number: &f64| number.is_finite() && number.to_string() == text;
        let value = text.parse().ok().filter(is_number).map_or_else(|| Term::atom(&text), Term::Number);
        Term::literal(key_for(keyword).as_str(), [value])
    };
    Message {
        sender: message.sender().unwrap_or("nil").into(),
        receiver: None,
        performative: performative.as_str().into(),
        content,
        id: message.text("reply-with").map(Into::into),
        in_reply_to: message.text("in-reply-to").map(Into::into),
        parameters: message.keywords().filter(|keyword| !ENVELOPE.contains(keyword)).map(parameter).collect(),
    }
}
