//! A square of cells, and the moves that can be made from each.

use muss_protocol::IVec2;

pub(crate) const SIDE: i32 = 16;
pub(crate) const CELLS: usize = (SIDE * SIDE) as usize;
/// The eight moves. Each diagonal lies between the two straight moves that make it up.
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

/// The tile that a cell is in.
pub(crate) fn tile_of(cell: IVec2) -> IVec2 {
    cell >> SIDE.ilog2()
}

/// A cell's number within its tile.
pub(crate) fn within(cell: IVec2) -> usize {
    ((cell.y & (SIDE - 1)) * SIDE + (cell.x & (SIDE - 1))) as usize
}

/// The cell with that number, from its tile's first.
pub(crate) fn offset(within: usize) -> IVec2 {
    IVec2::new(within as i32 & (SIDE - 1), within as i32 >> SIDE.ilog2())
}

/// Row by row, with both corners.
pub(crate) fn rectangle(low: IVec2, high: IVec2) -> impl Iterator<Item = IVec2> {
    (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| IVec2::new(x, y)))
}

/// The numbers of the bits that are set, lowest first.
pub(crate) fn bits(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}

/// A value for each cell of a tile, and of the ring of cells round it.
pub(super) struct Window<T>([T; ((SIDE + 2) * (SIDE + 2)) as usize]);

impl<T: Copy> Window<T> {
    pub(super) fn new(value: impl Fn(IVec2) -> T) -> Self {
        Self(std::array::from_fn(|index| value(IVec2::new(index as i32 % (SIDE + 2), index as i32 / (SIDE + 2)) - 1)))
    }

    pub(super) fn get(&self, offset: IVec2) -> T {
        self.0[((offset.y + 1) * (SIDE + 2) + offset.x + 1) as usize]
    }

    pub(super) fn set(&mut self, offset: IVec2, value: T) {
        self.0[((offset.y + 1) * (SIDE + 2) + offset.x + 1) as usize] = value;
    }
}

/// What a move between two cells may be.
#[derive(Clone, Copy)]
pub(crate) struct Stride {
    pub highest_rise: f32,
    pub has_diagonals: bool,
}

pub(crate) struct Tile {
    /// A bit for each of [`MOVES`].
    pub moves: [u8; CELLS],
    /// It and the ring round it are all bare floor.
    pub is_plain: bool,
    open: [u64; CELLS / 64],
    /// Left out where it is all 0.
    ground: Option<Box<[f32; CELLS]>>,
}

impl Tile {
    /// From the height of the ground, wherever a soldier fits. A diagonal needs both ways round it to be open.
    pub(super) fn new(footing: &Window<Option<f32>>, stride: Stride) -> Self {
        let heights = Window(footing.0.map(|ground| ground.unwrap_or(f32::NAN)));
        let joins = |one: f32, other: f32| (one - other).abs() <= stride.highest_rise;
        let moves = std::array::from_fn(|cell| {
            let (here, round) = (heights.get(offset(cell)), MOVES.map(|step| heights.get(offset(cell) + step)));
            let by_way_of = |side: usize, step: usize| joins(here, round[side]) & joins(round[side], round[step]);
            let is_possible = |step: usize| match step % 2 {
                0 => joins(here, round[step]),
                _ => stride.has_diagonals & by_way_of(step - 1, step) & by_way_of((step + 1) % 8, step),
            };
            (0..MOVES.len()).fold(0, |moves, step| moves | u8::from(is_possible(step)) << step)
        });
        let is_open = |cell: usize| u64::from(footing.get(offset(cell)).is_some());
        let ground: [f32; CELLS] = std::array::from_fn(|cell| footing.get(offset(cell)).unwrap_or(0.0));
        Self {
            moves,
            is_plain: footing.0.iter().all(|&ground| ground == Some(0.0)),
            open: std::array::from_fn(|word| (0..64).fold(0, |open, bit| open | is_open(word * 64 + bit) << bit)),
            ground: ground.iter().any(|&height| height != 0.0).then(|| Box::new(ground)),
        }
    }

    pub(crate) fn is_open(&self, within: usize) -> bool {
        self.open[within / 64] >> (within % 64) & 1 == 1
    }

    pub(crate) fn footing(&self, within: usize) -> Option<f32> {
        self.is_open(within).then(|| self.ground.as_ref().map_or(0.0, |ground| ground[within]))
    }
}
