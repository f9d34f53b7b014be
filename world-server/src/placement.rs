//! How each agent enters a match, and what the radio loses: the parts of a scenario that agents are not all told.

use std::ops::RangeInclusive;

use muss_protocol::{Task, Vec3};

/// What only the world and the agent's own node know about an agent.
#[derive(Clone, Debug)]
pub(crate) struct Placement {
    pub position: Vec3,
    pub facing: f32,
    /// Or [`Placement::NEVER`].
    pub spawn_tick: u32,
    /// Its brain is never replaced.
    pub is_fixed: bool,
    /// A built-in name, or a path from the scenario's folder.
    pub brain: String,
    pub task: Option<Task>,
    pub sight: SenseOptions,
    pub hearing: SenseOptions,
    pub smell: SmellOptions,
    pub decide_every: u32,
}

impl Placement {
    /// The spawn tick of an agent that only the game can bring in.
    pub(crate) const NEVER: u32 = u32::MAX;
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct SenseOptions {
    /// How many things it reports at most.
    pub memory: u32,
    /// Ticks from one refresh to the next.
    pub every: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct SmellOptions {
    /// With a range of 0, the agent smells nothing.
    pub range: f32,
    pub every: u32,
}

impl SmellOptions {
    pub(crate) const RANGES: RangeInclusive<f32> = 0.0..=100.0;
}

/// The simulated faults of the radio.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RadioFaults {
    /// The chance that one listener misses one message.
    pub loss: f32,
    pub delay_ticks: u32,
    pub range: f32,
}
