//! A tank's measurements, its guns, and what its instruments read.

use glam::Vec2;

pub use crate::wire::echo::{Kind as EchoKind, Probe};
use crate::{AgentId, BodyKind, Invalid, Society, geometry::right_of, require, soldier, wire};

/// Of the disc round the hull, which is what collides.
pub const RADIUS: f32 = 2.5;
pub const HEIGHT: f32 = 2.2;
/// In metres a second, before each tank's jitter.
pub const TOP_SPEED: f32 = 8.0;
/// How far the probes reach beyond the hull.
pub const PROBE_REACH: f32 = 8.0;
/// Half the width of the swept box, which leaves a little room on each side.
pub const BOX_HALF_WIDTH: f32 = RADIUS + 0.3;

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

impl BodyKind {
    /// The kinds of tank, by the name of their weapon.
    pub const TANKS: [(&str, Self); 3] =
        [("cannon", Self::Cannon), ("machine-gun", Self::MachineGun), ("long-gun", Self::LongGun)];

    pub fn is_tank(self) -> bool {
        self != Self::Soldier
    }

    pub fn radius(self) -> f32 {
        if self.is_tank() { RADIUS } else { soldier::RADIUS }
    }

    /// `None` for a soldier, whose rifle is in the rules.
    pub fn gun(self) -> Option<Gun> {
        match self {
            Self::Soldier => None,
            Self::Cannon => Some(Gun { damage: 40.0, speed: 90.0, range: 260.0, interval: 2.5, spread: 0.6 }),
            Self::MachineGun => Some(Gun { damage: 3.0, speed: 140.0, range: 260.0, interval: 0.3, spread: 1.5 }),
            Self::LongGun => Some(Gun { damage: 70.0, speed: 160.0, range: 380.0, interval: 5.0, spread: 0.2 }),
        }
    }
}

impl Probe {
    pub const ALL: [Self; 3] = [Self::Box, Self::Left, Self::Right];

    /// Where it points, on a tank that travels along this unit vector.
    pub fn direction(self, travel: Vec2) -> Vec2 {
        match self {
            Self::Box => travel,
            Self::Left => (travel - right_of(travel)) * std::f32::consts::FRAC_1_SQRT_2,
            Self::Right => (travel + right_of(travel)) * std::f32::consts::FRAC_1_SQRT_2,
        }
    }
}

/// The way that the probes look: ahead, unless the tank is backing.
pub fn travel(forward: Vec2, velocity: Vec2) -> Vec2 {
    const BACKING_SPEED: f32 = 0.5;
    if velocity.dot(forward) < -BACKING_SPEED { -forward } else { forward }
}

/// All that a tank senses.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Instruments {
    /// The turret's heading.
    pub turret: f32,
    /// The hull's turning, in degrees a second.
    pub spin: f32,
    /// The nearest enemy.
    pub target: Option<Target>,
    /// For each probe, the nearest thing of each kind.
    pub echoes: Vec<Echo>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Target {
    pub agent: AgentId,
    pub place: Vec2,
    pub velocity: Vec2,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Echo {
    pub probe: Probe,
    pub kind: EchoKind,
    /// Along the probe, from the hull.
    pub distance: f32,
    /// The point that was met, and the way out of the thing there.
    pub place: Vec2,
    pub normal: Vec2,
    pub velocity: Vec2,
}

impl From<&Echo> for wire::Echo {
    fn from(&Echo { probe, kind, distance, place, normal, velocity }: &Echo) -> Self {
        let [place, normal, velocity] = [place, normal, velocity].map(|vector| Some(vector.into()));
        Self { probe: probe.into(), kind: kind.into(), distance, place, normal, velocity }
    }
}

impl From<&Instruments> for wire::Instruments {
    fn from(instruments: &Instruments) -> Self {
        let target = instruments.target.map(|Target { agent, place, velocity }| wire::Target {
            agent: agent.0,
            place: Some(place.into()),
            velocity: Some(velocity.into()),
        });
        let echoes = instruments.echoes.iter().map(Into::into).collect();
        Self { turret: instruments.turret, spin: instruments.spin, target, echoes }
    }
}

impl Instruments {
    pub(crate) fn from_wire(instruments: wire::Instruments, society: &Society) -> Result<Self, Invalid> {
        let wire::Instruments { turret, spin, target, echoes } = instruments;
        require(turret.is_finite() && spin.is_finite(), "instruments")?;
        let vector = |vector: Option<wire::Place>| {
            vector.map(Vec2::from).filter(|vector| vector.is_finite()).ok_or(Invalid("instruments"))
        };
        let read_target = |wire::Target { agent, place, velocity }| {
            Ok(Target { agent: society.agent(agent)?, place: vector(place)?, velocity: vector(velocity)? })
        };
        let read_echo = |echo: wire::Echo| {
            let (place, normal, velocity) = (vector(echo.place)?, vector(echo.normal)?, vector(echo.velocity)?);
            Ok(Echo { probe: echo.probe(), kind: echo.kind(), distance: echo.distance, place, normal, velocity })
        };
        let echoes = echoes.into_iter().map(read_echo).collect::<Result<_, _>>()?;
        Ok(Self { turret, spin, target: target.map(read_target).transpose()?, echoes })
    }
}
