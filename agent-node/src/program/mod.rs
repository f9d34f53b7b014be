//! Combat programs: their genes, their text, how they are bred, and the unit that runs them.

mod compile;
mod control_unit;
mod genome;
mod text;
mod variation;

pub(crate) use compile::{Code, compile};
pub(crate) use control_unit::{ControlUnit, Links};
pub(crate) use genome::{Action, Sensor};
pub use genome::{Base, Genome};
