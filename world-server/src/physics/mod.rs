//! The level's geometry, and soldiers and tanks moving through it.

mod cells;
mod driving;
mod movement;
mod rays;
mod screens;
mod terrain;

pub(crate) use driving::{Hull, drive_tanks};
pub(crate) use movement::move_bodies;
pub(crate) use rays::Outlook;
pub(crate) use terrain::Terrain;
