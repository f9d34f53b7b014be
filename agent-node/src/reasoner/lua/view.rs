//! The table `know`: what an agent knows, as a Lua brain reads it.

use std::sync::{Arc, LazyLock};

use muss_clips::Value;
use muss_protocol::{geometry::heading, kqml::Element, radio::Datagram};
use muss_sandbox::mlua::{IntoLua, Lua, Result, Table};

use crate::{
    facts::{ALL_SLOTS, FactKind, Facts, Interest},
    knowledge::Knowledge,
    memory::{Contact, Store},
};

/// Lua may read any fact. It keeps its own notes, and gets readings straight from the knowledge.
pub(crate) static INTEREST: LazyLock<Interest> = LazyLock::new(|| {
    std::array::from_fn(|kind| match FactKind::ALL[kind] {
        FactKind::Remembered | FactKind::Reading => None,
        _ => Some(ALL_SLOTS),
    })
});

static FLAGS: LazyLock<Vec<(FactKind, String)>> =
    LazyLock::new(|| FactKind::flags().map(|kind| (kind, lua_name(kind.name()))).collect());

/// A Lua name cannot have a hyphen.
pub(crate) fn lua_name(name: &str) -> String {
    name.replace('-', "_")
}

pub(super) fn view(lua: &Lua, facts: &Facts, knowledge: &Knowledge) -> Result<Table> {
    let know = lua.create_table_with_capacity(0, 24)?;
    for (kind, name) in &*FLAGS {
        know.raw_set(name.as_str(), facts.has(*kind))?;
    }
    know.raw_set("time", knowledge.now)?;
    know.raw_set("self", own_state(lua, knowledge)?)?;
    know.raw_set("enemies", contacts(lua, &knowledge.memory.enemies, knowledge)?)?;
    know.raw_set("friends", contacts(lua, &knowledge.memory.friends, knowledge)?)?;
    let all = |kind| facts.of_kind(kind).map(move |values| record(lua, kind, values));
    for (name, kind) in [("odds", FactKind::Odds), ("order", FactKind::Order), ("task", FactKind::Task)] {
        know.raw_set(name, all(kind).next().transpose()?)?;
    }
    for (name, kind) in
        [("items", FactKind::Item), ("sounds", FactKind::Sound), ("scents", FactKind::Scent), ("calls", FactKind::Help)]
    {
        know.raw_set(name, all(kind).collect::<Result<Vec<_>>>()?)?;
    }
    let messages = facts.messages(knowledge).into_iter().map(|datagram| message(lua, datagram));
    know.raw_set("messages", messages.collect::<Result<Vec<_>>>()?)?;
    if !knowledge.body.senses.sensors.is_empty() {
        know.raw_set("readings", readings(lua, knowledge)?)?;
    }
    Ok(know)
}

/// Each sensor's latest list of numbers, under the sensor's name.
fn readings(lua: &Lua, knowledge: &Knowledge) -> Result<Table> {
    lua.create_table_from(knowledge.readings.iter().map(|reading| (lua_name(&reading.sense), &reading.values[..])))
}

fn record(lua: &Lua, kind: FactKind, values: &[Value]) -> Result<Table> {
    let table = lua.create_table_with_capacity(0, values.len())?;
    for (&slot, value) in kind.slots().iter().zip(values) {
        match value.as_text() {
            Some(text) => table.raw_set(slot, Some(text).filter(|&text| text != "nil"))?,
            None => table.raw_set(slot, value.as_number())?,
        }
    }
    Ok(table)
}

fn own_state(lua: &Lua, knowledge: &Knowledge) -> Result<Table> {
    let Knowledge { health, ammo, facing, position, .. } = *knowledge;
    let member = knowledge.member();
    let numbers = [("health", health), ("facing", facing), ("x", position.x), ("z", position.z)];
    let table = lua.create_table_from(numbers)?;
    table.raw_set("ammo", ammo)?;
    table.raw_set("crouching", knowledge.crouching)?;
    table.raw_set("name", member.name.as_str())?;
    table.raw_set("association", knowledge.setting.society[member.association].name.as_str())?;
    table.raw_set("rank", Some(member.rank_name.as_str()).filter(|rank| !rank.is_empty()))?;
    Ok(table)
}

/// Nearest first, and not rounded as facts are, so that a brain can aim by them.
fn contacts(lua: &Lua, store: &Store<Contact>, knowledge: &Knowledge) -> Result<Vec<Table>> {
    let mut known: Vec<_> = store.iter().map(|contact| (knowledge.likely_place(contact), contact)).collect();
    known.sort_by_key(|&(place, _)| knowledge.distance(place).to_bits());
    let mut tables = Vec::with_capacity(known.len());
    for (place, contact) in known {
        let table = lua.create_table_from([
            ("x", place.x),
            ("z", place.y),
            ("distance", knowledge.distance(place)),
            ("heading", heading(place - knowledge.place())),
            ("velocity_x", contact.value.velocity.x),
            ("velocity_z", contact.value.velocity.y),
            ("age", knowledge.now - contact.time),
        ])?;
        table.raw_set("name", contact.value.agent.map(|agent| knowledge.setting.society[agent].name.as_str()))?;
        table.raw_set("seen", knowledge.is_on_sight(contact))?;
        tables.push(table);
    }
    Ok(tables)
}

fn message(lua: &Lua, datagram: &Arc<Datagram>) -> Result<Table> {
    let table = lua.create_table()?;
    table.raw_set("performative", datagram.message().performative())?;
    table.raw_set("text", datagram.text())?;
    table.raw_set("element", datagram.content().map(|content| element(lua, content)).transpose()?)?;
    for keyword in ["sender", "content", "reply-with", "in-reply-to"] {
        table.raw_set(lua_name(keyword), parameter(datagram, keyword))?;
    }
    let datagram = datagram.clone();
    table.raw_set("get", lua.create_function(move |_, keyword: String| Ok(parameter(&datagram, &keyword)))?)?;
    Ok(table)
}

fn parameter(datagram: &Datagram, keyword: &str) -> Option<String> {
    datagram.message().get(keyword).map(|_| datagram.message().shown(keyword))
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
