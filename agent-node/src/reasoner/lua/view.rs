//! The table `know`: the facts, as a Lua brain reads them.

use std::sync::{Arc, LazyLock};

use muss_clips::Value;
use muss_protocol::{
    game,
    kqml::{Element, Term},
    radio::Datagram,
};
use muss_sandbox::mlua::{self, IntoLua, Lua, Result, Table};

use crate::{
    facts::{Datum, FactKind, Facts, Interest, Shape, key_for},
    knowledge::Knowledge,
    terms,
};

/// For each kind of fact, the keys of its slots.
static SLOT_KEYS: LazyLock<Vec<Vec<String>>> = LazyLock::new(|| {
    FactKind::ALL.iter().map(|kind| kind.slots().iter().map(|slot| key_for(slot.name)).collect()).collect()
});

pub(super) fn view(lua: &Lua, facts: &Facts, knowledge: &Knowledge, interest: &Interest) -> Result<Table> {
    let know = lua.create_table_with_capacity(0, 32)?;
    for &kind in FactKind::ALL.iter().filter(|&&kind| interest[kind].is_some()) {
        let mut all = facts.of_kind(kind);
        let as_record = |values| record(lua, kind, values);
        let value = match kind.spec().shape {
            Shape::Flag => all.next().is_some().into_lua(lua),
            Shape::Bare => {
                all.next().map(|values| datum(lua, kind.slots()[0].read(&values[0]))).transpose()?.into_lua(lua)
            }
            Shape::One | Shape::Optional => all.next().map(as_record).transpose()?.into_lua(lua),
            Shape::Many => all.map(as_record).collect::<Result<Vec<_>>>()?.into_lua(lua),
            Shape::Terms(_) => {
                all.map(|words| datum(lua, Datum::term(words))).collect::<Result<Vec<_>>>()?.into_lua(lua)
            }
            Shape::ByName(_) => by_name(lua, all)?.into_lua(lua),
            Shape::NumberByName(_) => {
                lua.create_table_from(all.map(|fields| (fields[0].as_text(), fields[1].as_number())))?.into_lua(lua)
            }
            Shape::Published(_) => published_table(lua, knowledge.published().map(|fact| (&fact.key, &fact.value))),
            Shape::MessagePart(_) => continue,
        };
        know.raw_set(kind.spec().key, value?)?;
    }
    if !knowledge.inbox.current().is_empty() {
        let messages: Table = know.raw_get(FactKind::Message.spec().key)?;
        for (message, datagram) in messages.sequence_values().zip(knowledge.inbox.current()) {
            add_message_parts(lua, &message?, datagram)?;
        }
    }
    Ok(know)
}

fn record(lua: &Lua, kind: FactKind, values: &[Value]) -> Result<Table> {
    let table = lua.create_table_with_capacity(0, values.len())?;
    for ((slot, key), value) in kind.slots().iter().zip(&SLOT_KEYS[kind as usize]).zip(values) {
        match slot.read(value) {
            Datum::Nothing => {}
            Datum::Text(text) => table.raw_set(key.as_str(), text)?,
            other => table.raw_set(key.as_str(), datum(lua, other)?)?,
        }
    }
    Ok(table)
}

fn by_name<'a>(lua: &Lua, facts: impl Iterator<Item = &'a [Value]>) -> Result<Table> {
    let table = lua.create_table()?;
    for (name, numbers) in facts.filter_map(<[Value]>::split_first) {
        table.raw_set(key_for(name.as_text().unwrap_or_default()), datum(lua, Datum::numbers(numbers))?)?;
    }
    Ok(table)
}

fn published_table<'a>(lua: &Lua, entries: impl Iterator<Item = (&'a String, &'a game::Value)>) -> Result<mlua::Value> {
    let table = lua.create_table()?;
    for (key, value) in entries {
        table.raw_set(key.as_str(), published(lua, value)?)?;
    }
    table.into_lua(lua)
}

fn published(lua: &Lua, value: &game::Value) -> Result<mlua::Value> {
    match value {
        game::Value::Number(number) => number.into_lua(lua),
        game::Value::Text(text) => text.as_str().into_lua(lua),
        game::Value::Truth(holds) => holds.into_lua(lua),
        game::Value::List(items) => {
            items.iter().map(|item| published(lua, item)).collect::<Result<Vec<_>>>()?.into_lua(lua)
        }
        game::Value::Record(entries) => published_table(lua, entries.iter().map(|(key, value)| (key, value))),
    }
}

fn datum(lua: &Lua, datum: Datum) -> Result<mlua::Value> {
    match datum {
        Datum::Nothing => Ok(mlua::Nil),
        Datum::Text(text) => text.into_lua(lua),
        Datum::Number(number) => number.into_lua(lua),
        Datum::Boolean(holds) => holds.into_lua(lua),
        Datum::Numbers(numbers) => numbers.into_lua(lua),
        Datum::Texts(texts) => texts.into_lua(lua),
        Datum::Term(value) => term(lua, &value),
    }
}

/// A structure is a list that starts with its name.
fn term(lua: &Lua, value: &Term) -> Result<mlua::Value> {
    let list = |name: Option<&String>, parts: &[Term]| {
        let name = name.map(|name| name.as_str().into_lua(lua));
        name.into_iter().chain(parts.iter().map(|part| term(lua, part))).collect::<Result<Vec<_>>>()?.into_lua(lua)
    };
    match (terms::truth(value), value) {
        (Some(truth), _) => truth.into_lua(lua),
        (_, Term::Symbol(text) | Term::String(text)) => text.as_str().into_lua(lua),
        (_, Term::Number(number)) => number.into_lua(lua),
        (_, Term::List(items)) => list(None, items),
        (_, Term::Structure(name, arguments)) => list(Some(name), arguments),
        (_, other) => other.to_string().into_lua(lua),
    }
}

/// Adds what rules get as the facts `parameter` and `attribute`.
fn add_message_parts(lua: &Lua, message: &Table, datagram: &Arc<Datagram>) -> Result<()> {
    message.raw_set("element", datagram.content().map(|content| element(lua, content)).transpose()?)?;
    let datagram = datagram.clone();
    let get = move |_: &Lua, keyword: String| {
        let message = datagram.message();
        Ok(message.get(&keyword).map(|_| message.shown(&keyword)))
    };
    message.raw_set("get", lua.create_function(get)?)
}

fn element(lua: &Lua, content: &Element) -> Result<Table> {
    let attributes = content.attributes.iter().map(|(name, value)| (name.as_str(), value.as_str()));
    let children = content.children.iter().map(|child| element(lua, child)).collect::<Result<Vec<_>>>()?;
    lua.create_table_from([
        ("name", content.name.as_str().into_lua(lua)?),
        ("text", content.text.as_str().into_lua(lua)?),
        ("attributes", lua.create_table_from(attributes)?.into_lua(lua)?),
        ("children", children.into_lua(lua)?),
    ])
}
