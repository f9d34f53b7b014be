//! muss as a library: describe a match, and play it in this process.
//!
//! ```
//! let lineup = muss::Lineup::new("duel")?.brain("red", "classic");
//! let summary = muss::Arena::new(lineup.plan(1)?)?.finish();
//! assert_eq!(summary.agents.len(), 2);
//! # Ok::<(), muss::Error>(())
//! ```
//!
//! [`Arena::step`] plays one tick inside a loop of your own, and [`Arena::seat`] gives a seat to your [`Reasoner`].

mod arena;
pub mod catalogue;
mod error;
mod lineup;
mod reasoner;

pub use arena::Arena;
pub use error::{Error, Failure};
pub use lineup::Lineup;
pub use muss_protocol::{
    AgentId, Command, Percept, Sighting, Thing, geometry, kqml,
    wire::{Body, Snapshot},
};
pub use muss_world::{Ending, Plan, Summary};
pub use reasoner::{Reasoner, Turn};
