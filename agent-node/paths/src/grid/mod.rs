//! The grid: one storey of square cells, kept in tiles.

pub(crate) mod astar;
mod layout;
pub(crate) mod moves;
mod open_list;
mod rasterise;
mod regions;
pub(crate) mod tile;

use std::sync::Arc;

pub(crate) use layout::Layout;
use muss_protocol::{IVec2, Level, Solid, Vec2, geometry::flat, moving_ai, soldier::STEP};

use self::{
    moves::{DIAGONAL, EAST, MOVES, MoveRules, NORTH, SOUTH, STRAIGHT, WEST},
    rasterise::Rasteriser,
    regions::Regions,
    tile::{Heights, TILE_SIZE, Tile, index_in_tile, rectangle, tile_of},
};
use crate::{patched::Patched, progress::reported};

/// A clone shares every tile that it has not changed.
#[derive(Clone)]
pub(crate) struct Grid {
    pub layout: Layout,
    rules: MoveRules,
    /// All bare tiles point to one allocation.
    tiles: Patched<Arc<Tile>>,
    regions: Arc<Regions>,
}

impl Grid {
    pub(crate) fn of_level(level: &Level) -> Self {
        let layout = Layout::of_level(level);
        let rules = MoveRules {
            max_rise: STEP.max(0.8 * layout.cell_size) + 0.01,
            has_diagonals: !level.navigation.four_neighbours,
        };
        let rasteriser = Rasteriser::new(level, level.solids.iter(), layout);
        Self::new(layout, rules, |tile| (!rasteriser.is_bare(tile)).then(|| rasteriser.heights(tile)))
    }

    /// Its cells have a size of 1, and the first starts at the origin.
    pub(crate) fn of_moving_ai(map: &moving_ai::Map, has_diagonals: bool) -> Self {
        let layout = Layout::new(map.size(), IVec2::ZERO, Vec2::ZERO, 1.0);
        let heights = |tile| Some(Heights::new(|offset| map.is_open(tile * TILE_SIZE + offset).then_some(0.0)));
        Self::new(layout, MoveRules { max_rise: 0.0, has_diagonals }, heights)
    }

    /// `heights` returns `None` for a bare tile.
    fn new(layout: Layout, rules: MoveRules, heights: impl Fn(IVec2) -> Option<Heights>) -> Self {
        let bare = Arc::new(Tile::new(&Heights::new(|_| Some(0.0)), rules));
        let make_tile = |tile| match heights(tile) {
            Some(heights) => Arc::new(Tile::new(&heights, rules)),
            None => bare.clone(),
        };
        let tiles = reported("cells", layout.tile_count(), rectangle(IVec2::ZERO, layout.tiles - 1));
        let tiles: Patched<_> = tiles.map(make_tile).collect();
        let regions = Arc::new(Regions::new(&layout, |tile| &tiles[layout.tile_number(tile)]));
        Self { layout, rules, tiles, regions }
    }

    /// The first and last of the tiles whose moves a solid can change.
    pub(crate) fn tiles_under(&self, solid: &Solid) -> (IVec2, IVec2) {
        self.layout.tiles_near(flat(solid.base) - solid.reach(), flat(solid.base) + solid.reach())
    }

    /// Closes the cells under a solid. Regions are not updated, so a search within one may then find no path.
    pub(crate) fn block(&mut self, solid: &Solid) {
        let layout = self.layout;
        let is_clear = |cell| solid.clearance(layout.centre(cell)).0 >= layout.margin();
        let (first, last) = self.tiles_under(solid);
        for tile in rectangle(first, last) {
            let height = |cell| self.height(cell).filter(|&ground| ground + STEP >= solid.top() || is_clear(cell));
            let changed = Tile::new(&Heights::new(|offset| height(tile * TILE_SIZE + offset)), self.rules);
            self.tiles.set(layout.tile_number(tile), Arc::new(changed));
        }
    }

    /// Opens the cells under a solid that is `gone`, except those that the solids still `standing` block.
    pub(crate) fn clear<'a>(&mut self, gone: &Solid, level: &Level, standing: impl Iterator<Item = &'a Solid>) {
        let layout = self.layout;
        let rasteriser = Rasteriser::new(level, standing, layout);
        let (first, last) = self.tiles_under(gone);
        for tile in rectangle(first, last) {
            self.tiles.set(layout.tile_number(tile), Arc::new(Tile::new(&rasteriser.heights(tile), self.rules)));
        }
        self.regions = Arc::new(Regions::new(&layout, |tile| self.tile(tile)));
    }

    #[inline]
    pub(crate) fn tile(&self, tile: IVec2) -> &Tile {
        &self.tiles[self.layout.tile_number(tile)]
    }

    #[inline]
    pub(crate) fn can_move(&self, cell: IVec2, direction: usize) -> bool {
        self.tile(tile_of(cell)).can_move(index_in_tile(cell), direction)
    }

    /// The height of the ground in a cell, or `None` if a soldier does not fit there.
    #[inline]
    pub(crate) fn height(&self, cell: IVec2) -> Option<f32> {
        if !self.layout.contains(cell) {
            return None;
        }
        self.tile(tile_of(cell)).height(index_in_tile(cell))
    }

    /// Both cells must be open.
    pub(crate) fn are_connected(&self, one: IVec2, other: IVec2) -> bool {
        self.regions.region_of(one) == self.regions.region_of(other)
    }

    /// The heuristic: the cost of crossing `offset` with nothing in the way.
    #[inline]
    pub(crate) fn estimate(&self, offset: IVec2) -> u32 {
        let extra_for_diagonal = if self.rules.has_diagonals { DIAGONAL - STRAIGHT } else { STRAIGHT };
        STRAIGHT * offset.abs().max_element() as u32 + extra_for_diagonal * offset.abs().min_element() as u32
    }

    /// The open cell that is nearest to `place` among those that `accepts` takes, given each with its height.
    /// It looks in squares of doubling size, up to `within` from the place.
    pub(crate) fn nearest_cell(&self, place: Vec2, within: f32, accepts: impl Fn(IVec2, f32) -> bool) -> Option<IVec2> {
        let layout = &self.layout;
        let is_accepted = |&cell: &IVec2| self.height(cell).is_some_and(|ground| accepts(cell, ground));
        let own_cell = layout.cell(place);
        if is_accepted(&own_cell) {
            return Some(own_cell);
        }
        // The bits of floats that are not negative sort as the floats do.
        let distance = |&cell: &IVec2| layout.centre(cell).distance_squared(place).to_bits();
        let doubling = std::iter::successors(Some(layout.cell_size), |radius| Some(radius * 2.0));
        let mut radii = doubling.take_while(|&radius| radius < within).chain([within]);
        radii.find_map(|radius| {
            rectangle(layout.cell(place - radius), layout.cell(place + radius)).filter(is_accepted).min_by_key(distance)
        })
    }

    /// Whether a straight walk stays on open cells. It may start on a blocked one, as a soldier beside a wall does.
    pub(crate) fn is_straight_walk(&self, from: Vec2, to: Vec2) -> bool {
        let layout = &self.layout;
        let last = layout.cell(to);
        let mut cell = layout.cell(from);
        let mut tile_position = tile_of(cell);
        let mut tile = self.tile(tile_position);
        if tile.is_bare && tile_of(last) == tile_position {
            return true;
        }
        // Visit each cell that the line crosses. `exit` is the share of the line at which it leaves the present column
        // and the present row.
        let line = to - from;
        let share_per_cell = layout.cell_size / line.abs();
        let mut exit = (layout.cell_size / 2.0 - (from - layout.centre(cell)) * line.signum()) / line.abs();
        while cell != last {
            let direction = if cell.y == last.y || (cell.x != last.x && exit.x < exit.y) {
                exit.x += share_per_cell.x;
                if last.x > cell.x { EAST } else { WEST }
            } else {
                exit.y += share_per_cell.y;
                if last.y > cell.y { NORTH } else { SOUTH }
            };
            let next = cell + MOVES[direction];
            let leaves_a_wall = || !tile.is_open(index_in_tile(cell)) && self.height(next).is_some_and(|y| y <= STEP);
            if !tile.can_move(index_in_tile(cell), direction) && !leaves_a_wall() {
                return false;
            }
            cell = next;
            if tile_of(cell) != tile_position {
                tile_position = tile_of(cell);
                tile = self.tile(tile_position);
            }
        }
        true
    }
}
