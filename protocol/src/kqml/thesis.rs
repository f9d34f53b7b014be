//! The thesis's own message form: `<msg><from>…</from><to>…</to><content>…</content></msg>`.

use super::{ALL, Element, Message, SyntaxError, Value};

pub(super) fn read(xml: &str) -> Result<Message, SyntaxError> {
    let error = |reason: &str| SyntaxError { offset: 0, reason: reason.into() };
    let root = Element::parse(xml)?;
    if root.name != "msg" {
        return Err(error("a message is KQML in brackets, or a <msg> element"));
    }
    let part = |name: &str| root.children.iter().find(|child| child.name == name);
    let sender = part("from").ok_or_else(|| error("<from> is missing"))?;
    let content = part("content").ok_or_else(|| error("<content> is missing"))?;
    let content = content.children.first().map_or_else(|| content.text.trim().into(), Element::to_string);
    Ok(Message::bare("tell")
        .with("sender", Value::name(sender.text.trim()))
        .with("receiver", receivers(part("to").map_or(ALL, |to| &to.text)))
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
