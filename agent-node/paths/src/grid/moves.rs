//! The eight moves from a cell to its neighbours, and what they cost.

use muss_protocol::IVec2;

/// A direction is an index in this list. The even ones are straight, and each diagonal lies between the two straight
/// moves that make it up.
pub(crate) const MOVES: [IVec2; 8] = [
    IVec2::new(1, 0),
    IVec2::new(1, 1),
    IVec2::new(0, 1),
    IVec2::new(-1, 1),
    IVec2::new(-1, 0),
    IVec2::new(-1, -1),
    IVec2::new(0, -1),
    IVec2::new(1, -1),
];
pub(crate) const EAST: usize = 0;
pub(crate) const NORTH: usize = 2;
pub(crate) const WEST: usize = 4;
pub(crate) const SOUTH: usize = 6;

/// Move costs. Their ratio is √2 to seven digits, and a path through every cell of the largest map fits a `u32`.
pub(crate) const STRAIGHT: u32 = 985;
pub(crate) const DIAGONAL: u32 = 1393;

#[inline]
pub(crate) fn move_cost(direction: usize) -> u32 {
    STRAIGHT + (direction % 2) as u32 * (DIAGONAL - STRAIGHT)
}

/// Which moves between open cells are allowed.
#[derive(Clone, Copy)]
pub(super) struct MoveRules {
    /// The greatest difference in height between the two cells.
    pub max_rise: f32,
    pub has_diagonals: bool,
}

/// The numbers of the bits that are set, lowest first. A set of directions is kept as bits.
#[inline]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        if bits == 0 {
            return None;
        }
        let lowest = bits.trailing_zeros() as usize;
        bits &= bits - 1;
        Some(lowest)
    })
}
