//! The methods of `game` that change agents, objects and zones.

use muss_protocol::{AgentId, body::BodySpec, geometry::flat};
use muss_sandbox::{Field, mlua::Value};

use super::{
    call::{Call, Outcome},
    handles::Thing,
};
use crate::scenario::{ANGLE, MAX_SECONDS, ThingReader};

pub(super) fn respawn(call: &mut Call) -> Outcome {
    let agent = call.board.read_agent(&call.argument(0, "agent"))?;
    let (mut after, mut position) = (0.0, None);
    if let Some(options) = call.optional(1, "options") {
        let options = options.table(&["after", "at"])?;
        after = options.number("after", 0.0..=MAX_SECONDS, 0.0)?;
        position = options.get("at").map(|at| call.board.read_destination(at)).transpose()?;
    }
    call.board.respawn(agent, call.board.setting.ticks(after), position);
    Ok(Value::Nil)
}

pub(super) fn kill(call: &mut Call) -> Outcome {
    let agent = call.board.read_agent(&call.argument(0, "agent"))?;
    let killer = call.optional(1, "killer").map(|killer| call.board.read_agent(&killer)).transpose()?;
    call.board.kill(agent, killer);
    Ok(Value::Nil)
}

pub(super) fn set(call: &mut Call) -> Outcome {
    let thing = call.board.read_thing(&call.argument(0, "thing"))?;
    let changes = call.argument(1, "changes");
    let board = &*call.board;
    let reader = ThingReader { setting: &board.setting, read_place: &|field| board.read_destination(field).map(flat) };
    let data = match thing {
        Thing::Agent(agent) => set_agent(call, agent, &changes)?,
        Thing::Object(id) => {
            let Some(mut changed) = board.objects.get(id).cloned() else { return Ok(Value::Nil) };
            let was_solid = changed.is_solid;
            let data = reader.change_object(&changes, &mut changed)?;
            if changed.is_solid && !was_solid {
                call.things += board.objects.all().len();
                board.objects.check_room_for_solid().or_else(|reason| call.refuse(reason))?;
            }
            call.board.objects.change(id, |object| *object = changed);
            data
        }
        Thing::Zone(index) => {
            let mut zone = board.bulletin.zones()[index].clone();
            let data = reader.change_zone(&changes, &mut zone)?;
            call.board.bulletin.replace_zone(index, zone);
            data
        }
    };
    call.shared.handles().set_data(thing, data, call.lua)?;
    Ok(Value::Nil)
}

/// Gives the `data` among the changes. A game's sums may pass the ends of health and ammunition, so those are clamped.
fn set_agent(call: &mut Call, agent: AgentId, changes: &Field) -> Outcome {
    const MOST: f32 = 1e9;
    let changes = changes.table(&["health", "ammo", "facing", "speed", "data"])?;
    let body = &mut call.board.bodies[agent.index()];
    let amount = |key| changes.get(key).map(|field| field.number(f32::NEG_INFINITY..=f32::INFINITY)).transpose();
    let (health, ammo) = (amount("health")?, amount("ammo")?);
    let facing = changes.get("facing").map(|facing| facing.number(ANGLE)).transpose()?;
    let pace = changes.number("speed", BodySpec::SPEEDS, body.pace)?;
    if body.is_alive() {
        body.pace = pace;
        body.health = health.map_or(body.health, |health| health.min(MOST));
        body.ammo = ammo.map_or(body.ammo, |ammo| ammo.min(MOST) as u32);
        if let Some(facing) = facing {
            body.turn_to(facing);
        }
        if body.health <= 0.0 {
            call.board.kill(agent, None);
        }
    }
    Ok(changes.get("data").map_or(Value::Nil, |data| data.value().clone()))
}

pub(super) fn move_thing(call: &mut Call) -> Outcome {
    let thing = call.board.read_thing(&call.argument(0, "thing"))?;
    let position = call.board.read_destination(&call.argument(1, "place"))?;
    match thing {
        Thing::Agent(agent) => {
            call.refresh();
            call.things += call.board.bodies.len();
            if !call.board.move_agent(agent, position) {
                return call.refuse(format!("there is no room near ({}, {})", position.x, position.z));
            }
        }
        Thing::Object(id) => call.board.move_object(id, position),
        Thing::Zone(index) => {
            let mut zone = call.board.bulletin.zones()[index].clone();
            zone.place = flat(position) + 0.0;
            call.board.bulletin.replace_zone(index, zone);
        }
    }
    Ok(Value::Nil)
}

pub(super) fn create(call: &mut Call) -> Outcome {
    let board = &*call.board;
    let reader = ThingReader { setting: &board.setting, read_place: &|field| board.read_destination(field).map(flat) };
    let (object, data) = reader.object(&call.argument(0, "object"))?;
    if object.is_solid {
        call.things += board.objects.all().len();
    }
    let thing = Thing::Object(call.board.objects.add(object).or_else(|reason| call.refuse(reason))?);
    call.shared.handles().set_data(thing, data, call.lua)?;
    call.handle(thing)
}

pub(super) fn remove(call: &mut Call) -> Outcome {
    let id = call.board.read_object(&call.argument(0, "object"))?;
    call.things += call.board.objects.all().len();
    call.board.release(id);
    if let Some(object) = call.board.objects.remove(id) {
        call.shared.handles().bury(object)?;
    }
    Ok(Value::Nil)
}

pub(super) fn give(call: &mut Call) -> Outcome {
    let field = call.argument(0, "agent");
    let agent = call.board.read_agent(&field)?;
    let object = call.board.read_object(&call.argument(1, "object"))?;
    if !call.board.bodies[agent.index()].is_alive() {
        let error = field.error(format!("\"{}\" is not alive", call.board.setting.society[agent].name));
        return Err(error.help("ask its alive first").into());
    }
    call.board.give(agent, object);
    Ok(Value::Nil)
}

pub(super) fn drop_object(call: &mut Call) -> Outcome {
    let object = call.board.read_object(&call.argument(0, "object"))?;
    call.board.drop_object(object);
    Ok(Value::Nil)
}
