//! Reads a message that is written as XML and not as KQML:
//! `<msg><from>…</from><to>…</to><content>…</content></msg>`.

use super::{ALL, Element, Message, SyntaxError, Value};

pub(super) fn read(xml: &str) -> Result<Message, SyntaxError> {
    let error = |reason: &str| SyntaxError { offset: 0, reason: reason.into() };
    let root = Element::parse(xml)?;
    if root.name != "msg" {
        return Err(error("a message is KQML in brackets, or a <msg> element"));
    }
    let child = |name: &str| root.children.iter().find(|child| child.name == name);
    let sender = child("from").ok_or_else(|| error("<from> is missing"))?;
    let content = child("content").ok_or_else(|| error("<content> is missing"))?;
    let content = match content.children.first() {
        Some(element) => element.to_string(),
        None => content.text.trim().into(),
    };
    Ok(Message::without_parameters("tell")
        .with("sender", Value::name(sender.text.trim()))
        .with("receiver", receivers(child("to").map_or(ALL, |to| &to.text)))
        .with("content", Value::String(content)))
}

fn receivers(to: &str) -> Value {
    let names = to.split([',', ' ', '\n']).filter(|name| !name.is_empty());
    let mut names: Vec<_> =
        names.map(|name| Value::name(if name.eq_ignore_ascii_case(ALL) { ALL } else { name })).collect();
    match names.len() {
        0 => Value::name(ALL),
        1 => names.remove(0),
        _ => Value::List(names),
    }
}
