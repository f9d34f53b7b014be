//! The level's geometry, and soldiers moving through it.

mod cells;
mod movement;
mod terrain;

pub(crate) use movement::move_bodies;
pub(crate) use terrain::Terrain;
