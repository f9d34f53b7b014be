//! Writes a message in FIPA's form.

use super::{PARAMETERS, PERFORMATIVE, RENAMED_ACTS, is_date};
use crate::kqml::{Message, Value};

/// JADE refuses a message with any other act.
const ACTS: [&str; 22] = [
    "accept-proposal",
    "agree",
    "cancel",
    "cfp",
    "confirm",
    "disconfirm",
    "failure",
    "inform",
    "inform-if",
    "inform-ref",
    "not-understood",
    "propagate",
    "propose",
    "proxy",
    "query-if",
    "query-ref",
    "refuse",
    "reject-proposal",
    "request",
    "request-when",
    "request-whenever",
    "subscribe",
];

/// Performatives that are written as the nearest act, which is not read back as them.
const NEAREST_ACTS: [(&str, &str); 3] = [("refuse", "sorry"), ("not-understood", "error"), ("query-if", "ask-if")];

/// A performative for which FIPA has no act travels as `:X-performative`.
pub fn write(message: &Message) -> String {
    let performative = message.performative();
    let act = act_for(performative);
    let stand_in = if performative.starts_with("ask") { "query-ref" } else { "inform" };
    let mut text = format!("({}", act.unwrap_or(stand_in));
    for (keyword, value) in &message.parameters {
        let unprefixed =
            keyword.strip_prefix("x-").filter(|name| message.get(name).is_none() || PARAMETERS.contains(name));
        text += &match standard_value(keyword, value) {
            Some(value) => format!(" :{keyword} {value}"),
            None => format!(" :X-{} {}", unprefixed.unwrap_or(keyword), expression(value)),
        };
    }
    if act.is_none() && message.get(PERFORMATIVE).is_none() {
        text += &format!(" :X-{PERFORMATIVE} {}", word_or_string(performative));
    }
    text + ")"
}

fn act_for(performative: &str) -> Option<&'static str> {
    let mut others = RENAMED_ACTS.into_iter().chain(NEAREST_ACTS);
    let own = ACTS.into_iter().find(|&act| act == performative);
    own.or_else(|| others.find(|&(_, ours)| ours == performative).map(|(act, _)| act))
}

/// `None` for a parameter that FIPA lacks, or a value that it does not allow there.
fn standard_value(keyword: &str, value: &Value) -> Option<String> {
    match keyword {
        "sender" => value.as_text().map(agent),
        "receiver" | "reply-to" => {
            let names = if let Value::List(names) = value { &names[..] } else { std::slice::from_ref(value) };
            let agents = names.iter().filter_map(Value::as_text).map(|name| format!(" {}", agent(name)));
            Some(format!("(set{})", agents.collect::<String>()))
        }
        "content" => Some(value.as_text().map_or_else(|| string(&value.to_string()), string)),
        "protocol" => value.as_text().filter(|text| is_word(text)).map(Into::into),
        "reply-by" => value.as_text().filter(|text| is_date(text)).map(Into::into),
        _ => PARAMETERS.contains(&keyword).then(|| expression(value)),
    }
}

fn agent(name: &str) -> String {
    format!("(agent-identifier :name {})", word_or_string(name))
}

fn expression(value: &Value) -> String {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    match value {
        Value::Word(text) if is_number(text) => text.clone(),
        Value::Word(text) | Value::String(text) => word_or_string(text),
        Value::Quoted(_, value) => expression(value),
        Value::List(values) => format!("({})", values.iter().map(expression).collect::<Vec<_>>().join(" ")),
    }
}

/// Whether both JADE and a KQML library read this as one word.
fn is_word(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.bytes().all(|byte| byte.is_ascii_graphic() && !b"()\"|\\".contains(&byte))
}

fn word_or_string(text: &str) -> String {
    if is_word(text) { text.into() } else { string(text) }
}

/// FIPA escapes only quotes, so a last backslash would escape the closing one. Such a string is given by its length.
fn string(text: &str) -> String {
    if text.ends_with('\\') { format!("#{}\"{text}", text.len()) } else { format!("\"{}\"", text.replace('"', "\\\"")) }
}
