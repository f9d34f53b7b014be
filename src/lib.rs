//! muss as a library: describe a match, and play it in this process.
//!
//! ```
//! let lineup = muss::Lineup::new("duel")?.brain("red", "classic");
//! let summary = muss::Arena::new(lineup.plan(1)?)?.finish();
//! assert_eq!(summary.agents.len(), 2);
//! # Ok::<(), muss::Error>(())
//! ```

mod arena;
pub mod catalogue;
mod error;
mod lineup;

pub use arena::Arena;
pub use error::{Error, Failure};
pub use lineup::Lineup;
pub use muss_world::{Ending, Plan, Summary};
