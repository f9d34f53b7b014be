//! How a mind gets to a place: it keeps a route from `muss_paths`, follows it, and steers round crates and bodies.

mod avoidance;
mod crates;
mod navigator;
mod own_map;
mod progress;
mod solver;
mod trip;

pub(crate) use muss_paths::Map;
pub use navigator::SEARCH_BUDGET;
pub(crate) use navigator::{Navigator, Way};
pub use solver::{Searched, Solver};
