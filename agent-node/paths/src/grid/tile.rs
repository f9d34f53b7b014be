//! A tile: a square of 16 by 16 cells, with the moves that can be made from each.

use muss_protocol::IVec2;

use super::moves::{MOVES, MoveRules, move_cost};

/// The cells along one edge of a tile.
pub(crate) const TILE_SIZE: i32 = 16;
pub(crate) const TILE_CELLS: usize = (TILE_SIZE * TILE_SIZE) as usize;
const PADDED_SIZE: i32 = TILE_SIZE + 2;

/// The tile that a cell is in.
#[inline]
pub(crate) fn tile_of(cell: IVec2) -> IVec2 {
    cell >> TILE_SIZE.ilog2()
}

/// A cell's index in its tile's arrays.
#[inline]
pub(crate) fn index_in_tile(cell: IVec2) -> usize {
    ((cell.y & (TILE_SIZE - 1)) * TILE_SIZE + (cell.x & (TILE_SIZE - 1))) as usize
}

/// How far the cell with this index is from its tile's first cell.
#[inline]
pub(crate) fn offset_in_tile(index: usize) -> IVec2 {
    IVec2::new(index as i32 & (TILE_SIZE - 1), index as i32 >> TILE_SIZE.ilog2())
}

/// The index of a cell's neighbour. For a move that leaves the tile, it is a valid index of no meaning.
#[inline]
pub(crate) fn neighbour_index(index: usize, direction: usize) -> usize {
    index.wrapping_add_signed((MOVES[direction].y * TILE_SIZE + MOVES[direction].x) as isize) % TILE_CELLS
}

/// Returns a bit for each move from a cell of that `cost` which would lower its neighbour's entry in `costs`.
/// It takes no branch, and that gives the searches most of their speed.
#[inline]
pub(crate) fn improving_moves(index: usize, cost: u32, costs: &[u32; TILE_CELLS]) -> u8 {
    let mut moves = 0;
    for direction in 0..MOVES.len() {
        moves |= u8::from(cost + move_cost(direction) < costs[neighbour_index(index, direction)]) << direction;
    }
    moves
}

/// Every point from `low` to `high` inclusive, row by row.
#[inline]
pub(crate) fn rectangle(low: IVec2, high: IVec2) -> impl Iterator<Item = IVec2> {
    (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| IVec2::new(x, y)))
}

/// A value for each cell of a tile and of a border one cell wide, by offset from the tile's first cell.
pub(super) struct PaddedTile<T>([T; (PADDED_SIZE * PADDED_SIZE) as usize]);

impl<T: Copy> PaddedTile<T> {
    pub(super) fn new(value: impl Fn(IVec2) -> T) -> Self {
        Self(std::array::from_fn(|index| value(IVec2::new(index as i32 % PADDED_SIZE, index as i32 / PADDED_SIZE) - 1)))
    }

    pub(super) fn get(&self, offset: IVec2) -> T {
        self.0[Self::index(offset)]
    }

    pub(super) fn set(&mut self, offset: IVec2, value: T) {
        self.0[Self::index(offset)] = value;
    }

    fn index(offset: IVec2) -> usize {
        ((offset.y + 1) * PADDED_SIZE + offset.x + 1) as usize
    }
}

/// The height of the ground in each cell, or `None` where a soldier does not fit.
pub(super) type Heights = PaddedTile<Option<f32>>;

pub(crate) struct Tile {
    /// For each cell: a bit for each of [`MOVES`] that can be made from it.
    pub moves: [u8; TILE_CELLS],
    /// Whether the tile and its border are all open floor at height 0.
    pub is_bare: bool,
    /// A bit for each cell in which a soldier fits.
    open: [u64; TILE_CELLS / 64],
    /// `None` if every height is 0.
    heights: Option<Box<[f32; TILE_CELLS]>>,
}

impl Tile {
    pub(super) fn new(heights: &Heights, rules: MoveRules) -> Self {
        let is_open = |cell: usize| u64::from(heights.get(offset_in_tile(cell)).is_some());
        let own_heights: [f32; TILE_CELLS] =
            std::array::from_fn(|cell| heights.get(offset_in_tile(cell)).unwrap_or(0.0));
        Self {
            moves: possible_moves(heights, rules),
            is_bare: heights.0.iter().all(|&height| height == Some(0.0)),
            open: std::array::from_fn(|word| (0..64).fold(0, |open, bit| open | is_open(word * 64 + bit) << bit)),
            heights: own_heights.iter().any(|&height| height != 0.0).then(|| Box::new(own_heights)),
        }
    }

    #[inline]
    pub(crate) fn is_open(&self, index: usize) -> bool {
        self.open[index / 64] >> (index % 64) & 1 == 1
    }

    #[inline]
    pub(crate) fn can_move(&self, index: usize, direction: usize) -> bool {
        self.moves[index] & 1 << direction != 0
    }

    /// The height of the ground in a cell, or `None` if a soldier does not fit there.
    #[inline]
    pub(crate) fn height(&self, index: usize) -> Option<f32> {
        self.is_open(index).then(|| self.heights.as_ref().map_or(0.0, |heights| heights[index]))
    }
}

/// A diagonal move never cuts a corner: both pairs of straight moves that make it up must be possible.
fn possible_moves(heights: &Heights, rules: MoveRules) -> [u8; TILE_CELLS] {
    // Every comparison with NaN is false, so a blocked cell joins no other.
    let heights = PaddedTile(heights.0.map(|height| height.unwrap_or(f32::NAN)));
    let joins = |one: f32, other: f32| (one - other).abs() <= rules.max_rise;
    std::array::from_fn(|cell| {
        let here = heights.get(offset_in_tile(cell));
        let neighbours = MOVES.map(|step| heights.get(offset_in_tile(cell) + step));
        let joins_via = |via: usize, to: usize| joins(here, neighbours[via]) & joins(neighbours[via], neighbours[to]);
        let is_possible = |to: usize| {
            if to.is_multiple_of(2) {
                joins(here, neighbours[to])
            } else {
                rules.has_diagonals & joins_via(to - 1, to) & joins_via((to + 1) % 8, to)
            }
        };
        (0..MOVES.len()).fold(0, |moves, direction| moves | u8::from(is_possible(direction)) << direction)
    })
}
