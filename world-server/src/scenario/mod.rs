//! Scenarios: Lua files that describe a match.

mod agents;
mod body;
mod floor_plan;
mod level;
mod model;
mod navigation;
mod placing;
mod script;
mod society;

use std::sync::Arc;

use muss_files::Format;
use muss_protocol::{AgentId, ItemKind, Rule, Rules, Setting, Society, Vec2, Vec3, body::Locomotion};
use muss_sandbox::{Error, Field, Table};
pub use script::Script;

use crate::{
    placement::{Placement, RadioFaults},
    terrain::Terrain,
};

const FORMAT: Format = Format { subject: "this scenario has", newest: 1 };
const KEYS: &[&str] = &["version", "name", "time_limit", "tick_rate", "rules", "radio", "level", "society", "agents"];
/// One day. At the usual tick rate, an `f32` still holds every tick's number exactly.
const MAX_SECONDS: f32 = 86_400.0;

/// The result of running a scenario's script with one seed. It is plain data.
#[derive(Clone)]
pub struct Scenario {
    pub(crate) setting: Arc<Setting>,
    pub(crate) terrain: Arc<Terrain>,
    /// One for each member of the society.
    pub(crate) placements: Vec<Placement>,
    pub(crate) items: Vec<(ItemKind, Vec3)>,
    pub(crate) debris: Vec<Vec2>,
    pub(crate) radio_faults: RadioFaults,
}

impl Scenario {
    /// Runs the script. `params` reach it as a table, and `math.random` draws from `seed`.
    pub fn load(script: &Script, params: &[(String, String)], seed: u64) -> Result<Self, Error> {
        let sandbox = script.sandbox(params, seed)?;
        let root = Field::root(script.file(), sandbox.run(script.source())?);
        root.check_version(FORMAT)?;
        let table = root.table(KEYS)?;
        let tick_rate = table.whole("tick_rate", Setting::TICK_RATES, 30)?;
        let (level, items) = level::read(&table, script)?;
        let terrain = Terrain::new(&level);
        let debris = level::read_debris(&table, &terrain, seed)?;
        let tree = society::read(table.require("society")?)?;
        let rules = read_rules(&table)?;
        let agents = agents::read(table.require("agents")?, &tree, &terrain, tick_rate, &rules, script)?;
        if !level.meshes.is_empty() && agents.bodies.iter().any(|body| body.locomotion == Locomotion::Tracks) {
            let error = table.require("level")?.error("tanks cannot drive in a level that has models");
            return Err(error.help("build it of walls, pillars and obstacles"));
        }
        let mut setting = Setting {
            name: table.get("name").map_or_else(|| Ok(script.stem().into()), Field::text)?,
            tick_rate,
            time_limit: table.number("time_limit", 0.0..=MAX_SECONDS, 300.0)?,
            rules,
            level,
            society: Society::new(tree.associations, agents.members).map_err(|error| root.error(error))?,
            game: None,
        };
        for (agent, body) in setting.society.agent_ids().zip(agents.bodies) {
            setting.society.set_body(agent, body);
        }
        let radio_faults = read_radio_faults(&table, &setting)?;
        Ok(Self {
            setting: Arc::new(setting),
            terrain: Arc::new(terrain),
            placements: agents.placements,
            items,
            debris,
            radio_faults,
        })
    }

    pub fn setting(&self) -> &Arc<Setting> {
        &self.setting
    }

    /// The brain that the scenario names: a built-in name, or a path from the scenario's folder.
    pub fn brain_of(&self, agent: AgentId) -> &str {
        &self.placements[agent.index()].brain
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

fn read_radio_faults(scenario: &Table, setting: &Setting) -> Result<RadioFaults, Error> {
    /// Bounds the messages that are in the air at once.
    const MAX_DELAY_SECONDS: f32 = 30.0;
    let radio = scenario.table("radio", &["loss", "delay", "range"])?;
    Ok(RadioFaults {
        loss: radio.number("loss", 0.0..=1.0, 0.0)?,
        delay_ticks: setting.ticks(radio.number("delay", 0.0..=MAX_DELAY_SECONDS, 0.0)?),
        range: radio.number("range", 0.0..=f32::INFINITY, f32::INFINITY)?,
    })
}
