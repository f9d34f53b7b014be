//! One storey of square cells.

pub(super) mod astar;
mod frame;
mod frontier;
mod regions;
mod survey;
pub(super) mod tile;

use std::sync::Arc;

pub(super) use frame::Frame;
use muss_protocol::{IVec2, Level, Solid, Vec2, geometry::flat, moving_ai, soldier::STEP};

use self::{
    regions::Regions,
    survey::Survey,
    tile::{EAST, MOVES, NORTH, SIDE, SOUTH, Stride, Tile, WEST, Window, rectangle, tile_of, within},
};
use super::patched::Patched;

/// The costs of moves. Their ratio is √2 to seven digits, and a path through every cell of the largest map fits a `u32`.
pub(super) const STRAIGHT: u32 = 985;
pub(super) const DIAGONAL: u32 = 1393;

pub(super) fn cost_of(step: usize) -> u32 {
    STRAIGHT + (step % 2) as u32 * (DIAGONAL - STRAIGHT)
}

/// A clone shares its cells, until it is amended.
#[derive(Clone)]
pub(super) struct Grid {
    pub frame: Frame,
    stride: Stride,
    /// The plain ones are all one.
    tiles: Patched<Arc<Tile>>,
    regions: Arc<Regions>,
}

impl Grid {
    pub(super) fn of_level(level: &Level) -> Self {
        let (frame, has_diagonals) = (Frame::of(level), !level.navigation.four_neighbours);
        let stride = Stride { highest_rise: STEP.max(0.8 * frame.side) + 0.01, has_diagonals };
        let survey = Survey::new(level, level.solids.iter(), frame);
        Self::new(frame, stride, |tile| (!survey.is_bare(tile)).then(|| survey.footing(tile)))
    }

    /// Its cells have a side of 1, and the first starts at the origin.
    pub(super) fn of_map(map: &moving_ai::Map, has_diagonals: bool) -> Self {
        let frame = Frame::new(map.size(), IVec2::ZERO, Vec2::ZERO, 1.0);
        let footing = |tile| Some(Window::new(|offset| map.is_open(tile * SIDE + offset).then_some(0.0)));
        Self::new(frame, Stride { highest_rise: 0.0, has_diagonals }, footing)
    }

    fn new(frame: Frame, stride: Stride, footing: impl Fn(IVec2) -> Option<Window<Option<f32>>>) -> Self {
        let plain = Arc::new(Tile::new(&Window::new(|_| Some(0.0)), stride));
        let tile = |tile| footing(tile).map_or_else(|| plain.clone(), |footing| Arc::new(Tile::new(&footing, stride)));
        let tiles: Patched<_> = rectangle(IVec2::ZERO, frame.tiles - 1).map(tile).collect();
        let regions = Arc::new(Regions::new(&frame, |tile| &tiles[frame.number(tile)]));
        Self { frame, stride, tiles, regions }
    }

    /// The first and last tiles that a solid bears on.
    pub(super) fn tiles_under(&self, solid: &Solid) -> (IVec2, IVec2) {
        self.frame.tiles_near(flat(solid.base) - solid.reach(), flat(solid.base) + solid.reach())
    }

    /// Closes the cells under a solid. Regions are left as they are, so a search may yet find that there is no way.
    pub(super) fn block(&mut self, solid: &Solid) {
        let (frame, (first, last)) = (self.frame, self.tiles_under(solid));
        let is_clear = |cell| solid.clearance(frame.centre(cell)).0 >= frame.margin();
        for tile in rectangle(first, last) {
            let footing = |cell| self.footing(cell).filter(|&ground| ground + STEP >= solid.top() || is_clear(cell));
            let amended = Tile::new(&Window::new(|offset| footing(tile * SIDE + offset)), self.stride);
            self.tiles.set(frame.number(tile), Arc::new(amended));
        }
    }

    /// Opens the cells under a solid of the level that is `gone`, as far as those still `standing` allow.
    pub(super) fn clear<'a>(&mut self, gone: &Solid, level: &Level, standing: impl Iterator<Item = &'a Solid>) {
        let (frame, (first, last)) = (self.frame, self.tiles_under(gone));
        let survey = Survey::new(level, standing, frame);
        for tile in rectangle(first, last) {
            self.tiles.set(frame.number(tile), Arc::new(Tile::new(&survey.footing(tile), self.stride)));
        }
        self.regions = Arc::new(Regions::new(&frame, |tile| self.tile(tile)));
    }

    pub(super) fn tile(&self, tile: IVec2) -> &Tile {
        &self.tiles[self.frame.number(tile)]
    }

    pub(super) fn can_move(&self, cell: IVec2, step: usize) -> bool {
        self.tile(tile_of(cell)).moves[within(cell)] & 1 << step != 0
    }

    /// The height of the ground, if a soldier fits there.
    pub(super) fn footing(&self, cell: IVec2) -> Option<f32> {
        self.frame.contains(cell).then(|| self.tile(tile_of(cell)).footing(within(cell))).flatten()
    }

    /// Of two open cells.
    pub(super) fn are_connected(&self, one: IVec2, other: IVec2) -> bool {
        self.regions.of(one) == self.regions.of(other)
    }

    /// What a diagonal move adds to a straight one.
    pub(super) fn slant(&self) -> u32 {
        if self.stride.has_diagonals { DIAGONAL - STRAIGHT } else { STRAIGHT }
    }

    /// The cost of going this far with nothing in the way.
    pub(super) fn estimate(&self, way: IVec2) -> u32 {
        STRAIGHT * way.abs().max_element() as u32 + self.slant() * way.abs().min_element() as u32
    }

    /// The open cell that is nearest to `place` among those that `suit`, no further than `within`.
    pub(super) fn nearest(&self, place: Vec2, within: f32, suits: impl Fn(IVec2, f32) -> bool) -> Option<IVec2> {
        let frame = &self.frame;
        let suits = |&cell: &IVec2| self.footing(cell).is_some_and(|ground| suits(cell, ground));
        let distance = |cell: &IVec2| frame.centre(*cell).distance_squared(place).to_bits();
        let radii = std::iter::successors(Some(frame.side), |radius| Some(radius * 2.0));
        let mut radii = radii.take_while(|&radius| radius < within).chain([within]);
        let cells = |radius: f32| rectangle(frame.cell(place - radius), frame.cell(place + radius));
        let nearest = || radii.find_map(|radius| cells(radius).filter(suits).min_by_key(distance));
        Some(frame.cell(place)).filter(suits).or_else(nearest)
    }

    /// Whether a straight walk stays on open cells. It may start on a blocked one, as a soldier beside a wall does.
    pub(super) fn is_straight_walk(&self, from: Vec2, to: Vec2) -> bool {
        let (frame, way) = (&self.frame, to - from);
        let (mut cell, last) = (frame.cell(from), frame.cell(to));
        let (mut tile, mut tile_place) = (self.tile(tile_of(cell)), tile_of(cell));
        if tile.is_plain && tile_of(last) == tile_place {
            return true;
        }
        let share_per_cell = frame.side / way.abs();
        let mut exit = (frame.side / 2.0 - (from - frame.centre(cell)) * way.signum()) / way.abs();
        while cell != last {
            let step = if cell.y == last.y || (cell.x != last.x && exit.x < exit.y) {
                exit.x += share_per_cell.x;
                if last.x > cell.x { EAST } else { WEST }
            } else {
                exit.y += share_per_cell.y;
                if last.y > cell.y { NORTH } else { SOUTH }
            };
            let next = cell + MOVES[step];
            let leaves_a_wall = || !tile.is_open(within(cell)) && self.footing(next).is_some_and(|y| y <= STEP);
            if tile.moves[within(cell)] & 1 << step == 0 && !leaves_a_wall() {
                return false;
            }
            cell = next;
            if tile_of(cell) != tile_place {
                (tile, tile_place) = (self.tile(tile_of(cell)), tile_of(cell));
            }
        }
        true
    }
}
