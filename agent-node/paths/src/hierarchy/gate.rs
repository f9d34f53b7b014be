//! Gates: the cells on a tile's edge by which a path may cross into the next tile.

use muss_protocol::IVec2;

use crate::grid::{Layout, moves::MOVES, tile::TILE_SIZE};

/// A slot is one of the positions on a tile's edges where a gate can be. They are numbered edge by edge, in the order
/// of the straight moves.
pub(super) const SLOTS: usize = 4 * TILE_SIZE as usize;

/// The direction of the move that leaves the tile at a slot.
#[inline]
pub(super) fn exit_direction(slot: usize) -> usize {
    slot / TILE_SIZE as usize * 2
}

/// How far a slot's cell is from its tile's first cell.
#[inline]
pub(super) fn slot_offset(slot: usize) -> IVec2 {
    let outwards = MOVES[exit_direction(slot)];
    let along = slot as i32 % TILE_SIZE;
    outwards.max(IVec2::ZERO) * (TILE_SIZE - 1) + (1 - outwards.abs()) * along
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Gate {
    pub tile: IVec2,
    pub slot: usize,
}

impl Gate {
    #[inline]
    pub(super) fn from_number(number: u32, layout: &Layout) -> Self {
        Self { tile: layout.tile_with_number(number as usize / SLOTS), slot: number as usize % SLOTS }
    }

    #[inline]
    pub(super) fn number(self, layout: &Layout) -> u32 {
        (layout.tile_number(self.tile) * SLOTS + self.slot) as u32
    }

    #[inline]
    pub(super) fn cell(self) -> IVec2 {
        self.tile * TILE_SIZE + slot_offset(self.slot)
    }

    /// The gate that faces this one, one move away in the next tile.
    #[inline]
    pub(super) fn twin(self) -> Self {
        Self { tile: self.tile + MOVES[exit_direction(self.slot)], slot: self.slot ^ (SLOTS / 2) }
    }
}
