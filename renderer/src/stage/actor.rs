//! One agent as it is shown.

use glam::{FloatExt, Vec2, Vec3};
use muss_protocol::{AgentId, BodyKind, geometry::wrap, soldier, tank, wire::Body};

use super::animation::{Animation, Death, LONG_AGO, Motion, Playing};

/// In metres a second.
const CROUCH_RATE: f32 = 4.0;

#[derive(Clone, Debug)]
pub(crate) struct Actor {
    pub(crate) id: AgentId,
    pub(crate) body: BodyKind,
    pub(crate) feet: Vec3,
    pub(crate) velocity: Vec2,
    /// The heading of a tank's turret.
    pub(crate) turret: f32,
    pub(crate) facing: f32,
    pub(crate) pitch: f32,
    pub(crate) crouching: bool,
    pub(crate) health: f32,
    pub(crate) ammo: u32,
    pub(crate) kills: u32,
    pub(crate) animation: Animation,
    /// When it last attacked or was hit.
    pub(crate) fought_at: f32,
    pub(crate) hurt_at: f32,
    eye_height: f32,
}

impl Actor {
    pub(crate) fn new(body: &Body) -> Self {
        let mut actor = Self {
            id: AgentId(body.agent),
            body: BodyKind::Soldier,
            feet: feet(body),
            velocity: Vec2::ZERO,
            turret: body.turret,
            facing: body.facing,
            pitch: body.pitch,
            crouching: body.crouching,
            health: body.health,
            ammo: body.ammo,
            kills: body.kills,
            animation: Animation::new(body.facing, (body.agent as f32 * 0.618).fract()),
            fought_at: LONG_AGO,
            hurt_at: LONG_AGO,
            eye_height: soldier::eye(body.crouching),
        };
        if body.health <= 0.0 {
            actor.die(LONG_AGO);
        }
        actor
    }

    pub(super) fn of_kind(self, body: BodyKind) -> Self {
        Self { body, ..self }
    }

    pub(crate) fn is_alive(&self) -> bool {
        self.health > 0.0
    }

    pub(crate) fn eye(&self) -> Vec3 {
        self.feet + Vec3::Y * if self.body.is_tank() { tank::HEIGHT } else { self.eye_height }
    }

    /// The heading of its gun.
    pub(crate) fn aim(&self) -> f32 {
        if self.body.is_tank() { self.turret } else { self.facing }
    }

    pub(crate) fn chest(&self) -> Vec3 {
        self.eye() - Vec3::Y * (soldier::eye(false) - soldier::chest(false))
    }

    pub(super) fn die(&mut self, time: f32) {
        self.animation.death = Some(Playing { clip: Death::ALL[self.id.index() % Death::ALL.len()], since: time });
    }

    /// Stands it `share` of the way from one body to the next.
    pub(super) fn place(&mut self, earlier: &Body, later: &Body, share: f32) {
        self.feet = feet(earlier).lerp(feet(later), share);
        self.facing = earlier.facing + wrap(later.facing - earlier.facing) * share;
        self.turret = earlier.turret + wrap(later.turret - earlier.turret) * share;
        self.velocity = Vec2::new(later.velocity_x, later.velocity_z);
        self.pitch = FloatExt::lerp(earlier.pitch, later.pitch, share);
        (self.crouching, self.health, self.ammo, self.kills) = (later.crouching, later.health, later.ammo, later.kills);
    }

    /// `won` is known once the match is over, and everyone has stopped.
    pub(super) fn animate(&mut self, body: &Body, won: Option<bool>, time: f32, elapsed: f32) {
        let eye_height = if self.is_alive() { soldier::eye(self.crouching) } else { soldier::RADIUS };
        self.eye_height += (eye_height - self.eye_height).clamp(-CROUCH_RATE * elapsed, CROUCH_RATE * elapsed);
        if self.is_alive() {
            let velocity = if won.is_some() { Vec2::ZERO } else { Vec2::new(body.velocity_x, body.velocity_z) };
            let motion = Motion { velocity, facing: self.facing, crouching: self.crouching, airborne: body.airborne };
            self.animation.advance(motion, won == Some(true), time, elapsed);
        } else if self.animation.death.is_none() {
            self.die(time);
        }
    }
}

fn feet(body: &Body) -> Vec3 {
    Vec3::new(body.x, body.y, body.z)
}

/// Whether every number that places the body is usable.
pub(super) fn is_sound(body: &Body) -> bool {
    let numbers = [body.x, body.y, body.z, body.velocity_x, body.velocity_z, body.facing, body.pitch, body.turret];
    numbers.iter().all(|number| number.abs() < 1e6) && body.health.is_finite()
}
