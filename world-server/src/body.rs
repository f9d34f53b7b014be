//! One agent as the world knows it.

use muss_protocol::{
    AgentId, BodyKind, Command, Member, Random, Touch, Touched, Vec2, Vec3,
    geometry::{direction, flat, wrap},
    soldier, tank, wire,
};

use crate::{items::Boost, physics::Hull, scenario::Placement};

/// Touches beyond this in one tick are not reported.
const MAX_TOUCHES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Life {
    Awaited,
    Alive,
    Dead,
}

pub(crate) struct Body {
    pub agent: AgentId,
    pub kind: BodyKind,
    /// Only a tank has one.
    pub hull: Option<Hull>,
    pub life: Life,
    /// Of the feet.
    pub position: Vec3,
    /// The velocity that its legs make, whether or not something is in the way.
    pub drive: Vec2,
    /// The velocity that it really has.
    pub velocity: Vec2,
    pub climb: f32,
    pub airborne: bool,
    pub crouching: bool,
    pub facing: f32,
    /// The facing as a unit vector.
    pub forward: Vec2,
    pub health: f32,
    pub ammo: u32,
    pub speed: Boost,
    /// For the ranges of sight, hearing and smell.
    pub senses: Boost,
    /// The first tick at which it can shoot or strike again.
    pub ready_tick: u32,
    /// This tick's, already clamped.
    pub command: Command,
    pub touches: Vec<Touch>,
    pub record: Record,
}

/// What the summary tells of an agent.
#[derive(Default)]
pub(crate) struct Record {
    pub goal: String,
    pub fault: Option<String>,
    pub shots: u32,
    pub hits: u32,
    pub friendly_hits: u32,
    pub kills: u32,
    pub messages_sent: u32,
    pub messages_received: u32,
}

impl Body {
    pub(crate) fn new(agent: AgentId, member: &Member, placement: &Placement, seed: u64) -> Self {
        let hull = || Hull::new(placement.facing, Random::derive_seed(seed, &format!(":hull:{}", member.name)));
        Self {
            agent,
            kind: member.body,
            hull: member.body.is_tank().then(hull),
            life: if placement.spawn_tick == 0 { Life::Alive } else { Life::Awaited },
            position: placement.position,
            drive: Vec2::ZERO,
            velocity: Vec2::ZERO,
            climb: 0.0,
            airborne: false,
            crouching: false,
            facing: wrap(placement.facing),
            forward: direction(placement.facing),
            health: member.health,
            ammo: member.ammo,
            speed: Boost::NONE,
            senses: Boost::NONE,
            ready_tick: 0,
            command: Command::default(),
            touches: Vec::new(),
            record: Record::default(),
        }
    }

    pub(crate) fn is_alive(&self) -> bool {
        self.life == Life::Alive
    }

    pub(crate) fn place(&self) -> Vec2 {
        flat(self.position)
    }

    pub(crate) fn height(&self) -> f32 {
        if self.kind.is_tank() { tank::HEIGHT } else { soldier::height(self.crouching) }
    }

    pub(crate) fn radius(&self) -> f32 {
        self.kind.radius()
    }

    /// The heading of its gun.
    pub(crate) fn aim(&self) -> f32 {
        self.hull.as_ref().map_or(self.facing, |hull| hull.turret)
    }

    pub(crate) fn obey(&mut self, command: Command) {
        self.command = if self.kind.is_tank() { command.clamped_as_levers() } else { command.clamped() };
    }

    pub(crate) fn eye(&self) -> Vec3 {
        self.position + Vec3::Y * soldier::eye(self.crouching)
    }

    pub(crate) fn chest(&self) -> Vec3 {
        self.position + Vec3::Y * soldier::chest(self.crouching)
    }

    pub(crate) fn feel(&mut self, touch: Touch) {
        let is_new = touch.touched == Touched::Hit || self.touches.iter().all(|known| known.touched != touch.touched);
        if is_new && self.touches.len() < MAX_TOUCHES {
            self.touches.push(touch);
        }
    }

    pub(crate) fn die(&mut self) {
        self.life = Life::Dead;
        self.health = 0.0;
        self.velocity = Vec2::ZERO;
    }

    /// An event of its own doing.
    pub(crate) fn event(&self, kind: wire::event::Kind, tick: u32, at: Vec3) -> wire::Event {
        wire::Event { kind: kind.into(), tick, agent: self.agent.0, victim: None, x: at.x, y: at.y, z: at.z }
    }

    pub(crate) fn to_wire(&self) -> wire::Body {
        wire::Body {
            agent: self.agent.0,
            x: self.position.x,
            y: self.position.y,
            z: self.position.z,
            velocity_x: self.velocity.x,
            velocity_z: self.velocity.y,
            facing: self.facing,
            pitch: self.command.pitch,
            health: self.health,
            ammo: self.ammo,
            crouching: self.crouching,
            airborne: self.airborne,
            goal: self.record.goal.clone(),
            kills: self.record.kills,
            turret: self.hull.as_ref().map_or(0.0, |hull| hull.turret),
        }
    }
}
