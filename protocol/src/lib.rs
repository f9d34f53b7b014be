//! What the processes of muss say to each other: the link, the radio, and the types that both carry.
//!
//! [`wire`] is the link's schema as generated. What the simulation computes with has a domain type here, made
//! from its wire type once, by a conversion that validates it. What is only displayed stays a wire type.

mod command;
mod deprecated;
mod entropy;
pub mod geometry;
pub mod kqml;
mod level;
pub mod link;
pub mod moving_ai;
pub mod packed;
mod parts;
mod percept;
pub mod radio;
mod random;
pub mod recording;
mod rules;
mod setting;
mod society;
pub mod tank;

pub use command::{Command, Commands, Speech};
pub use deprecated::text;
pub use glam::{IVec2, Vec2, Vec3};
pub use level::{Finder, Level, Navigation, Solid, SolidKind, soldier};
pub use percept::{Delivery, Percept, Percepts, Scent, Sight, Sighting, Sound, Thing, Touch, Touched};
pub use random::{Random, Turns};
pub use rules::Rule;
pub use setting::{Briefing, Seat, Setting, Task};
pub use society::{AgentId, Association, AssociationId, Member, Society, Stranger};
pub use wire::{BodyKind, Brain, ItemKind, Rules, SoundKind};

/// The messages of `muss.proto`.
#[allow(clippy::large_enum_variant)]
pub mod wire {
    include!(concat!(env!("OUT_DIR"), "/muss.rs"));

    /// The messages of `recording.proto`.
    pub mod recording {
        include!(concat!(env!("OUT_DIR"), "/muss.recording.rs"));
    }
}

/// A wire message that makes no sense. It names the field.
#[derive(Debug, thiserror::Error)]
#[error("the link carried a bad {0}")]
pub struct Invalid(pub &'static str);

pub(crate) fn require(holds: bool, field: &'static str) -> Result<(), Invalid> {
    if holds { Ok(()) } else { Err(Invalid(field)) }
}
