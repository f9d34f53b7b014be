//! Instruments: the sense that gives three probes, and the place of the nearest enemy.

use glam::Vec2;

pub use crate::wire::echo::{Kind as EchoKind, Probe};
use crate::{AgentId, Invalid, Society, geometry::right_of, require, wire};

/// How far the probes reach beyond the body.
pub const PROBE_REACH: f32 = 8.0;
/// How much wider than the body the swept box is, on each side.
pub const BOX_MARGIN: f32 = 0.3;

impl Probe {
    pub const ALL: [Self; 3] = [Self::Box, Self::Left, Self::Right];

    /// The direction of this probe, on a body that travels along the unit vector `travel`.
    pub fn direction(self, travel: Vec2) -> Vec2 {
        match self {
            Self::Box => travel,
            Self::Left => (travel - right_of(travel)) * std::f32::consts::FRAC_1_SQRT_2,
            Self::Right => (travel + right_of(travel)) * std::f32::consts::FRAC_1_SQRT_2,
        }
    }
}

/// The direction in which the probes look: ahead, unless the body is reversing.
pub fn travel(forward: Vec2, velocity: Vec2) -> Vec2 {
    const BACKING_SPEED: f32 = 0.5;
    if velocity.dot(forward) < -BACKING_SPEED { -forward } else { forward }
}

/// A body on tracks always feels its `turret` and `spin`. The rest is empty unless it has the sense of instruments.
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
    /// The point where the probe met the thing, and the normal of its surface there.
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
            Ok(Echo {
                probe: echo.probe(),
                kind: echo.kind(),
                distance: echo.distance,
                place: vector(echo.place)?,
                normal: vector(echo.normal)?,
                velocity: vector(echo.velocity)?,
            })
        };
        let echoes = echoes.into_iter().map(read_echo).collect::<Result<_, _>>()?;
        Ok(Self { turret, spin, target: target.map(read_target).transpose()?, echoes })
    }
}
