//! Scenarios: Lua files that describe a match.

mod agents;
mod floor_plan;
mod level;
mod model;
mod navigation;
mod placing;
mod script;
mod society;

use std::sync::Arc;

use muss_protocol::{AgentId, ItemKind, Rule, Rules, Setting, Society, Task, Vec2, Vec3};
use muss_sandbox::{Error, Field, Table};
pub(crate) use placing::spots_around;
pub use script::Script;

use crate::physics::Terrain;

/// The newest form of scenario that this release reads.
const VERSION: u32 = 1;
const KEYS: &[&str] = &["version", "name", "time_limit", "tick_rate", "rules", "radio", "level", "society", "agents"];
/// A day, which keeps ticks countable in an `f32`'s whole numbers at the usual rate.
const MAX_SECONDS: f32 = 86_400.0;

/// A scenario as resolved for one seed: nothing is left to chance or to the script.
#[derive(Clone)]
pub struct Scenario {
    pub(crate) setting: Arc<Setting>,
    pub(crate) terrain: Arc<Terrain>,
    /// One for each member of the society.
    pub(crate) placements: Vec<Placement>,
    pub(crate) items: Vec<(ItemKind, Vec3)>,
    pub(crate) debris: Vec<Vec2>,
    pub(crate) reception: Reception,
}

/// What only the world, and the agent's own node, know of an agent.
#[derive(Clone, Debug)]
pub(crate) struct Placement {
    pub position: Vec3,
    pub facing: f32,
    pub spawn_tick: u32,
    /// A built-in name, or a path from the scenario's folder.
    pub brain: String,
    pub task: Option<Task>,
    pub sight: Sense,
    pub hearing: Sense,
    pub smell: Nose,
    pub decide_every: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sense {
    /// How many things it reports at most.
    pub memory: u32,
    /// Ticks from one refresh to the next.
    pub every: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Nose {
    /// 0 smells nothing.
    pub range: f32,
    pub every: u32,
}

impl Nose {
    pub(crate) const RANGES: std::ops::RangeInclusive<f32> = 0.0..=100.0;
}

/// The simulated faults of the radio.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reception {
    /// The chance that one listener misses one message.
    pub loss: f32,
    pub delay_ticks: u32,
    pub range: f32,
}

impl Scenario {
    /// Runs the script. `params` reach it as a table, and `math.random` draws from `seed`.
    pub fn load(script: &Script, params: &[(String, String)], seed: u64) -> Result<Self, Error> {
        let sandbox = script.sandbox(params, seed)?;
        let root = Field::root(script.file(), sandbox.run(script.source())?);
        refuse_newer(&root)?;
        let table = root.table(KEYS)?;
        let tick_rate = table.whole("tick_rate", Setting::TICK_RATES, 30)?;
        let (level, items) = level::read(&table, script)?;
        let terrain = Terrain::new(&level);
        let debris = level::read_debris(&table, &terrain, seed)?;
        let tree = society::read(table.require("society")?)?;
        let (members, placements) = agents::read(table.require("agents")?, &tree, &terrain, tick_rate, script)?;
        if !level.meshes.is_empty() && members.iter().any(|member| member.body.is_tank()) {
            let error = table.require("level")?.error("tanks cannot drive in a level that has models");
            return Err(error.help("build it of walls, pillars and obstacles"));
        }
        let setting = Setting {
            name: table.get("name").map_or_else(|| Ok(script.stem().into()), Field::text)?,
            tick_rate,
            time_limit: table.number("time_limit", 0.0..=MAX_SECONDS, 300.0)?,
            rules: read_rules(&table)?,
            level,
            society: Society::new(tree.associations, members).map_err(|error| root.error(error))?,
        };
        let reception = read_reception(&table, &setting)?;
        Ok(Self { setting: Arc::new(setting), terrain: Arc::new(terrain), placements, items, debris, reception })
    }

    pub fn setting(&self) -> &Arc<Setting> {
        &self.setting
    }

    /// The brain that the scenario names: a built-in name, or a path from the scenario's folder.
    pub fn brain_of(&self, agent: AgentId) -> &str {
        &self.placements[agent.index()].brain
    }
}

/// Comes before any other check, because a newer scenario may have keys that this release lacks.
fn refuse_newer(root: &Field) -> Result<(), Error> {
    let Some((_, field)) = root.entries()?.into_iter().find(|(key, _)| key == "version") else { return Ok(()) };
    match field.whole(1..=1_000_000)? {
        ..=VERSION => Ok(()),
        newer => Err(field
            .error(format!("this scenario has version {newer}, and this muss reads up to {VERSION}"))
            .help("use a newer muss")),
    }
}

fn read_rules(scenario: &Table) -> Result<Rules, Error> {
    let table = scenario.table("rules", &Rule::ALL.iter().map(|rule| rule.name).collect::<Vec<_>>())?;
    let mut rules = Rules::standard();
    for rule in Rule::ALL {
        let value = (rule.field)(&mut rules);
        *value = table.number(rule.name, rule.range.clone(), *value)?;
    }
    Ok(rules)
}

fn read_reception(scenario: &Table, setting: &Setting) -> Result<Reception, Error> {
    /// Bounds the messages that are in the air at once.
    const MAX_DELAY_SECONDS: f32 = 30.0;
    let radio = scenario.table("radio", &["loss", "delay", "range"])?;
    Ok(Reception {
        loss: radio.number("loss", 0.0..=1.0, 0.0)?,
        delay_ticks: setting.ticks(radio.number("delay", 0.0..=MAX_DELAY_SECONDS, 0.0)?),
        range: radio.number("range", 0.0..=f32::INFINITY, f32::INFINITY)?,
    })
}
