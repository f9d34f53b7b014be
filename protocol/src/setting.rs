//! What a client is told before a match.

use std::{ops::RangeInclusive, sync::Arc};

use glam::Vec2;

use crate::{
    AgentId, Brain, Invalid, Level, Program, Rules, Society, body::BodySpec, game::GameSetting, level, require, wire,
};

/// What stays the same throughout a match.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    pub name: String,
    pub tick_rate: u32,
    pub time_limit: f32,
    pub rules: Rules,
    pub level: Level,
    pub society: Society,
    /// Present if the scenario has a game, zones or objects.
    pub game: Option<GameSetting>,
}

impl Setting {
    pub const TICK_RATES: RangeInclusive<u32> = 5..=240;

    /// The simulated time at a tick.
    #[inline]
    pub fn seconds(&self, tick: u32) -> f32 {
        tick as f32 / self.tick_rate as f32
    }

    /// Whether a game's referee gives the scores, and decides when the match ends.
    pub fn has_referee(&self) -> bool {
        self.game.as_ref().is_some_and(|game| game.has_referee)
    }

    /// The nearest whole number of ticks.
    pub fn ticks(&self, seconds: f32) -> u32 {
        (seconds * self.tick_rate as f32).round() as u32
    }
}

/// What an agent does while its goal is `seek`.
#[derive(Clone, Debug, PartialEq)]
pub enum Task {
    /// A place, and the height of its storey if that is given.
    GoTo(Vec2, Option<f32>),
    /// Never empty.
    Patrol(Vec<Vec2>),
    Hold,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Seat {
    pub agent: AgentId,
    pub brain: Arc<Brain>,
    /// For a brain of the kind [`Brain::PROGRAM`]. A seat that came over the link never has one.
    pub program: Option<Arc<Program>>,
    pub seed: u64,
    pub task: Option<Task>,
    /// Ticks from one decision to the next: at least 1.
    pub decide_every: u32,
    pub muted: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Briefing {
    pub match_number: u32,
    pub setting: Arc<Setting>,
    /// In agent order.
    pub seats: Vec<Seat>,
}

impl Brain {
    /// The kind of a seat that a user's own program takes.
    pub const EXTERNAL: &str = "external";

    pub fn is_external(&self) -> bool {
        self.kind == Self::EXTERNAL
    }
}

impl From<Vec2> for wire::Place {
    fn from(place: Vec2) -> Self {
        Self { x: place.x, z: place.y }
    }
}

impl From<wire::Place> for Vec2 {
    fn from(place: wire::Place) -> Self {
        Self::new(place.x, place.z)
    }
}

impl From<&Setting> for wire::Setting {
    fn from(setting: &Setting) -> Self {
        Self {
            name: setting.name.clone(),
            tick_rate: setting.tick_rate,
            time_limit: setting.time_limit,
            rules: Some(setting.rules),
            level: Some((&setting.level).into()),
            associations: setting.society.associations().iter().map(Into::into).collect(),
            members: setting.society.members().iter().map(Into::into).collect(),
            bodies: custom_bodies(&setting.society),
            game: setting.game.clone(),
        }
    }
}

impl TryFrom<wire::Setting> for Setting {
    type Error = Invalid;

    fn try_from(setting: wire::Setting) -> Result<Self, Invalid> {
        require(Self::TICK_RATES.contains(&setting.tick_rate), "tick rate")?;
        let models = setting.game.iter().flat_map(|game| &game.models);
        require(models.flat_map(|model| &model.meshes).all(level::is_valid), "model")?;
        Ok(Self {
            name: setting.name,
            tick_rate: setting.tick_rate,
            time_limit: setting.time_limit,
            rules: setting.rules.filter(|rules| rules.are_in_range()).ok_or(Invalid("rule"))?,
            level: setting.level.ok_or(Invalid("level"))?.try_into()?,
            society: read_society(setting.associations, setting.members, setting.bodies)?,
            game: setting.game,
        })
    }
}

/// The bodies that differ from the standard one of their member's kind. Neighbours that share one are listed together.
fn custom_bodies(society: &Society) -> Vec<wire::CustomBody> {
    let agents: Vec<AgentId> = society.agent_ids().collect();
    let are_alike = |&one: &AgentId, &other: &AgentId| {
        society[one].body == society[other].body && society.body(one) == society.body(other)
    };
    let mut custom = Vec::new();
    for group in agents.chunk_by(are_alike) {
        let body = &**society.body(group[0]);
        if *body != society[group[0]].body.spec() {
            custom.push(wire::CustomBody {
                agents: group.iter().map(|agent| agent.0).collect(),
                spec: Some(body.into()),
            });
        }
    }
    custom
}

fn read_society(
    associations: Vec<wire::Association>,
    members: Vec<wire::Member>,
    bodies: Vec<wire::CustomBody>,
) -> Result<Society, Invalid> {
    let associations = associations.into_iter().map(Into::into).collect();
    let mut society = Society::new(associations, members.into_iter().map(Into::into).collect())?;
    for wire::CustomBody { agents, spec } in bodies {
        let body = Arc::new(BodySpec::try_from(spec.ok_or(Invalid("body"))?)?);
        for agent in agents {
            society.set_body(society.agent(agent)?, body.clone());
        }
    }
    Ok(society)
}

impl From<&Task> for wire::Task {
    fn from(task: &Task) -> Self {
        let (kind, places) = match task {
            Task::GoTo(place, _) => (wire::task::Kind::GoTo, std::slice::from_ref(place)),
            Task::Patrol(places) => (wire::task::Kind::Patrol, &places[..]),
            Task::Hold => (wire::task::Kind::Hold, &[][..]),
        };
        let elevation = if let Task::GoTo(_, elevation) = *task { elevation } else { None };
        Self { kind: kind.into(), places: places.iter().map(|&place| place.into()).collect(), elevation }
    }
}

impl TryFrom<wire::Task> for Task {
    type Error = Invalid;

    fn try_from(task: wire::Task) -> Result<Self, Invalid> {
        let places: Vec<Vec2> = task.places.iter().map(|&place| place.into()).collect();
        require(places.iter().all(|place| place.is_finite()), "task")?;
        match (task.kind(), &places[..]) {
            (wire::task::Kind::GoTo, &[place]) => Ok(Self::GoTo(place, task.elevation.filter(|y| y.is_finite()))),
            (wire::task::Kind::Patrol, [_, ..]) => Ok(Self::Patrol(places)),
            (wire::task::Kind::Hold, []) => Ok(Self::Hold),
            _ => Err(Invalid("task")),
        }
    }
}

impl From<&Briefing> for wire::Briefing {
    fn from(briefing: &Briefing) -> Self {
        let mut brains: Vec<Brain> = Vec::new();
        let mut seat = |seat: &Seat| {
            let brain = brains.iter().position(|known| *known == *seat.brain).unwrap_or_else(|| {
                brains.push((*seat.brain).clone());
                brains.len() - 1
            });
            wire::Seat {
                agent: seat.agent.0,
                brain: brain as u32,
                seed: seat.seed,
                task: seat.task.as_ref().map(Into::into),
                decide_every: seat.decide_every,
                muted: seat.muted,
            }
        };
        let seats = briefing.seats.iter().map(&mut seat).collect();
        Self { match_number: briefing.match_number, setting: Some((&*briefing.setting).into()), seats, brains }
    }
}

impl TryFrom<wire::Briefing> for Briefing {
    type Error = Invalid;

    fn try_from(briefing: wire::Briefing) -> Result<Self, Invalid> {
        let setting = Setting::try_from(briefing.setting.ok_or(Invalid("setting"))?)?;
        let brains: Vec<_> = briefing.brains.into_iter().map(Arc::new).collect();
        require(briefing.seats.is_sorted_by(|earlier, later| earlier.agent < later.agent), "order of seats")?;
        let seat = |seat: wire::Seat| {
            Ok(Seat {
                agent: setting.society.agent(seat.agent)?,
                brain: brains.get(seat.brain as usize).ok_or(Invalid("brain"))?.clone(),
                program: None,
                seed: seat.seed,
                task: seat.task.map(Task::try_from).transpose()?,
                decide_every: seat.decide_every.max(1),
                muted: seat.muted,
            })
        };
        let seats = briefing.seats.into_iter().map(seat).collect::<Result<_, _>>()?;
        Ok(Self { match_number: briefing.match_number, setting: Arc::new(setting), seats })
    }
}
