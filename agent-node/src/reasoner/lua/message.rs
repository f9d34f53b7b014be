//! Reads the messages and the terms in a Lua brain's answer.

use muss_clips::Value;
use muss_protocol::{kqml::Term, radio::MAX_MESSAGE_BYTES};
use muss_sandbox::{Error, Field, mlua};

use super::words::{MAX_WORDS, read_word};
use crate::{
    decision::{Content, OwnMessage, Repeat, Utterance},
    terms,
};

/// No more fit in a message. Lists that share lists can stand for far more, so reading stops here.
const MAX_TERM_PARTS: usize = 200;

/// Any key besides `performative`, `receiver`, `content` and a list under `term` is a parameter of the message.
pub(super) fn read_message(field: &Field) -> Result<Utterance, Error> {
    let [mut performative, mut receiver] = ["tell", "all"].map(Value::symbol);
    let mut content = None;
    let mut parameters = Vec::new();
    let entries = field.entries()?;
    if entries.len() > MAX_WORDS {
        return Err(field.error(format!("a message may have at most {MAX_WORDS} parameters")));
    }
    for (key, value) in entries {
        let is_term = key == "term" && value.value().is_table();
        if is_too_long(&value) {
            return Ok(Utterance::TooLong);
        } else if is_term && content.is_some() {
            return Err(field.error("a message has content or a term, but not both"));
        } else if is_term {
            let Some(term) = read_term(&value)? else { return Ok(Utterance::TooLong) };
            content = Some(Content::Term(term, Repeat::Always));
            continue;
        }
        let word = read_word(&value)?;
        match key.as_str() {
            "performative" => performative = word,
            "receiver" => receiver = word,
            "content" => content = Some(Content::Text(crate::decision::unquoted(&word))),
            _ => parameters.extend([Value::symbol(&format!(":{}", key.replace('_', "-"))), word]),
        }
    }
    let content = content.unwrap_or(Content::Text(String::new()));
    OwnMessage::new(&performative, &receiver, content, &parameters)
        .map(Utterance::Own)
        .map_err(|reason| field.error(reason))
}

fn is_too_long(field: &Field) -> bool {
    field.value().as_string().is_some_and(|text| text.as_bytes().len() > MAX_MESSAGE_BYTES)
}

/// `None` if it is too large for a message.
pub(super) fn read_term(field: &Field) -> Result<Option<Term>, Error> {
    let mut parts_left = MAX_TERM_PARTS;
    read_part(field, 0, &mut parts_left)
}

fn read_part(field: &Field, depth: usize, parts_left: &mut usize) -> Result<Option<Term>, Error> {
    let length = field.value().as_table().map_or(0, mlua::Table::raw_len);
    if length > *parts_left || is_too_long(field) {
        return Ok(None);
    }
    *parts_left -= length;
    Ok(match *field.value() {
        mlua::Value::Boolean(truth) => Some(Term::Symbol(truth.to_string())),
        mlua::Value::Integer(number) => Some(Term::Number(number as f64)),
        mlua::Value::Number(number) if number.is_finite() => Some(Term::Number(number)),
        mlua::Value::Number(number) => return Err(field.error(format!("{number} cannot be part of a term"))),
        mlua::Value::Table(_) if depth == Term::MAX_DEPTH => {
            return Err(field.error(format!("a term nests more than {} deep", Term::MAX_DEPTH)));
        }
        mlua::Value::Table(_) => {
            let items = field.list(usize::MAX)?;
            let parts = items.iter().map(|item| read_part(item, depth + 1, parts_left));
            parts.collect::<Result<Option<Vec<_>>, _>>()?.map(terms::compound)
        }
        _ => Some(terms::text(&field.text()?)),
    })
}
