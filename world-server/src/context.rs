//! The parts of the world that weapons, items and senses read during a tick.

use muss_protocol::Setting;

use crate::{point_grid::PointGrid, terrain::Terrain};

#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub tick: u32,
    pub setting: &'a Setting,
    pub terrain: &'a Terrain,
    /// Where the living bodies are.
    pub crowd: &'a PointGrid,
}
