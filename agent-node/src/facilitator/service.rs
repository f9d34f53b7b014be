//! What is offered or asked for: a kind of message, about a topic.

use muss_protocol::kqml::{Element, Message, Value};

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

/// The message inside another. Content that is no message is short for an `ask-one` with that content.
pub(super) fn enclosed(message: &Message) -> Option<Message> {
    let content = message.get("content")?;
    let text = message.shown("content");
    let whole = Message::parse(&text).ok().filter(|inner| inner.get("content").is_some());
    whole.or_else(|| Some(Message::parse("(ask-one)").ok()?.with("content", content.clone())))
}

/// A message as the content of another. It is KQML already, so it is written as it stands.
pub(super) fn enclose(message: &Message) -> Value {
    Value::Word(message.to_string())
}
