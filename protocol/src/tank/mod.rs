//! The tank: its measurements, and the body that it has with each gun.

mod guns;

use crate::{
    BodyKind,
    body::{BodySpec, Locomotion, Posture, Senses, Shape, Weapons},
    instruments::BOX_MARGIN,
    soldier,
};
pub use crate::{
    body::Gun,
    instruments::{Echo, EchoKind, Instruments, PROBE_REACH, Probe, Target, travel},
};

/// The radius of the disc around the hull, which is what collides.
pub const RADIUS: f32 = 2.5;
pub const HEIGHT: f32 = 2.2;
/// In metres a second, before each tank's jitter.
pub const TOP_SPEED: f32 = crate::body::TRACKS_SPEED;
/// Half the width of a tank's swept box.
pub const BOX_HALF_WIDTH: f32 = RADIUS + BOX_MARGIN;

impl BodyKind {
    /// The standard body of this kind. [`Society::body`](crate::Society::body) gives the one that an agent has.
    pub fn spec(self) -> BodySpec {
        self.gun().map_or_else(BodySpec::soldier, tank_with)
    }

    /// The radius of the standard body of this kind.
    pub fn radius(self) -> f32 {
        self.spec().shape.radius
    }
}

fn tank_with(gun: Gun) -> BodySpec {
    // Its gun is level with a standing soldier's chest, so that a flat shot hits one.
    let posture = Posture { height: HEIGHT, eye: soldier::eye(false), chest: soldier::chest(false) };
    BodySpec {
        own_rules: None,
        model: "tank".into(),
        locomotion: Locomotion::Tracks,
        speed: 1.0,
        shape: Shape { radius: RADIUS, standing: posture, crouching: posture },
        weapons: Weapons { gun: Some(gun), breaks_solids: true, strikes: false },
        senses: Senses { instruments: true, ..Senses::default() },
    }
}
