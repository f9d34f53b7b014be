//! KQML messages and their XML content. Reading is lenient, and writing is strict.

mod content;
pub mod fipa;
mod msg_element;
mod read;
mod term;
mod term_text;
mod write;

use std::borrow::Cow;

pub use content::Element;
pub(crate) use content::Escaped;
pub use term::Term;
pub(crate) use write::is_plain;

/// How deep lists, quotations and XML elements may nest.
pub const MAX_DEPTH: usize = 32;

/// The receiver that means everyone on the group.
pub const ALL: &str = "all";

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("byte {offset}: {reason}")]
pub struct SyntaxError {
    pub offset: usize,
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Word(String),
    String(String),
    List(Vec<Value>),
    /// A value after `'`, a backquote or a comma.
    Quoted(char, Box<Value>),
}

impl Value {
    /// Makes a word of a name that every KQML library can read without quotes, and a string of any other.
    pub fn name(name: &str) -> Self {
        if write::is_plain(name) { Self::Word(name.into()) } else { Self::String(name.into()) }
    }

    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Word(text) | Self::String(text) => Some(text),
            Self::Quoted(_, value) => value.as_text(),
            Self::List(_) => None,
        }
    }
}

/// A performative and its parameters. Both are kept in lower case, and keywords without their colon.
#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    performative: Name,
    parameters: Vec<(Name, Value)>,
}

/// A performative or a keyword, in lower case.
type Name = Cow<'static, str>;

/// Allocates only for a name that is not in nearly every message.
fn intern(word: &str) -> Name {
    const FREQUENT: [&str; 7] = ["tell", "sender", "receiver", "association", "language", "ontology", "content"];
    match FREQUENT.into_iter().find(|&frequent| frequent == word) {
        Some(frequent) => Cow::Borrowed(frequent),
        None => Cow::Owned(word.to_ascii_lowercase()),
    }
}

impl Message {
    /// Reads KQML, or an XML `<msg>` element with `<from>`, `<to>` and `<content>` in it, which becomes a `tell`.
    pub fn parse(text: &str) -> Result<Self, SyntaxError> {
        if text.trim_start().starts_with('<') {
            msg_element::read(text)
        } else {
            read::message(text, read::Syntax::Kqml)
        }
    }

    /// A message with the parameters that agents always send.
    pub fn new(performative: &str, sender: &str, receiver: &str, association: &str, content: String) -> Self {
        Self::without_parameters(performative)
            .with("sender", Value::name(sender))
            .with("receiver", Value::name(receiver))
            .with("association", Value::name(association))
            .with("language", Value::name("XML"))
            .with("ontology", Value::name("muss"))
            .with("content", Value::String(content))
    }

    fn without_parameters(performative: &str) -> Self {
        Self { performative: intern(performative), parameters: Vec::with_capacity(8) }
    }

    /// Sets a parameter. The keyword must be in lower case.
    pub fn with(mut self, keyword: &str, value: Value) -> Self {
        match self.parameters.iter_mut().find(|(known, _)| known == keyword) {
            Some((_, old)) => *old = value,
            None => self.parameters.push((intern(keyword), value)),
        }
        self
    }

    /// Repeats a question's `:reply-with` as `:in-reply-to`, and its `:conversation-id` and `:protocol` as they are.
    pub fn in_reply_to(mut self, question: &Self) -> Self {
        let repeated =
            [("reply-with", "in-reply-to"), ("conversation-id", "conversation-id"), ("protocol", "protocol")];
        for (theirs, ours) in repeated {
            if let Some(value) = question.get(theirs) {
                self = self.with(ours, value.as_text().map_or_else(|| value.clone(), Value::name));
            }
        }
        self
    }

    /// Removes a parameter, if it has it.
    pub fn without(mut self, keyword: &str) -> Self {
        self.parameters.retain(|(known, _)| known != keyword);
        self
    }

    pub fn performative(&self) -> &str {
        &self.performative
    }

    pub fn get(&self, keyword: &str) -> Option<&Value> {
        self.parameters.iter().find(|(known, _)| known == keyword).map(|(_, value)| value)
    }

    /// Those of all its parameters, in order.
    pub fn keywords(&self) -> impl Iterator<Item = &str> {
        self.parameters.iter().map(|(keyword, _)| &**keyword)
    }

    /// A parameter that is a word or a string.
    pub fn text(&self, keyword: &str) -> Option<&str> {
        self.get(keyword)?.as_text()
    }

    /// A parameter as text for people and rules to read. A list is written as KQML, and a missing parameter is empty.
    pub fn shown(&self, keyword: &str) -> String {
        let Some(value) = self.get(keyword) else { return String::new() };
        match value.as_text() {
            Some(text) => text.into(),
            None => value.to_string(),
        }
    }

    pub fn sender(&self) -> Option<&str> {
        self.text("sender")
    }

    /// The names in `:receiver`.
    pub fn receivers(&self) -> impl Iterator<Item = &str> {
        let receivers = match self.get("receiver") {
            Some(Value::List(receivers)) => &receivers[..],
            receiver => receiver.map(std::slice::from_ref).unwrap_or_default(),
        };
        receivers.iter().filter_map(Value::as_text)
    }

    /// Whether `:receiver` is absent, `all`, this name, or a list with it.
    pub fn is_for(&self, name: &str) -> bool {
        let matches = |value: &Value| value.as_text().is_some_and(|to| to == name || to.eq_ignore_ascii_case(ALL));
        match self.get("receiver") {
            None => true,
            Some(Value::List(receivers)) => receivers.iter().any(matches),
            Some(receiver) => matches(receiver),
        }
    }
}
