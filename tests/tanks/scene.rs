//! Small fields, played in this process.

use std::ops::RangeInclusive;

use muss::{Arena, Error, Lineup};
use muss_protocol::{AgentId, Command, Random, Vec2, tank::RADIUS, wire};

use crate::support::Folder;

pub(crate) const SEEDS: RangeInclusive<u64> = 1..=5;
pub(crate) const BRAINS: [&str; 2] = ["tank", "tank-classic"];

/// Agents are numbered in the order that they are added. Each method's `keys` is Lua text that goes last in the agent's
/// table, so it overrides the defaults.
pub(crate) struct Scene {
    seed: u64,
    random: Random,
    agents: Vec<String>,
    level: String,
    folder: Folder,
}

impl Scene {
    pub(crate) fn new(seed: u64, level: &str) -> Self {
        Self { seed, random: Random::new(seed), agents: Vec::new(), level: level.into(), folder: Folder::default() }
    }

    pub(crate) fn agent(mut self, [x, z]: [f32; 2], keys: &str) -> Self {
        let name = format!("agent-{}", self.agents.len());
        self.agents.push(format!("{{ name = '{name}', association = 'blue', at = {{ {x}, {z} }}, {keys} }}"));
        self
    }

    /// Adds a tank with no ammunition.
    pub(crate) fn tank(self, at: [f32; 2], keys: &str) -> Self {
        self.agent(at, &format!("body = 'tank', ammo = 0, {keys}"))
    }

    /// Adds a tank that the seed moves by up to 3 m, and turns by up to 20 degrees.
    pub(crate) fn tank_near(mut self, [x, z]: [f32; 2], brain: &str, keys: &str) -> Self {
        let [across, along, facing] = [3.0, 3.0, 20.0].map(|most: f32| self.random.between(-most, most));
        self.tank([x + across, z + along], &format!("brain = '{brain}', facing = {facing}, {keys}"))
    }

    /// Adds tanks in rows of ten, 14 m apart. The first row is at `z`, and the others are behind it.
    pub(crate) fn tanks_in_rows(mut self, count: usize, z: f32, brain: &str, keys: &str) -> Self {
        let middle = (count.min(10) - 1) as f32 / 2.0;
        let place = |number: usize| [((number % 10) as f32 - middle) * 14.0, z - (number / 10) as f32 * 14.0];
        for number in 0..count {
            self = self.tank_near(place(number), brain, keys);
        }
        self
    }

    pub(crate) fn file(self, name: &str, text: &str) -> Self {
        Self { folder: self.folder.with(name, text), ..self }
    }

    pub(crate) fn load(self) -> Result<Play, Error> {
        let level = self.level;
        let agents = self.agents.join(",\n");
        let society = "society = { { name = 'blue' }, { name = 'red' } }";
        let text =
            format!("return {{ {society}, level = {{ size = {{ 900, 900 }}, {level} }}, agents = {{ {agents} }} }}");
        let folder = self.folder.with("scene.lua", text);
        Play::new(&Lineup::new(folder.path("scene.lua").to_str().unwrap())?, self.seed)
    }

    pub(crate) fn start(self) -> Play {
        self.load().unwrap()
    }
}

pub(crate) struct Play {
    pub arena: Arena,
    pub snapshot: wire::Snapshot,
    /// These replace the minds' commands.
    pub overrides: Vec<(AgentId, Command)>,
}

impl Play {
    pub(crate) fn new(lineup: &Lineup, seed: u64) -> Result<Self, Error> {
        let arena = Arena::new(lineup.plan(seed)?)?;
        Ok(Self { snapshot: arena.world().snapshot(), arena, overrides: Vec::new() })
    }

    /// Plays until `is_true`, for at most `limit` simulated seconds. Returns the seconds played, if it came true.
    pub(crate) fn until(&mut self, limit: f32, mut is_true: impl FnMut(&Self) -> bool) -> Option<f32> {
        let setting = self.arena.world().plan().setting().clone();
        for ticks in 1..=setting.ticks(limit) {
            self.arena.step_with(false, |_, commands| commands.commands.extend_from_slice(&self.overrides));
            self.snapshot = self.arena.world().snapshot();
            if is_true(self) {
                return Some(setting.seconds(ticks));
            }
        }
        None
    }

    pub(crate) fn wait(&mut self, seconds: f32) {
        self.until(seconds, |_| false);
    }

    pub(crate) fn watch(&mut self, seconds: f32, mut each_tick: impl FnMut(&Self)) {
        self.until(seconds, |play| {
            each_tick(play);
            false
        });
    }

    pub(crate) fn seconds_to_reach(&mut self, agent: usize, goal: [f32; 2], limit: f32) -> Option<f32> {
        self.until(limit, |play| play.place(agent).distance(goal.into()) < 2.0 * RADIUS)
    }

    pub(crate) fn place(&self, agent: usize) -> Vec2 {
        place(&self.snapshot.bodies[agent])
    }

    pub(crate) fn places(&self) -> impl Iterator<Item = Vec2> {
        self.snapshot.bodies.iter().map(place)
    }
}

pub(crate) fn place(body: &wire::Body) -> Vec2 {
    Vec2::new(body.x, body.z)
}

pub(crate) fn velocity(body: &wire::Body) -> Vec2 {
    Vec2::new(body.velocity_x, body.velocity_z)
}

pub(crate) fn task_to_reach([x, z]: [f32; 2]) -> String {
    format!("task = {{ go_to = {{ {x}, {z} }} }}")
}

/// Writes a level's walls. Each is given by two opposite corners, as x, z, x, z.
pub(crate) fn walls(corners: &[[f32; 4]]) -> String {
    let wall = |&[left, near, right, far]: &[f32; 4]| {
        let x = (left + right) / 2.0;
        let z = (near + far) / 2.0;
        let width = right - left;
        let depth = far - near;
        format!("{{ at = {{ {x}, {z} }}, size = {{ {width}, 4, {depth} }} }}")
    };
    format!("walls = {{ {} }}", corners.iter().map(wall).collect::<Vec<_>>().join(", "))
}
