//! Converting between places in the level, cells and tiles.

use muss_protocol::{IVec2, Level, Vec2, soldier::RADIUS};

use super::tile::{TILE_SIZE, tile_of};

/// A cell is (column, row). The map is padded with blocked cells to a whole number of tiles.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    /// In metres.
    pub cell_size: f32,
    /// The first and last cells that are not padding.
    pub first: IVec2,
    pub last: IVec2,
    /// The number of tiles along each axis.
    pub tiles: IVec2,
    /// The place of the low corner of cell (0, 0).
    origin: Vec2,
}

impl Layout {
    /// Four tiles meet at the middle of the level, so that their seams favour neither half of it.
    pub(crate) fn of_level(level: &Level) -> Self {
        let cells = level.cells().as_ivec2();
        Self::new(cells, (-cells / 2).rem_euclid(IVec2::splat(TILE_SIZE)), -level.size / 2.0, level.cell)
    }

    /// `corner` is the place of the low corner of the cell `first`.
    pub(crate) fn new(cells: IVec2, first: IVec2, corner: Vec2, cell_size: f32) -> Self {
        let last = first + cells - 1;
        Self { cell_size, first, last, tiles: tile_of(last) + 1, origin: corner - first.as_vec2() * cell_size }
    }

    /// How far an open cell's centre is from any obstacle. It is never much less than half a cell, so that no thin
    /// wall can pass between two open cells.
    #[inline]
    pub(crate) fn margin(&self) -> f32 {
        (RADIUS + 0.05).max(self.cell_size / 2.0 - 0.004)
    }

    #[inline]
    pub(crate) fn contains(&self, cell: IVec2) -> bool {
        cell.cmpge(self.first).all() && cell.cmple(self.last).all()
    }

    /// The cell that a place is in, or the nearest one if the place is off the map.
    #[inline]
    pub(crate) fn cell(&self, place: Vec2) -> IVec2 {
        ((place - self.origin) / self.cell_size).as_ivec2().clamp(self.first, self.last)
    }

    #[inline]
    pub(crate) fn centre(&self, cell: IVec2) -> Vec2 {
        self.origin + (cell.as_vec2() + 0.5) * self.cell_size
    }

    #[inline]
    pub(crate) fn tile_count(&self) -> usize {
        self.tiles.element_product() as usize
    }

    /// Tiles are numbered row by row.
    #[inline]
    pub(crate) fn tile_number(&self, tile: IVec2) -> usize {
        (tile.y * self.tiles.x + tile.x) as usize
    }

    #[inline]
    pub(crate) fn tile_with_number(&self, number: usize) -> IVec2 {
        IVec2::new(number as i32 % self.tiles.x, number as i32 / self.tiles.x)
    }

    /// The first and last of the tiles whose moves can be changed by something within this rectangle.
    pub(crate) fn tiles_near(&self, low: Vec2, high: Vec2) -> (IVec2, IVec2) {
        let reach = self.margin() + self.cell_size;
        (tile_of(self.cell(low - reach)), tile_of(self.cell(high + reach)))
    }
}
