//! A body as data: how it moves, its shape, its weapons and its senses.
//!
//! Code asks what a body can do, and never which body it is. So a new body needs no new code.

mod convert;
mod senses;

use std::ops::RangeInclusive;

pub use senses::Senses;

pub use crate::wire::body_spec::Locomotion;
use crate::{Rules, soldier};

/// The top speed on tracks, in metres a second.
pub(crate) const TRACKS_SPEED: f32 = 8.0;

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodySpec {
    /// What a viewer draws: "soldier" or "tank". Any other name is drawn as a plain shape.
    pub model: String,
    pub locomotion: Locomotion,
    /// Multiplies the usual speed of its locomotion.
    pub speed: f32,
    pub shape: Shape,
    pub weapons: Weapons,
    pub senses: Senses,
    /// Its role's rules, if they differ from the scenario's.
    pub own_rules: Option<Rules>,
}

/// An upright, round shape, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shape {
    pub radius: f32,
    pub standing: Posture,
    pub crouching: Posture,
}

/// Heights above the feet.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Posture {
    pub height: f32,
    pub eye: f32,
    /// Shots leave the body here, and others aim here.
    pub chest: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Weapons {
    /// `None` is the rifle that the scenario's rules describe.
    pub gun: Option<Gun>,
    /// Whether its shots damage obstacles and trees.
    pub breaks_solids: bool,
    /// Whether it can strike at close range.
    pub strikes: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gun {
    pub damage: f32,
    pub speed: f32,
    pub range: f32,
    /// Seconds from one shot to the next.
    pub interval: f32,
    /// Degrees to each side.
    pub spread: f32,
}

impl BodySpec {
    pub const SPEEDS: RangeInclusive<f32> = 0.0..=4.0;
    pub const MAX_MODEL_BYTES: usize = 100;

    pub(crate) fn soldier() -> Self {
        let posture = |crouching| Posture {
            height: soldier::height(crouching),
            eye: soldier::eye(crouching),
            chest: soldier::chest(crouching),
        };
        Self {
            model: "soldier".into(),
            locomotion: Locomotion::Legs,
            speed: 1.0,
            shape: Shape { radius: soldier::RADIUS, standing: posture(false), crouching: posture(true) },
            weapons: Weapons { gun: None, breaks_solids: false, strikes: true },
            senses: Senses { sight: true, hearing: true, smell: true, ..Senses::default() },
            own_rules: None,
        }
    }

    /// The rules that this body plays by, given the scenario's.
    #[inline]
    pub fn rules<'a>(&'a self, usual: &'a Rules) -> &'a Rules {
        self.own_rules.as_ref().unwrap_or(usual)
    }

    /// In metres a second, with no boost.
    #[inline]
    pub fn top_speed(&self, rules: &Rules) -> f32 {
        match self.locomotion {
            Locomotion::Legs => self.speed * self.rules(rules).run_speed,
            Locomotion::Tracks => self.speed * TRACKS_SPEED,
        }
    }

    #[inline]
    pub fn gun(&self, rules: &Rules) -> Gun {
        let rules = self.rules(rules);
        self.weapons.gun.unwrap_or(Gun {
            damage: rules.shot_damage,
            speed: rules.shot_speed,
            range: rules.shot_range,
            interval: rules.shot_interval,
            spread: rules.shot_spread,
        })
    }
}

impl Locomotion {
    /// The radii that a body may have. The agents' map is baked for a soldier, so nothing wider walks.
    pub fn radii(self) -> RangeInclusive<f32> {
        match self {
            Self::Legs => 0.25..=soldier::RADIUS,
            Self::Tracks => 0.5..=10.0,
        }
    }

    /// The heights that a body of this radius may have. On legs it is a capsule, which is at least as tall as wide.
    pub fn heights(self, radius: f32) -> RangeInclusive<f32> {
        match self {
            Self::Legs => 2.0 * radius..=soldier::height(false),
            Self::Tracks => 0.5..=10.0,
        }
    }
}

impl Shape {
    #[inline]
    pub fn posture(&self, crouching: bool) -> Posture {
        if crouching { self.crouching } else { self.standing }
    }

    /// The same proportions at another size. It never crouches lower than it is wide.
    pub fn resized(&self, radius: f32, height: f32) -> Self {
        let scale = height / self.standing.height;
        let lowest = height.min(2.0 * radius);
        let scaled = |posture: Posture| Posture {
            height: (posture.height * scale).clamp(lowest, height),
            eye: posture.eye * scale,
            chest: posture.chest * scale,
        };
        Self { radius, standing: Posture { height, ..scaled(self.standing) }, crouching: scaled(self.crouching) }
    }
}

impl Gun {
    pub const DAMAGES: RangeInclusive<f32> = 0.0..=1e6;
    pub const SPEEDS: RangeInclusive<f32> = 1.0..=2000.0;
    pub const RANGES: RangeInclusive<f32> = 1.0..=1000.0;
    pub const INTERVALS: RangeInclusive<f32> = 0.01..=60.0;
    pub const SPREADS: RangeInclusive<f32> = 0.0..=45.0;
}
