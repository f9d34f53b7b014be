//! A scenario's `agents`.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use muss_protocol::{
    BodyKind, Member, Society, Task, Vec2,
    body::{BodySpec, Locomotion},
    geometry::lift,
};
use muss_sandbox::{Error, Field, Table};

use super::{
    MAX_SECONDS, Script, body,
    level::{ANGLE, read_elevation, read_place},
    placing::Placer,
    roles::Roles,
    society::{Tree, read_name},
};
use crate::{
    placement::{Placement, SenseOptions, SmellOptions},
    terrain::Terrain,
};

pub(super) const KEYS: &[&str] = &[
    "name",
    "count",
    "association",
    "rank",
    "role",
    "at",
    "elevation",
    "facing",
    "brain",
    "task",
    "health",
    "ammo",
    "sight",
    "hearing",
    "smell",
    "decide_every",
    "spawn_at",
    "avatar",
    "body",
    "weapon",
    "fixed",
];
const MAX_SENSE_RANGE: f32 = 20_000.0;
const MAX_SENSE_MEMORY: u32 = 256;
const MAX_PATROL_PLACES: usize = 256;
const MAX_TICKS_BETWEEN: u32 = 1000;

/// Each list has one entry for each agent.
#[derive(Default)]
pub(super) struct Agents {
    pub members: Vec<Member>,
    pub bodies: Vec<Arc<BodySpec>>,
    pub placements: Vec<Placement>,
}

pub(super) fn read(
    list: &Field,
    tree: &Tree,
    terrain: &Terrain,
    tick_rate: u32,
    roles: &Roles,
    script: &Script,
) -> Result<Agents, Error> {
    let mut agents = Agents::default();
    let mut names = BTreeSet::new();
    let mut placer = Placer::new(terrain);
    for field in list.list(Society::MAX_AGENTS)? {
        let table = field.table(KEYS)?;
        let role = roles.of(&table)?;
        let table = table.or(&role.defaults);
        let (kind, mut body) = body::read(&table, &role.rules)?;
        body.own_rules = role.has_own_rules.then_some(role.rules);
        let body = agents.bodies.last().filter(|last| ***last == body).cloned().unwrap_or_else(|| Arc::new(body));
        let member = Member { actions: role.actions.clone(), ..read_member(&table, kind, tree, script)? };
        let placement = read_placement(&table, &body, terrain.size(), tick_rate)?;
        let count = table.whole("count", 0..=Society::MAX_AGENTS as u32, 1)? as usize;
        if agents.members.len() + count > Society::MAX_AGENTS {
            return Err(field.error(format!("there are more than {} agents", Society::MAX_AGENTS)));
        }
        let spots = placer.place(placement.position, &body, count);
        let spots =
            spots.map_err(|reason| table.get("at").unwrap_or(&field).error(format!("{} {reason}", member.name)))?;
        for (position, number) in spots.into_iter().zip(1..) {
            let name = table.get("count").map_or_else(|| member.name.clone(), |_| format!("{}-{number}", member.name));
            if !names.insert(name.clone()) {
                return Err(table.require("name")?.error(format!("there are two agents named \"{name}\"")));
            }
            agents.bodies.push(body.clone());
            agents.members.push(Member { name, ..member.clone() });
            agents.placements.push(Placement { position, ..placement.clone() });
        }
    }
    if agents.members.is_empty() {
        return Err(list.error("a scenario needs at least one agent"));
    }
    Ok(agents)
}

fn read_member(agent: &Table, body: BodyKind, tree: &Tree, script: &Script) -> Result<Member, Error> {
    let name = read_name(agent.require("name")?)?;
    let association = tree.find(agent.require("association")?)?;
    let (rank_name, rank) = read_rank(agent, &tree.ranks[association.index()])?;
    let (sight, hearing) = sense_tables(agent)?;
    let avatar = agent.text("avatar")?.map(|file| script.resolve(&file));
    Ok(Member {
        name,
        association,
        rank,
        rank_name,
        role: agent.get("role").map(read_name).transpose()?.unwrap_or_default(),
        actions: Arc::default(),
        body,
        health: agent.number("health", 0.001..=1e9, 100.0)?,
        ammo: agent.whole("ammo", 0..=1_000_000_000, 100)?,
        sight_range: sight.number("range", 0.0..=MAX_SENSE_RANGE, 40.0)?,
        sight_fov: sight.number("fov", 0.0..=360.0, 120.0)?,
        hearing_range: hearing.number("range", 0.0..=MAX_SENSE_RANGE, 15.0)?,
        avatar: avatar.map(|file| std::path::absolute(&file).unwrap_or(file).display().to_string()),
    })
}

/// An agent without a rank ranks lowest.
fn read_rank(agent: &Table, ranks: &BTreeMap<String, i32>) -> Result<(String, i32), Error> {
    let Some(field) = agent.get("rank") else { return Ok((String::new(), -1)) };
    let name = field.text()?;
    let rank = *ranks.get(&name).ok_or_else(|| field.unknown("rank", &name, ranks.keys().map(String::as_str)))?;
    Ok((name, rank))
}

fn sense_tables<'a>(agent: &Table<'a>) -> Result<(Table<'a>, Table<'a>), Error> {
    Ok((
        agent.table("sight", &["range", "fov", "memory", "every"])?,
        agent.table("hearing", &["range", "memory", "every"])?,
    ))
}

fn read_placement(agent: &Table, body: &BodySpec, size: Vec2, tick_rate: u32) -> Result<Placement, Error> {
    let (sight, hearing) = sense_tables(agent)?;
    let every = |table: &Table, key| table.whole(key, 1..=MAX_TICKS_BETWEEN, 3);
    let sense = |table: &Table| {
        Ok(SenseOptions { memory: table.whole("memory", 0..=MAX_SENSE_MEMORY, 16)?, every: every(table, "every")? })
    };
    // The built-in matrix drives on tracks by instruments, and steers at every tick. Any other body gets rules.
    let suits_matrix = body.locomotion == Locomotion::Tracks && body.senses.instruments;
    let (brain, decide_every) = if suits_matrix { ("tank", 1) } else { ("veteran", 3) };
    let smell = agent.table("smell", &["range", "every"])?;
    let place = agent.get("at").map_or(Ok(Vec2::ZERO), |at| read_place(at, size))?;
    Ok(Placement {
        position: lift(place, read_elevation(agent)?),
        facing: agent.number("facing", ANGLE, 0.0)?,
        spawn_tick: agent.get("spawn_at").map_or(Ok(0), |field| read_spawn_tick(field, tick_rate))?,
        is_fixed: agent.boolean("fixed", false)?,
        brain: agent.text("brain")?.unwrap_or_else(|| brain.into()),
        task: agent.get("task").map(|task| read_task(task, size)).transpose()?,
        sight: sense(&sight)?,
        hearing: sense(&hearing)?,
        smell: SmellOptions {
            range: smell.number("range", SmellOptions::RANGES, 0.0)?,
            every: every(&smell, "every")?,
        },
        decide_every: agent.whole("decide_every", 1..=MAX_TICKS_BETWEEN, decide_every)?,
    })
}

fn read_spawn_tick(field: &Field, tick_rate: u32) -> Result<u32, Error> {
    if field.value().as_string().is_some_and(|text| *text == "never") {
        return Ok(Placement::NEVER);
    }
    let seconds = field.number(0.0..=MAX_SECONDS).map_err(|error| match error.help {
        None => error.help("write a number of seconds, or \"never\""),
        Some(_) => error,
    })?;
    Ok((seconds * tick_rate as f32).round() as u32)
}

fn read_task(field: &Field, size: Vec2) -> Result<Task, Error> {
    let table = field.table(&["go_to", "elevation", "patrol", "hold"])?;
    match (table.get("go_to"), table.get("patrol"), table.get("hold")) {
        (Some(place), None, None) => {
            let elevation = table.get("elevation").map(|_| read_elevation(&table)).transpose()?;
            Ok(Task::GoTo(read_place(place, size)?, elevation))
        }
        (None, Some(route), None) => {
            let places = route.list(MAX_PATROL_PLACES)?;
            if places.is_empty() {
                return Err(route.error("a patrol needs at least one place"));
            }
            Ok(Task::Patrol(places.iter().map(|place| read_place(place, size)).collect::<Result<_, _>>()?))
        }
        (None, None, Some(hold)) if hold.boolean()? => Ok(Task::Hold),
        _ => Err(field.error("a task is one of go_to = { x, z }, patrol = { { x, z }, … } and hold = true")),
    }
}
