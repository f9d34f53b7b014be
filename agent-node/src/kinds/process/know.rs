//! `know` as JSON. It has the keys and values of Lua's table, with `null` for what Lua leaves out.

use muss_clips::Value;
use muss_protocol::{
    game,
    kqml::{Element, Term},
    radio::Datagram,
};
use serde_json::{Map, Value as Json, json};

use crate::{
    facts::{Datum, FactKind, Facts, Shape, key_for},
    knowledge::Knowledge,
    terms,
};

/// `text` is the same in sentences, if the program has asked for that.
pub(in crate::kinds) fn to_json(facts: &Facts, knowledge: &Knowledge, text: Option<&str>) -> String {
    let mut know = Map::new();
    for &kind in FactKind::ALL {
        let mut all = facts.of_kind(kind);
        let value = match kind.spec().shape {
            Shape::Flag => all.next().is_some().into(),
            Shape::Bare => all.next().map(|values| datum(kind.slots()[0].read(&values[0]))).into(),
            Shape::One | Shape::Optional => all.next().map(|values| record(kind, values)).into(),
            Shape::Many if kind == FactKind::Message => {
                all.zip(knowledge.inbox.current()).map(|(values, datagram)| message(values, datagram)).collect()
            }
            Shape::Many => all.map(|values| record(kind, values)).collect(),
            Shape::Terms(_) => all.map(|words| datum(Datum::term(words))).collect(),
            Shape::ByName(_) => (all.filter_map(<[Value]>::split_first))
                .map(|(name, numbers)| (key_for(name.as_text().unwrap_or_default()), datum(Datum::numbers(numbers))))
                .collect(),
            Shape::NumberByName(_) => {
                all.filter_map(|fields| Some((fields[0].as_text()?, number(fields[1].as_number()?)))).collect()
            }
            Shape::Published(_) => knowledge.published().map(|fact| (&fact.key, published(&fact.value))).collect(),
            Shape::MessagePart(_) => continue,
        };
        know.insert(kind.spec().key.into(), value);
    }
    know.insert("text".into(), text.into());
    // Some readers of lines also split at Unicode's separators, which JSON lets stand in a string.
    Json::Object(know).to_string().replace('\u{2028}', "\\u2028").replace('\u{2029}', "\\u2029")
}

fn record(kind: FactKind, values: &[Value]) -> Json {
    kind.slots().iter().zip(values).map(|(slot, value)| (key_for(slot.name), datum(slot.read(value)))).collect()
}

/// It also has what rules get as the facts `parameter` and `attribute`.
fn message(values: &[Value], datagram: &Datagram) -> Json {
    let message = datagram.message();
    let mut json = record(FactKind::Message, values);
    json["element"] = datagram.content().map(element).into();
    json["parameters"] = message.keywords().map(|keyword| (keyword, message.shown(keyword))).collect();
    json
}

fn element(Element { name, attributes, children, text }: &Element) -> Json {
    let attributes: Json = attributes.iter().cloned().collect();
    let children: Json = children.iter().map(element).collect();
    json!({ "name": name, "text": text, "attributes": attributes, "children": children })
}

fn published(value: &game::Value) -> Json {
    match value {
        game::Value::Number(value) => number(*value),
        game::Value::Text(text) => text.as_str().into(),
        game::Value::Truth(holds) => (*holds).into(),
        game::Value::List(items) => items.iter().map(published).collect(),
        game::Value::Record(entries) => entries.iter().map(|(key, value)| (key, published(value))).collect(),
    }
}

fn datum(datum: Datum) -> Json {
    match datum {
        Datum::Nothing => Json::Null,
        Datum::Text(text) => text.into(),
        Datum::Number(value) => number(value),
        Datum::Boolean(holds) => holds.into(),
        Datum::Numbers(numbers) => numbers.into_iter().map(number).collect(),
        Datum::Texts(texts) => texts.into(),
        Datum::Term(value) => term(&value),
    }
}

/// A structure is a list that starts with its name.
fn term(value: &Term) -> Json {
    match (terms::truth(value), value) {
        (Some(truth), _) => truth.into(),
        (_, Term::Symbol(text) | Term::String(text)) => text.as_str().into(),
        (_, Term::Number(value)) => number(*value),
        (_, Term::List(items)) => items.iter().map(term).collect(),
        (_, Term::Structure(name, arguments)) => [json!(name)].into_iter().chain(arguments.iter().map(term)).collect(),
        (_, other) => other.to_string().into(),
    }
}

/// A whole number has no point, so that Python can use it as an index.
fn number(value: f64) -> Json {
    if let Value::Integer(whole) = terms::number(value) { whole.into() } else { value.into() }
}
