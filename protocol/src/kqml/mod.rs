//! KQML messages and their XML content. Reading is lenient, and writing is strict.

mod content;
mod read;
mod thesis;
mod write;

use std::borrow::Cow;

pub use content::Element;
pub(crate) use content::Escaped;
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
    /// A word if the name is plain ASCII, which every KQML library reads bare, and otherwise a string.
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

/// The names that are in nearly every message need no memory of their own.
fn name(word: &str) -> Name {
    const USUAL: [&str; 7] = ["tell", "sender", "receiver", "association", "language", "ontology", "content"];
    USUAL.into_iter().find(|usual| *usual == word).map_or_else(|| word.to_ascii_lowercase().into(), Cow::Borrowed)
}

impl Message {
    /// Reads KQML, or the thesis's `<msg>` form as a `tell`.
    pub fn parse(text: &str) -> Result<Self, SyntaxError> {
        if text.trim_start().starts_with('<') { thesis::read(text) } else { read::message(text) }
    }

    /// A message in the envelope that agents use.
    pub fn new(performative: &str, sender: &str, receiver: &str, association: &str, content: String) -> Self {
        Self::bare(performative)
            .with("sender", Value::name(sender))
            .with("receiver", Value::name(receiver))
            .with("association", Value::name(association))
            .with("language", Value::name("XML"))
            .with("ontology", Value::name("muss"))
            .with("content", Value::String(content))
    }

    fn bare(performative: &str) -> Self {
        Self { performative: name(performative), parameters: Vec::with_capacity(8) }
    }

    /// Sets a parameter, whose keyword is in lower case.
    pub fn with(mut self, keyword: &str, value: Value) -> Self {
        match self.parameters.iter_mut().find(|(known, _)| known == keyword) {
            Some((_, old)) => *old = value,
            None => self.parameters.push((name(keyword), value)),
        }
        self
    }

    pub fn performative(&self) -> &str {
        &self.performative
    }

    pub fn get(&self, keyword: &str) -> Option<&Value> {
        self.parameters.iter().find(|(known, _)| known == keyword).map(|(_, value)| value)
    }

    /// A parameter that is a word or a string.
    pub fn text(&self, keyword: &str) -> Option<&str> {
        self.get(keyword)?.as_text()
    }

    /// A parameter for people and rules to read: its text, a list as KQML, or nothing.
    pub fn shown(&self, keyword: &str) -> String {
        self.get(keyword).map(|value| value.as_text().map_or_else(|| value.to_string(), Into::into)).unwrap_or_default()
    }

    pub fn sender(&self) -> Option<&str> {
        self.text("sender")
    }

    /// Whether `:receiver` is absent, `all`, this name, or a list with it.
    pub fn is_for(&self, name: &str) -> bool {
        let names = |value: &Value| value.as_text().is_some_and(|to| to == name || to.eq_ignore_ascii_case(ALL));
        match self.get("receiver") {
            None => true,
            Some(Value::List(receivers)) => receivers.iter().any(names),
            Some(receiver) => names(receiver),
        }
    }
}
