//! One agent as the world knows it.

mod boost;
mod hull;

use std::{collections::BTreeMap, sync::Arc};

pub(crate) use boost::Boost;
pub(crate) use hull::{Hull, ROLLING_DRAG, SPIN_DRAG};
use muss_protocol::{
    AgentId, Command, Random, Setting, Touch, Touched, Vec2, Vec3,
    body::{BodySpec, Locomotion, Shape},
    geometry::{direction, flat, wrap},
    wire,
};

use crate::{
    Event, EventKind,
    placement::Placement,
    state_hash::{State, StateHash},
};

/// Touches beyond this in one tick are not reported.
const MAX_TOUCHES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Life {
    Unspawned,
    Alive,
    Dead,
}

pub(crate) struct Body {
    pub agent: AgentId,
    pub spec: Arc<BodySpec>,
    /// A copy from the spec, because every neighbour reads it at every tick.
    pub shape: Shape,
    /// Present on a body that moves on tracks.
    pub hull: Option<Hull>,
    pub life: Life,
    /// The position of the feet.
    pub position: Vec3,
    /// The velocity that its legs make, whether or not something is in the way.
    pub walk_velocity: Vec2,
    /// The velocity that it really has.
    pub velocity: Vec2,
    pub vertical_speed: f32,
    pub airborne: bool,
    pub crouching: bool,
    pub facing: f32,
    /// The facing as a unit vector.
    pub forward: Vec2,
    pub health: f32,
    pub ammo: u32,
    pub speed_boost: Boost,
    /// Multiplies the ranges of sight, hearing and smell.
    pub senses_boost: Boost,
    /// The first tick at which it can shoot or strike again.
    pub ready_tick: u32,
    /// This tick's command, already clamped.
    pub command: Command,
    pub touches: Vec<Touch>,
    pub record: Record,
}

/// What the summary tells about an agent.
#[derive(Default)]
pub(crate) struct Record {
    pub goal: String,
    pub fault: Option<String>,
    pub shots: u32,
    pub hits: u32,
    pub friendly_hits: u32,
    pub kills: u32,
    pub deaths: u32,
    pub metrics: BTreeMap<String, f64>,
    pub messages_sent: u32,
    pub messages_received: u32,
}

impl Body {
    pub(crate) fn new(agent: AgentId, setting: &Setting, placement: &Placement, seed: u64) -> Self {
        let member = &setting.society[agent];
        let spec = setting.society.body(agent);
        let hull = (spec.locomotion == Locomotion::Tracks).then(|| {
            let seed = Random::derive_seed(seed, &format!(":hull:{}", member.name));
            Hull::new(spec.shape.radius, spec.top_speed(&setting.rules), placement.facing, seed)
        });
        Self {
            agent,
            spec: spec.clone(),
            shape: spec.shape,
            hull,
            life: if placement.spawn_tick == 0 { Life::Alive } else { Life::Unspawned },
            position: placement.position,
            walk_velocity: Vec2::ZERO,
            velocity: Vec2::ZERO,
            vertical_speed: 0.0,
            airborne: false,
            crouching: false,
            facing: wrap(placement.facing),
            forward: direction(placement.facing),
            health: member.health,
            ammo: member.ammo,
            speed_boost: Boost::NONE,
            senses_boost: Boost::NONE,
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
        self.shape.posture(self.crouching).height
    }

    pub(crate) fn radius(&self) -> f32 {
        self.shape.radius
    }

    pub(crate) fn eye(&self) -> Vec3 {
        self.position + Vec3::Y * self.shape.posture(self.crouching).eye
    }

    pub(crate) fn chest(&self) -> Vec3 {
        self.position + Vec3::Y * self.shape.posture(self.crouching).chest
    }

    /// The heading in which it looks and shoots.
    pub(crate) fn aim(&self) -> f32 {
        self.hull.as_ref().map_or(self.facing, |hull| hull.turret)
    }

    /// The aim as a unit vector.
    pub(crate) fn gaze(&self) -> Vec2 {
        self.hull.as_ref().map_or(self.forward, |hull| direction(hull.turret))
    }

    pub(crate) fn obey(&mut self, command: Command) {
        self.command = match self.spec.locomotion {
            Locomotion::Legs => command.clamped(),
            Locomotion::Tracks => command.clamped_as_levers(),
        };
    }

    pub(crate) fn feel(&mut self, touch: Touch) {
        let is_new = touch.touched == Touched::Hit || self.touches.iter().all(|known| known.touched != touch.touched);
        if is_new && self.touches.len() < MAX_TOUCHES {
            self.touches.push(touch);
        }
    }

    pub(crate) fn die(&mut self) {
        self.life = Life::Dead;
        self.record.deaths += 1;
        self.health = 0.0;
        self.velocity = Vec2::ZERO;
    }

    /// An event that this body caused.
    pub(crate) fn event(&self, kind: EventKind, tick: u32, position: Vec3) -> Event {
        Event { tick, agent: self.agent, position, kind }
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

impl State for Body {
    fn add_to(&self, hash: &mut StateHash) {
        let Self {
            hull,
            life,
            position,
            walk_velocity,
            velocity,
            vertical_speed,
            airborne,
            crouching,
            facing,
            forward,
            health,
            ammo,
            speed_boost,
            senses_boost,
            ready_tick,
            // These are fixed by the plan.
            agent: _,
            spec: _,
            shape: _,
            // The next tick replaces these, and the record is only for the summary.
            command: _,
            touches: _,
            record: _,
        } = self;
        hash.add(hull).add(&(*life as u32)).add(health).add(ammo).add(ready_tick).add(speed_boost).add(senses_boost);
        hash.add(position).add(walk_velocity).add(velocity).add(vertical_speed).add(airborne).add(crouching);
        hash.add(facing).add(forward);
    }
}

pub(crate) fn widest_radius(bodies: &[Body]) -> f32 {
    bodies.iter().map(Body::radius).fold(0.0, f32::max)
}
