//! The authoritative world: scenarios, physics, senses and the rules of a match, and a server around them.
//!
//! [`World`] does no I/O and reads no clock. [`server`] holds the sockets and the time.

mod body;
mod cores;
mod digest;
mod items;
mod physics;
mod plan;
mod point_grid;
mod recorded;
mod ruins;
mod scenario;
mod senses;
mod sequencer;
pub mod server;
mod summary;
mod weapons;
mod world;

pub use muss_sandbox::Error as ScenarioError;
pub use plan::Plan;
pub use scenario::{Scenario, Script};
pub use summary::{AgentSummary, Ending, RadioCounts, Summary};
pub use world::{Lap, World};
