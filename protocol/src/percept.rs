//! What the world tells agents each tick.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use crate::{
    AgentId, AssociationId, Invalid, ItemKind, Reading, Society, Solid, SoundKind,
    game::GamePercepts,
    instruments::Instruments,
    kqml::{ALL, fipa},
    radio::Datagram,
    require,
    wire::{self, sighting::Kind as Seen, touch::Kind as Felt},
};

/// All that the world tells one node, or all nodes, at one tick.
#[derive(Clone, Debug, Default)]
pub struct Percepts {
    pub tick: u32,
    /// One for each living agent, in agent order.
    pub percepts: Vec<Percept>,
    /// What sensors report at this tick, in agent order.
    pub readings: Vec<Reading>,
    /// Present if the scenario has a game, zones or objects.
    pub game: Option<GamePercepts>,
    pub deliveries: Vec<Delivery>,
    /// The agents whose minds someone is looking into.
    pub watched: Vec<AgentId>,
    /// Decisions should come with their facts and rules.
    pub explain: bool,
}

/// A message that is due to everyone at or below an association, but for those who are deaf to it.
#[derive(Clone, Debug)]
pub struct Delivery {
    pub association: AssociationId,
    pub datagram: Arc<Datagram>,
    /// In agent order.
    pub deaf: Vec<AgentId>,
}

impl Delivery {
    /// Whether this member of its group hears it and is addressed by it.
    #[inline]
    pub fn reaches(&self, agent: AgentId, society: &Society) -> bool {
        let name = &society[agent].name;
        self.deaf.binary_search(&agent).is_err()
            && (self.datagram.is_for(name) || self.datagram.is_fipa() && self.is_for_local_name(name, society))
    }

    /// JADE adds its platform to each name, so a guest's `ada@host` is the agent `ada`. An agent's is a guest.
    fn is_for_local_name(&self, name: &str, society: &Society) -> bool {
        let message = self.datagram.message();
        message.sender().is_none_or(|sender| society.agent_named(sender).is_none())
            && message.receivers().map(fipa::local_name).any(|local| local == name || local.eq_ignore_ascii_case(ALL))
    }

    /// The agents that it reaches, alive or not.
    pub fn listeners(&self, society: &Society) -> impl Iterator<Item = AgentId> {
        society.audience(self.association).iter().copied().filter(|&agent| self.reaches(agent, society))
    }
}

/// Only what one agent sees, hears, touches and feels.
#[derive(Clone, Debug, PartialEq)]
pub struct Percept {
    pub agent: AgentId,
    /// The position of the feet.
    pub position: Vec3,
    pub velocity: Vec2,
    pub facing: f32,
    pub health: f32,
    pub ammo: u32,
    pub crouching: bool,
    /// Present on the ticks when sight refreshes.
    pub sight: Option<Sight>,
    /// Present on the ticks when hearing refreshes; nearest first.
    pub sounds: Option<Vec<Sound>>,
    pub touches: Vec<Touch>,
    /// Empty but on the ticks when smell refreshes.
    pub scents: Vec<Scent>,
    /// Present at every tick for a body that has instruments or tracks.
    pub instruments: Option<Instruments>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sight {
    /// Nearest first.
    pub sightings: Vec<Sighting>,
    pub wall_ahead: Option<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sighting {
    pub thing: Thing,
    pub position: Vec3,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Thing {
    Agent { id: AgentId, velocity: Vec2, facing: f32, crouching: bool },
    Item { id: u32, kind: ItemKind },
    Crate { id: u32, solid: Solid },
    Shot { velocity: Vec2 },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sound {
    pub kind: SoundKind,
    pub place: Vec2,
    /// How far it carries now. A sound shrinks as it ages.
    pub radius: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scent {
    pub friendly: bool,
    pub place: Vec2,
    /// Seconds since it was left.
    pub age: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Touch {
    pub touched: Touched,
    /// The heading from the agent towards what touched it.
    pub heading: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Touched {
    Wall,
    Crate {
        id: u32,
        solid: Solid,
    },
    Agent(AgentId),
    /// A shot or a strike.
    Hit,
}

impl From<&Percept> for wire::Percept {
    fn from(percept: &Percept) -> Self {
        let Percept { position: Vec3 { x, y, z }, velocity, facing, health, ammo, crouching, .. } = *percept;
        Self {
            agent: percept.agent.0,
            x,
            y,
            z,
            velocity_x: velocity.x,
            velocity_z: velocity.y,
            facing,
            health,
            ammo,
            crouching,
            sight: percept.sight.as_ref().map(|sight| wire::Sight {
                sightings: sight.sightings.iter().map(Into::into).collect(),
                wall_ahead: sight.wall_ahead,
            }),
            hearing: (percept.sounds.as_ref())
                .map(|sounds| wire::Hearing { sounds: sounds.iter().map(Into::into).collect() }),
            touches: percept.touches.iter().map(Into::into).collect(),
            scents: percept.scents.iter().map(Into::into).collect(),
            instruments: percept.instruments.as_ref().map(Into::into),
        }
    }
}

impl Percept {
    pub fn from_wire(percept: wire::Percept, society: &Society) -> Result<Self, Invalid> {
        let position = Vec3::new(percept.x, percept.y, percept.z);
        require(position.is_finite(), "position")?;
        let sight = |sight: wire::Sight| {
            let sightings = sight.sightings.into_iter().map(|sighting| Sighting::from_wire(sighting, society));
            Ok(Sight { sightings: sightings.collect::<Result<_, _>>()?, wall_ahead: sight.wall_ahead })
        };
        let touches = percept.touches.into_iter().map(|touch| Touch::from_wire(touch, society));
        Ok(Self {
            agent: society.agent(percept.agent)?,
            position,
            velocity: Vec2::new(percept.velocity_x, percept.velocity_z),
            facing: percept.facing,
            health: percept.health,
            ammo: percept.ammo,
            crouching: percept.crouching,
            sight: percept.sight.map(sight).transpose()?,
            sounds: percept.hearing.map(|hearing| hearing.sounds.into_iter().map(Into::into).collect()),
            touches: touches.collect::<Result<_, _>>()?,
            scents: percept.scents.into_iter().map(Into::into).collect(),
            instruments: percept.instruments.map(|read| Instruments::from_wire(read, society)).transpose()?,
        })
    }
}

impl From<&Sighting> for wire::Sighting {
    fn from(sighting: &Sighting) -> Self {
        let Vec3 { x, y, z } = sighting.position;
        let seen = |kind: Seen, id, velocity: Vec2| Self {
            kind: kind.into(),
            id,
            x,
            y,
            z,
            velocity_x: velocity.x,
            velocity_z: velocity.y,
            ..Self::default()
        };
        match sighting.thing {
            Thing::Agent { id, velocity, facing, crouching } => {
                Self { facing, crouching, ..seen(Seen::Agent, id.0, velocity) }
            }
            Thing::Item { id, kind: ItemKind::Health } => seen(Seen::Health, id, Vec2::ZERO),
            Thing::Item { id, kind: ItemKind::Ammo } => seen(Seen::Ammo, id, Vec2::ZERO),
            Thing::Item { id, kind: ItemKind::Speed } => seen(Seen::Speed, id, Vec2::ZERO),
            Thing::Item { id, kind: ItemKind::Senses } => seen(Seen::Senses, id, Vec2::ZERO),
            Thing::Crate { id, solid } => Self { solid: Some((&solid).into()), ..seen(Seen::Crate, id, Vec2::ZERO) },
            Thing::Shot { velocity } => seen(Seen::Shot, 0, velocity),
        }
    }
}

impl Sighting {
    fn from_wire(sighting: wire::Sighting, society: &Society) -> Result<Self, Invalid> {
        let wire::Sighting { id, facing, crouching, .. } = sighting;
        let velocity = Vec2::new(sighting.velocity_x, sighting.velocity_z);
        let thing = match sighting.kind() {
            Seen::Agent => Thing::Agent { id: society.agent(id)?, velocity, facing, crouching },
            Seen::Health => Thing::Item { id, kind: ItemKind::Health },
            Seen::Ammo => Thing::Item { id, kind: ItemKind::Ammo },
            Seen::Speed => Thing::Item { id, kind: ItemKind::Speed },
            Seen::Senses => Thing::Item { id, kind: ItemKind::Senses },
            Seen::Crate => Thing::Crate { id, solid: sighting.solid.ok_or(Invalid("crate"))?.try_into()? },
            Seen::Shot => Thing::Shot { velocity },
        };
        Ok(Self { thing, position: Vec3::new(sighting.x, sighting.y, sighting.z) })
    }
}

impl From<&Sound> for wire::Sound {
    fn from(sound: &Sound) -> Self {
        Self { kind: sound.kind.into(), x: sound.place.x, z: sound.place.y, radius: sound.radius }
    }
}

impl From<wire::Sound> for Sound {
    fn from(sound: wire::Sound) -> Self {
        Self { kind: sound.kind(), place: Vec2::new(sound.x, sound.z), radius: sound.radius }
    }
}

impl From<&Scent> for wire::Scent {
    fn from(&Scent { friendly, place, age }: &Scent) -> Self {
        Self { friendly, x: place.x, z: place.y, age }
    }
}

impl From<wire::Scent> for Scent {
    fn from(wire::Scent { friendly, x, z, age }: wire::Scent) -> Self {
        Self { friendly, place: Vec2::new(x, z), age }
    }
}

impl Scent {
    /// "friend" or "enemy". A scent does not tell which agent left it.
    pub fn kind(&self) -> &'static str {
        if self.friendly { "friend" } else { "enemy" }
    }
}

impl From<&Touch> for wire::Touch {
    fn from(touch: &Touch) -> Self {
        let (kind, id, solid) = match &touch.touched {
            Touched::Wall => (Felt::Wall, 0, None),
            Touched::Crate { id, solid } => (Felt::Crate, *id, Some(solid.into())),
            Touched::Agent(agent) => (Felt::Agent, agent.0, None),
            Touched::Hit => (Felt::Hit, 0, None),
        };
        Self { kind: kind.into(), id, heading: touch.heading, solid }
    }
}

impl Touch {
    fn from_wire(touch: wire::Touch, society: &Society) -> Result<Self, Invalid> {
        let touched = match touch.kind() {
            Felt::Wall => Touched::Wall,
            Felt::Crate => Touched::Crate { id: touch.id, solid: touch.solid.ok_or(Invalid("crate"))?.try_into()? },
            Felt::Agent => Touched::Agent(society.agent(touch.id)?),
            Felt::Hit => Touched::Hit,
        };
        Ok(Self { touched, heading: touch.heading })
    }
}

impl ItemKind {
    pub const ALL: [Self; 4] = [Self::Health, Self::Ammo, Self::Speed, Self::Senses];

    pub fn name(self) -> &'static str {
        match self {
            Self::Health => "health",
            Self::Ammo => "ammo",
            Self::Speed => "speed",
            Self::Senses => "senses",
        }
    }
}

impl SoundKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Step => "step",
            Self::Shot => "shot",
        }
    }
}
