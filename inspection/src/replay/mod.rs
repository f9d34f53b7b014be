//! Reads a recorded match back: its summary, whether it plays again the same, and why an agent did what it did.

mod explain;
mod verify;

use std::path::Path;

pub use explain::{ActionOutcome, Death, Decision, ExplainOptions, Explanation, explain};
use muss_laboratory::{Error, Observer};
use muss_world::Summary;
pub use verify::verify;

use crate::Recording;

/// The summary of a match, as far as it was recorded.
pub fn summary(recording: &Path, observer: &dyn Observer) -> Result<Summary, Error> {
    Recording::open(recording, observer)?.summary()
}
