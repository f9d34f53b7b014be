//! A uniform grid that lists, for each cell, the fixed things near it.

use std::ops::ControlFlow;

use muss_protocol::Vec2;

const MAX_CELLS_ACROSS: f32 = 1024.0;
/// Cells grow until their lists together fit in this.
const MAX_ENTRIES: f32 = 4_000_000.0;

#[derive(Clone)]
pub(super) struct Cells<T = u32> {
    corner: Vec2,
    side: f32,
    columns: usize,
    rows: usize,
    /// Where each cell's list starts in `entries`.
    starts: Vec<u32>,
    entries: Vec<T>,
}

impl Cells {
    /// `bounds` has the low and high corner of each thing.
    pub(super) fn new(size: Vec2, usual_side: f32, bounds: &[(Vec2, Vec2)]) -> Self {
        let entries_at = |side: f32| -> f32 {
            bounds.iter().map(|&(low, high)| ((high - low).min(size) / side + 1.0).element_product()).sum()
        };
        let mut side = usual_side.max(size.max_element() / MAX_CELLS_ACROSS);
        while entries_at(side) > MAX_ENTRIES && side < size.max_element() {
            side *= 2.0;
        }
        let (columns, rows) = ((size.x / side).ceil() as usize, (size.y / side).ceil() as usize);
        let mut cells = Self { corner: -size / 2.0, side, columns, rows, starts: Vec::new(), entries: Vec::new() };
        let mut pairs = Vec::new();
        for (&(low, high), thing) in bounds.iter().zip(0..) {
            let ((left, near), (right, far)) = (cells.locate(low), cells.locate(high));
            pairs
                .extend((near..=far).flat_map(|row| (left..=right).map(move |column| (row * columns + column, thing))));
        }
        pairs.sort_unstable();
        cells.starts = (0..=columns * rows).map(|cell| pairs.partition_point(|pair| pair.0 < cell) as u32).collect();
        cells.entries = pairs.into_iter().map(|(_, thing)| thing).collect();
        cells
    }

    /// The average length of the lists that are not empty.
    pub(super) fn crowding(&self) -> usize {
        self.entries.len() / self.starts.windows(2).filter(|ends| ends[0] < ends[1]).count().max(1)
    }

    /// The same cells, with every `count` things of a list packed into one entry.
    pub(super) fn packed<T>(&self, count: usize, pack: impl Fn(&[u32]) -> T) -> Cells<T> {
        let mut starts = vec![0];
        let mut entries = Vec::new();
        for ends in self.starts.windows(2) {
            entries.extend(self.entries[ends[0] as usize..ends[1] as usize].chunks(count).map(&pack));
            starts.push(entries.len() as u32);
        }
        let Self { corner, side, columns, rows, .. } = *self;
        Cells { corner, side, columns, rows, starts, entries }
    }
}

impl<T> Cells<T> {
    #[inline]
    fn locate(&self, place: Vec2) -> (usize, usize) {
        let cell = (place - self.corner) / self.side;
        ((cell.x as u32 as usize).min(self.columns - 1), (cell.y as u32 as usize).min(self.rows - 1))
    }

    #[inline]
    fn list(&self, column: usize, row: usize) -> &[T] {
        let cell = row * self.columns + column;
        &self.entries[self.starts[cell] as usize..self.starts[cell + 1] as usize]
    }

    pub(super) fn at(&self, place: Vec2) -> &[T] {
        let (column, row) = self.locate(place);
        self.list(column, row)
    }

    /// The entries of the cells that a rectangle touches. An entry may come more than once.
    pub(super) fn within(&self, low: Vec2, high: Vec2) -> impl Iterator<Item = &T> {
        let ((left, near), (right, far)) = (self.locate(low), self.locate(high));
        (near..=far).flat_map(move |row| {
            let (start, end) = (self.starts[row * self.columns + left], self.starts[row * self.columns + right + 1]);
            &self.entries[start as usize..end as usize]
        })
    }

    /// Visits the lists along a segment in order, each with the share of the way at which its cell ends.
    #[inline]
    pub(super) fn along(&self, from: Vec2, to: Vec2, mut visit: impl FnMut(&[T], f32) -> ControlFlow<()>) {
        let (mut column, mut row) = self.locate(from);
        let way = to - from;
        let share_per_cell = self.side / way.abs();
        let low = self.corner + Vec2::new(column as f32, row as f32) * self.side;
        let to_edge = Vec2::select(way.cmpgt(Vec2::ZERO), low + self.side - from, from - low);
        let mut exit = to_edge.max(Vec2::splat(f32::MIN_POSITIVE)) / way.abs();
        while visit(self.list(column, row), exit.min_element()).is_continue() && exit.min_element() < 1.0 {
            if exit.x < exit.y {
                column = column.wrapping_add_signed(if way.x > 0.0 { 1 } else { -1 });
                exit.x += share_per_cell.x;
            } else {
                row = row.wrapping_add_signed(if way.y > 0.0 { 1 } else { -1 });
                exit.y += share_per_cell.y;
            }
            if column >= self.columns || row >= self.rows {
                return;
            }
        }
    }
}
