//! Moves bodies through the terrain: one file for each locomotion.

mod driving;
mod spots;
mod walking;

pub(crate) use driving::drive;
pub(crate) use spots::{nearest_spot, put_down, spots_around};
pub(crate) use walking::walk;
