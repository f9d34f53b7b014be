//! The rigid disc and the turret of a body on tracks.

use muss_protocol::{Random, geometry::wrap};

use crate::state_hash::{State, StateHash};

/// In kilograms, for a hull of `STANDARD_RADIUS`. Mass grows with the area of the disc.
const STANDARD_MASS: f32 = 30_000.0;
const STANDARD_RADIUS: f32 = 2.5;
/// The share of its speed that a hull loses in a second along its tracks.
pub(crate) const ROLLING_DRAG: f32 = 1.25;
/// The share of its spin that it loses in a second.
pub(crate) const SPIN_DRAG: f32 = 6.0;
/// In degrees a second.
const TOP_SPIN: f32 = 90.0;
/// How far each hull's mass, thrust and torque may be from the standard.
const JITTER: f32 = 0.04;

pub(crate) struct Hull {
    /// In degrees a second.
    pub spin: f32,
    /// The turret's heading.
    pub turret: f32,
    pub mass: f32,
    /// The moment of inertia.
    pub inertia: f32,
    pub thrust: f32,
    pub torque: f32,
}

impl Hull {
    pub(super) fn new(radius: f32, top_speed: f32, facing: f32, seed: u64) -> Self {
        let mut random = Random::new(seed);
        let mut jitter = |standard: f32| standard * random.between(1.0 - JITTER, 1.0 + JITTER);
        let inertia = |mass: f32| mass * radius * radius / 2.0;
        let scale = radius / STANDARD_RADIUS;
        let standard_mass = STANDARD_MASS * scale * scale;
        let mass = jitter(standard_mass);
        Self {
            spin: 0.0,
            turret: wrap(facing),
            mass,
            inertia: inertia(mass),
            thrust: jitter(standard_mass * ROLLING_DRAG * top_speed),
            torque: jitter(inertia(standard_mass) * SPIN_DRAG * TOP_SPIN.to_radians()),
        }
    }
}

impl State for Hull {
    fn add_to(&self, hash: &mut StateHash) {
        let Self { spin, turret, mass, inertia, thrust, torque } = self;
        hash.add(spin).add(turret).add(mass).add(inertia).add(thrust).add(torque);
    }
}
