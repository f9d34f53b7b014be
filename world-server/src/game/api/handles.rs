//! The values by which Lua refers to agents, objects and zones, and their fields.

use std::collections::BTreeMap;

use muss_files::suggest;
use muss_protocol::{AgentId, AssociationId, Vec2};
use muss_sandbox::{
    failure_here,
    mlua::{
        AnyUserData, ErrorContext, IntoLua, Lua, LuaString, MetaMethod, Result, Table, UserData, UserDataMethods, Value,
    },
};

use super::Shared;
use crate::{
    game::board::Board,
    objects::{Object, ObjectId},
};

const FIELDS: [&str; 21] = [
    "name",
    "kind",
    "side",
    "x",
    "z",
    "data",
    "exists",
    "association",
    "role",
    "rank",
    "alive",
    "health",
    "ammo",
    "facing",
    "elevation",
    "velocity",
    "carrying",
    "carrier",
    "solid",
    "mass",
    "hidden",
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::game) enum Thing {
    Agent(AgentId),
    Object(ObjectId),
    /// Its index.
    Zone(usize),
}

/// Its user value is the thing's `data`.
pub(super) enum Handle {
    Live(Thing),
    /// The object as it was when it was removed.
    Dead(Box<Object>),
}

/// Each thing has one handle, so that handles can be compared and used as keys.
#[derive(Default)]
pub(in crate::game) struct Handles(BTreeMap<Thing, AnyUserData>);

impl Handles {
    pub(in crate::game) fn of(&mut self, thing: Thing, lua: &Lua) -> Result<AnyUserData> {
        if let Some(handle) = self.0.get(&thing) {
            return Ok(handle.clone());
        }
        let handle = lua.create_userdata(Handle::Live(thing))?;
        self.0.insert(thing, handle.clone());
        Ok(handle)
    }

    /// Nil leaves the data as it is.
    pub(in crate::game) fn set_data(&mut self, thing: Thing, data: Value, lua: &Lua) -> Result<()> {
        if data.is_nil() { Ok(()) } else { self.of(thing, lua)?.set_user_value(data) }
    }

    pub(super) fn bury(&mut self, object: Object) -> Result<()> {
        match self.0.remove(&Thing::Object(object.id)) {
            Some(handle) => handle.borrow_mut_scoped(|handle: &mut Handle| *handle = Handle::Dead(object.into())),
            None => Ok(()),
        }
    }
}

impl Thing {
    pub(super) fn name(self, board: &Board) -> &str {
        match self {
            Self::Agent(agent) => &board.setting.society[agent].name,
            Self::Object(id) => board.objects.get(id).map_or("", |object| &object.identity.name),
            Self::Zone(index) => &board.bulletin.zones()[index].name,
        }
    }
}

impl Handle {
    pub(super) fn name<'a>(&'a self, board: &'a Board) -> &'a str {
        match self {
            Self::Live(thing) => thing.name(board),
            Self::Dead(object) => &object.identity.name,
        }
    }

    /// `None` for a field that this kind of handle lacks.
    fn field(&self, key: &str, board: &Board) -> Option<FieldValue> {
        match *self {
            _ if key == "name" => Some(FieldValue::text(self.name(board))),
            _ if key == "exists" => Some(FieldValue::Truth(matches!(self, Self::Live(_)))),
            Self::Live(Thing::Agent(agent)) => agent_field(agent, key, board),
            Self::Live(Thing::Object(id)) => object_field(board.objects.get(id)?, key, board),
            Self::Live(Thing::Zone(index)) => zone_field(index, key, board),
            Self::Dead(ref object) => object_field(object, key, board),
        }
    }
}

impl UserData for Handle {
    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        methods.add_meta_function(MetaMethod::Index, |lua, (handle, key): (AnyUserData, LuaString)| {
            read_field(lua, &handle, &key.to_str()?)
        });
        methods.add_meta_function(MetaMethod::NewIndex, |lua, (handle, key, value): (AnyUserData, String, Value)| {
            if key == "data" {
                return handle.set_user_value(value);
            }
            let help = "change a thing with game:set or game:move, and keep your own values in its data";
            Err(failure_here(lua, &format!("a handle's \"{key}\" cannot be written")).context(help))
        });
        methods.add_meta_method(MetaMethod::ToString, |lua, handle, ()| {
            Ok(handle.name(&Shared::of(lua)?.board()).to_owned())
        });
    }
}

fn read_field(lua: &Lua, handle: &AnyUserData, key: &str) -> Result<Value> {
    if key == "data" {
        if handle.user_value::<Value>()?.is_nil() {
            handle.set_user_value(lua.create_table()?)?;
        }
        return handle.user_value();
    }
    let shared = Shared::of(lua)?;
    match handle.borrow_scoped(|handle: &Handle| handle.field(key, &shared.board()))? {
        Some(FieldValue::Text(text)) => text.into_lua(lua),
        Some(FieldValue::Number(number)) => Ok(Value::Number(number)),
        Some(FieldValue::Truth(truth)) => Ok(Value::Boolean(truth)),
        Some(FieldValue::Pair(pair)) => pair_table(pair, lua).map(Value::Table),
        Some(FieldValue::Thing(thing)) => shared.handles().of(thing, lua).map(Value::UserData),
        // A list may hold things of several kinds, so the fields of the others are nil.
        None if FIELDS.contains(&key) => Ok(Value::Nil),
        None => {
            let help = format!("{} (your own values are in its data)", suggest(key, FIELDS));
            Err(failure_here(lua, &format!("a handle has no field \"{key}\"")).context(help))
        }
    }
}

/// A place or a velocity, which may be read as a list or by `x` and `z`.
pub(super) fn pair_table(pair: Vec2, lua: &Lua) -> Result<Table> {
    let table = lua.create_sequence_from(pair.to_array())?;
    table.raw_set("x", pair.x)?;
    table.raw_set("z", pair.y)?;
    Ok(table)
}

enum FieldValue {
    Text(String),
    Number(f64),
    Truth(bool),
    Pair(Vec2),
    Thing(Thing),
}

impl FieldValue {
    fn text(text: &str) -> Self {
        Self::Text(text.into())
    }

    fn number(number: impl Into<f64>) -> Self {
        Self::Number(number.into())
    }

    fn name_of(association: AssociationId, board: &Board) -> Self {
        Self::text(&board.setting.society[association].name)
    }
}

fn agent_field(agent: AgentId, key: &str, board: &Board) -> Option<FieldValue> {
    let society = &board.setting.society;
    let member = &society[agent];
    let body = &board.bodies[agent.index()];
    let unless_empty = |text: &str| (!text.is_empty()).then(|| FieldValue::text(text));
    Some(match key {
        "kind" => FieldValue::text("agent"),
        "side" => FieldValue::name_of(society.side(agent), board),
        "association" => FieldValue::name_of(member.association, board),
        "role" => unless_empty(&member.role)?,
        "rank" => unless_empty(&member.rank_name)?,
        "alive" => FieldValue::Truth(body.is_alive()),
        "health" => FieldValue::number(body.health),
        "ammo" => FieldValue::number(body.ammo),
        "x" => FieldValue::number(body.position.x),
        "z" => FieldValue::number(body.position.z),
        "elevation" => FieldValue::number(body.position.y),
        "facing" => FieldValue::number(body.facing),
        "velocity" => FieldValue::Pair(body.velocity),
        "carrying" => FieldValue::Thing(Thing::Object(board.carried_by(agent)?)),
        _ => return None,
    })
}

fn object_field(object: &Object, key: &str, board: &Board) -> Option<FieldValue> {
    Some(match key {
        "kind" => FieldValue::text(&object.identity.kind),
        "side" => FieldValue::name_of(object.identity.side?, board),
        "x" => FieldValue::number(object.shape.base.x),
        "z" => FieldValue::number(object.shape.base.z),
        "elevation" => FieldValue::number(object.shape.base.y),
        "facing" => FieldValue::number(object.shape.facing()),
        "velocity" => FieldValue::Pair(object.velocity),
        "carrier" => FieldValue::Thing(Thing::Agent(object.carrier?)),
        "solid" => FieldValue::Truth(object.is_solid),
        "mass" if object.identity.mass > 0.0 => FieldValue::number(object.identity.mass),
        _ => return None,
    })
}

fn zone_field(index: usize, key: &str, board: &Board) -> Option<FieldValue> {
    let zone = &board.bulletin.zones()[index];
    Some(match key {
        "kind" => FieldValue::text("zone"),
        "side" => FieldValue::name_of(zone.side?, board),
        "x" => FieldValue::number(zone.place.x),
        "z" => FieldValue::number(zone.place.y),
        "hidden" => FieldValue::Truth(zone.hidden),
        _ => return None,
    })
}
