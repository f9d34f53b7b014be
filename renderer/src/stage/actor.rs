//! One agent as it is shown.

use std::sync::Arc;

use glam::{FloatExt, Vec2, Vec3};
use muss_protocol::{
    AgentId,
    body::{BodySpec, Locomotion},
    geometry::wrap,
    wire::Body,
};

use super::animation::{Animation, Death, LONG_AGO, Motion, Playing};

/// In metres a second.
const CROUCH_RATE: f32 = 4.0;

#[derive(Clone, Debug)]
pub(crate) struct Actor {
    pub(crate) id: AgentId,
    pub(crate) body: Arc<BodySpec>,
    pub(crate) feet: Vec3,
    pub(crate) velocity: Vec2,
    /// The heading of its turret, if it has one.
    turret: f32,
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
    pub(crate) fn new(body: &Body, spec: Arc<BodySpec>) -> Self {
        let mut actor = Self {
            id: AgentId(body.agent),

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
            eye_height: spec.shape.posture(body.crouching).eye,
            body: spec,
        };
        if body.health <= 0.0 {
            actor.die(LONG_AGO);
        }
        actor
    }

    pub(crate) fn is_alive(&self) -> bool {
        self.health > 0.0
    }

    /// Whether it looks and aims with a turret, and not the way that it faces.
    pub(crate) fn has_turret(&self) -> bool {
        match self.body.locomotion {
            Locomotion::Legs => false,
            Locomotion::Tracks => true,
        }
    }

    pub(crate) fn height(&self) -> f32 {
        self.body.shape.posture(self.crouching).height
    }

    /// The scale that fits a model of this radius and standing height to its body.
    pub(crate) fn scale_of_model(&self, radius: f32, height: f32) -> Vec3 {
        let shape = &self.body.shape;
        Vec3::new(shape.radius / radius, shape.standing.height / height, shape.radius / radius)
    }

    /// Where its eyes are in the simulation.
    pub(crate) fn sight_origin(&self) -> Vec3 {
        self.feet + Vec3::Y * self.eye_height
    }

    /// Where cameras and labels take its eyes to be. On a turret that is the top, which has a clear view.
    pub(crate) fn eye(&self) -> Vec3 {
        if self.has_turret() { self.feet + Vec3::Y * self.height() } else { self.sight_origin() }
    }

    /// The heading in which it looks and shoots.
    pub(crate) fn aim(&self) -> f32 {
        if self.has_turret() { self.turret } else { self.facing }
    }

    pub(crate) fn chest(&self) -> Vec3 {
        let standing = self.body.shape.standing;
        self.eye() - Vec3::Y * (standing.eye - standing.chest)
    }

    pub(super) fn die(&mut self, time: f32) {
        self.animation.death = Some(Playing { clip: Death::ALL[self.id.index() % Death::ALL.len()], since: time });
    }

    /// Interpolates its state between two snapshots.
    pub(super) fn place(&mut self, earlier: &Body, later: &Body, fraction: f32) {
        self.feet = feet(earlier).lerp(feet(later), fraction);
        self.facing = earlier.facing + wrap(later.facing - earlier.facing) * fraction;
        self.turret = earlier.turret + wrap(later.turret - earlier.turret) * fraction;
        self.velocity = Vec2::new(later.velocity_x, later.velocity_z);
        self.pitch = FloatExt::lerp(earlier.pitch, later.pitch, fraction);
        self.crouching = later.crouching;
        self.health = later.health;
        self.ammo = later.ammo;
        self.kills = later.kills;
    }

    /// Advances its animation. `won` is `None` until the match is over, after which everyone stands still.
    pub(super) fn animate(&mut self, body: &Body, won: Option<bool>, time: f32, elapsed: f32) {
        // A kill is known a little before it is shown. After that, one who lives has respawned.
        if self.is_alive() && self.animation.death.is_some_and(|death| death.since <= time) {
            *self = Self::new(body, self.body.clone());
        }
        let shape = &self.body.shape;
        let eye_height = if self.is_alive() { shape.posture(self.crouching).eye } else { shape.radius };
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

/// Whether all the numbers that place the body are finite and of a sensible size.
pub(super) fn is_valid(body: &Body) -> bool {
    let numbers = [body.x, body.y, body.z, body.velocity_x, body.velocity_z, body.facing, body.pitch, body.turret];
    numbers.iter().all(|number| number.abs() < 1e6) && body.health.is_finite()
}
