//! Attacking by a combat program. The body faces the enemy by itself, and the program works the rest.

use std::sync::Arc;

use muss_protocol::{
    Thing, Vec2,
    geometry::{flat, right_of},
};

use super::{
    Behaviour, Intent, Means, Target,
    gunnery::{Quarry, engage},
    seek::hunt,
};
use crate::program::{Action, Code, ControlUnit, Links, Sensor};

/// A run that takes more goes on at the next tick, and the controls stay as they were meanwhile.
const INSTRUCTIONS_PER_TICK: usize = 256;
/// A shot that will miss by more than this is not worth a reading.
const NEAR_MISS_METRES: f32 = 1.0;
const ROOM_METRES: f32 = 1.5;
const MAX_LEAD: f32 = 2.0;

#[derive(Clone, Copy, Default)]
struct Controls {
    /// Towards the enemy, and to the right of that.
    stick: Vec2,
    lead: Option<f32>,
    shoot: bool,
    strike: bool,
    crouch: bool,
    jump: bool,
}

pub(super) struct ProgrammedAttack {
    target: Target,
    unit: ControlUnit,
    /// Those of the last run that finished, and those of the run under way.
    controls: Controls,
    next_controls: Controls,
}

impl ProgrammedAttack {
    pub(super) fn new(target: Target, code: Arc<Code>) -> Self {
        Self { target, unit: ControlUnit::new(code), controls: Controls::default(), next_controls: Controls::default() }
    }
}

impl Behaviour for ProgrammedAttack {
    fn act(&mut self, means: &mut Means) -> Intent {
        let quarry = means.gunner.choose(self.target, means.tactics, means.knowledge);
        let Some(quarry) = quarry.filter(|quarry| quarry.is_on_sight) else { return hunt(self.target, means) };
        means.navigator.stop();
        let towards = (quarry.place - means.knowledge.place()).normalize_or(Vec2::Y);
        let mut wiring = Wiring { means, quarry, right: right_of(towards), controls: &mut self.next_controls };
        if self.unit.run(INSTRUCTIONS_PER_TICK, &mut wiring).is_some() {
            self.controls = std::mem::take(&mut self.next_controls);
        }
        let Controls { stick, lead, shoot, strike, crouch, jump } = self.controls;
        let stick = stick.clamp(Vec2::NEG_ONE, Vec2::ONE).clamp_length_max(1.0);
        let moving = Intent {
            crouch,
            jump,
            ..Intent::moving(towards * stick.x + right_of(towards) * stick.y, "running its program")
        };
        let aimed = engage(moving, Quarry { lead, ..quarry }, means.tactics, means.knowledge);
        Intent { shoot: aimed.shoot && shoot, strike: aimed.strike && strike, ..aimed }
    }
}

struct Wiring<'a, 'm> {
    means: &'a mut Means<'m>,
    quarry: Quarry,
    right: Vec2,
    controls: &'a mut Controls,
}

impl Wiring<'_, '_> {
    /// Of the most threatening shot in the last look: 1 if it will pass on the right, -1 on the left, or else 0.
    fn shot_side(&self) -> f32 {
        let knowledge = &*self.means.knowledge;
        let misses = knowledge.sightings.iter().filter_map(|sighting| {
            let Thing::Shot { velocity } = sighting.thing else { return None };
            let offset = flat(sighting.position) + velocity * (knowledge.now - knowledge.looked_at) - knowledge.place();
            let closing = velocity - knowledge.velocity;
            let arrival = -offset.dot(closing) / closing.length_squared();
            (arrival > 0.0).then(|| (offset + closing * arrival).dot(self.right))
        });
        misses
            .filter(|miss| miss.abs() < NEAR_MISS_METRES)
            .min_by_key(|miss| miss.abs().to_bits())
            .map_or(0.0, f32::signum)
    }
}

impl Links for Wiring<'_, '_> {
    fn sense(&mut self, sensor: Sensor) -> f32 {
        let knowledge = &*self.means.knowledge;
        let has_room = |way| f32::from(self.means.has_room(way, ROOM_METRES));
        match sensor {
            Sensor::EnemyDistance => knowledge.distance(self.quarry.place),
            // In tens, which puts them in the range of the constants.
            Sensor::Health => knowledge.health / 10.0,
            Sensor::Ammo => knowledge.ammo as f32 / 10.0,
            Sensor::ShotSide => self.shot_side(),
            Sensor::OwnDrift => knowledge.velocity.dot(self.right),
            Sensor::EnemyDrift => self.quarry.velocity.dot(self.right),
            Sensor::Room => has_room(self.right) - has_room(-self.right),
            Sensor::Chance => self.means.random.between(-1.0, 1.0),
        }
    }

    fn act(&mut self, action: Action, amount: f32) {
        let controls = &mut *self.controls;
        match action {
            Action::Forward | Action::Advance => controls.stick.x += amount,
            Action::Back => controls.stick.x -= amount,
            Action::Right | Action::Strafe => controls.stick.y += amount,
            Action::Left => controls.stick.y -= amount,
            Action::Lead => controls.lead = Some(amount.clamp(-MAX_LEAD, MAX_LEAD)),
            Action::Shoot | Action::ShootIf => controls.shoot |= amount > 0.0,
            Action::Strike => controls.strike = true,
            Action::Crouch => controls.crouch = true,
            Action::Jump => controls.jump = true,
        }
    }

    fn seconds(&self) -> f32 {
        self.means.knowledge.now
    }
}
