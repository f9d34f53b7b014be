//! Where the cells are.

use muss_protocol::{IVec2, Level, Vec2, soldier::RADIUS};

use super::tile::{SIDE, tile_of};

/// A cell is (column, row). The map is padded with blocked cells to whole tiles.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub side: f32,
    /// The first and last cells that are not padding.
    pub first: IVec2,
    pub last: IVec2,
    pub tiles: IVec2,
    corner: Vec2,
}

impl Frame {
    /// Four tiles meet at the middle of the level, so that their seams favour no side of it.
    pub(crate) fn of(level: &Level) -> Self {
        let cells = level.cells().as_ivec2();
        Self::new(cells, (-cells / 2).rem_euclid(IVec2::splat(SIDE)), -level.size / 2.0, level.cell)
    }

    pub(crate) fn new(cells: IVec2, first: IVec2, corner: Vec2, side: f32) -> Self {
        let last = first + cells - 1;
        Self { side, first, last, tiles: tile_of(last) + 1, corner: corner - first.as_vec2() * side }
    }

    /// How far an open cell's centre is from any obstacle. It is nearly half a cell at least, so no wall is missed.
    pub(crate) fn margin(&self) -> f32 {
        (RADIUS + 0.05).max(self.side / 2.0 - 0.004)
    }

    pub(crate) fn contains(&self, cell: IVec2) -> bool {
        cell.cmpge(self.first).all() && cell.cmple(self.last).all()
    }

    /// The nearest cell.
    pub(crate) fn cell(&self, place: Vec2) -> IVec2 {
        ((place - self.corner) / self.side).as_ivec2().clamp(self.first, self.last)
    }

    pub(crate) fn centre(&self, cell: IVec2) -> Vec2 {
        self.corner + (cell.as_vec2() + 0.5) * self.side
    }

    pub(crate) fn tile_count(&self) -> usize {
        self.tiles.element_product() as usize
    }

    pub(crate) fn number(&self, tile: IVec2) -> usize {
        (tile.y * self.tiles.x + tile.x) as usize
    }

    pub(crate) fn tile(&self, number: usize) -> IVec2 {
        IVec2::new(number as i32 % self.tiles.x, number as i32 / self.tiles.x)
    }

    /// The first and last of the tiles whose moves something within this rectangle can change.
    pub(crate) fn tiles_near(&self, low: Vec2, high: Vec2) -> (IVec2, IVec2) {
        let reach = self.margin() + self.side;
        (tile_of(self.cell(low - reach)), tile_of(self.cell(high + reach)))
    }
}
