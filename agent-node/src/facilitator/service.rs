//! A service that is offered or asked for, which is a performative and a topic.

use muss_protocol::kqml::{Element, Message, Value, fipa};

#[derive(Clone, PartialEq)]
pub(super) struct Service {
    performative: String,
    pub topic: String,
}

impl Service {
    pub(super) fn of(message: &Message) -> Option<Self> {
        Some(Self { performative: message.performative().into(), topic: topic(message)? })
    }
}

/// The name of the content's XML element, or else its first word.
pub(super) fn topic(message: &Message) -> Option<String> {
    let content = message.shown("content");
    let first_word = || content.split([' ', '\t', '\n', '(', ')']).find(|word| !word.is_empty()).map(Into::into);
    Element::parse(&content).ok().map(|element| element.name).or_else(first_word)
}

/// The message inside another. Content that is not a message is short for an `ask-one` with that content.
pub(super) fn enclosed(message: &Message, is_fipa: bool) -> Option<Message> {
    let content = message.get("content")?;
    let text = message.shown("content");
    match Message::parse(&text) {
        Ok(inner) if inner.get("content").is_some() => Some(if is_fipa { fipa::translate(&inner) } else { inner }),
        _ => Some(Message::parse("(ask-one)").ok()?.with("content", content.clone())),
    }
}

/// A message as the content of another. It is KQML already, so it needs no quoting.
pub(super) fn enclose(message: &Message) -> Value {
    Value::Word(message.to_string())
}
