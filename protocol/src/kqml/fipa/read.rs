//! Recognises FIPA's form, and puts it in KQML's words.

use super::{PARAMETERS, PERFORMATIVE, RENAMED_ACTS};
use crate::kqml::{
    ALL, Message, Value, intern,
    read::{self, Syntax},
};

const AGENT: &str = "agent-identifier";

/// A message that was written in FIPA's form.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Translation {
    /// As it was written, in lower case.
    pub act: String,
    /// The same in KQML's words: agents are names, `inform` is `tell`, and no parameter has `X-`.
    pub message: Message,
}

/// `None` unless the text is a message with an `agent-identifier` as its sender or among its receivers.
pub fn read(text: &str) -> Option<Translation> {
    if !text.as_bytes().windows(AGENT.len()).any(|word| word.eq_ignore_ascii_case(AGENT.as_bytes())) {
        return None;
    }
    // A guest that builds its messages with a KQML library escapes its strings as KQML does.
    let written = read::message(text, Syntax::Fipa).or_else(|_| read::message(text, Syntax::Kqml)).ok()?;
    let has_agent = |keyword| {
        written.get(keyword).is_some_and(|value| members(value).iter().any(|member| agent_name(member).is_some()))
    };
    (has_agent("sender") || has_agent("receiver"))
        .then(|| Translation { act: written.performative().into(), message: translate(&written) })
}

/// Puts a message that is known to be FIPA's in KQML's words.
pub fn translate(written: &Message) -> Message {
    let act = written.performative();
    let renamed = RENAMED_ACTS.iter().find(|&&(theirs, _)| theirs == act).map_or(act, |(_, ours)| ours);
    let mut message = Message::without_parameters(renamed);
    for (keyword, value) in &written.parameters {
        let is_free = |name: &&str| !name.is_empty() && !PARAMETERS.contains(name) && written.get(name).is_none();
        let keyword = keyword.strip_prefix("x-").filter(is_free).unwrap_or(keyword);
        match (keyword, value.as_text()) {
            (PERFORMATIVE, Some(name)) if crate::kqml::is_plain(name) => message.performative = intern(name),
            ("sender" | "receiver" | "reply-to", _) => message = message.with(keyword, names(value, keyword)),
            _ => message = message.with(keyword, value.clone()),
        }
    }
    message
}

/// One name, or a list of several. An empty set of receivers is all.
fn names(value: &Value, keyword: &str) -> Value {
    let name = |member: &Value| agent_name(member).map_or_else(|| member.clone(), Value::name);
    let mut names: Vec<_> = members(value).iter().map(name).collect();
    match names.len() {
        0 if keyword == "receiver" => Value::name(ALL),
        1 => names.remove(0),
        _ => Value::List(names),
    }
}

/// Those of a set, or else the value itself.
fn members(value: &Value) -> &[Value] {
    items_after("set", value).unwrap_or(std::slice::from_ref(value))
}

/// Addresses and resolvers are ignored, because an answer goes back on the radio.
fn agent_name(value: &Value) -> Option<&str> {
    let (slots, _) = items_after(AGENT, value)?.as_chunks();
    slots.iter().find(|[slot, _]| is_word(":name", slot))?[1].as_text()
}

fn items_after<'a>(head: &str, value: &'a Value) -> Option<&'a [Value]> {
    let Value::List(items) = value else { return None };
    items.split_first().filter(|(first, _)| is_word(head, first)).map(|(_, rest)| rest)
}

fn is_word(wanted: &str, value: &Value) -> bool {
    matches!(value, Value::Word(word) if word.eq_ignore_ascii_case(wanted))
}
