//! A* over the grid and an agent's own crates, a budget of cells at a time.

use std::{cmp::Reverse, collections::BinaryHeap};

use muss_protocol::{Solid, Vec2, geometry::flat};

use super::grid::{Grid, MOVES};

const STRAIGHT: u32 = 10;
const DIAGONAL: u32 = 14;
/// The estimate counts for this many halves. Overrating it searches far fewer cells, for a path that smoothing
/// brings close to the shortest.
const HASTE_HALVES: u32 = 3;
/// A search gives up after this many cells, and settles for the nearest that it found.
const MAX_CELLS: usize = 400_000;
/// A search pays memory only for the pages that it touches, so that thousands of agents can search at once.
const PAGE_SIDE: usize = 16;
const NO_PAGE: u32 = u32::MAX;

pub(super) enum Search {
    /// The cells at which the path turns, last first. Where crates seal the goal off, it ends as near as it can.
    Found(Vec<usize>),
    Unfinished,
}

#[derive(Clone, Copy)]
struct Node {
    cost: u32,
    /// The move that reached it.
    step: u8,
    is_closed: bool,
}

pub(super) struct AStar {
    start: usize,
    goal: (usize, usize),
    /// For each page of the map: where its nodes start.
    pages: Vec<u32>,
    nodes: Vec<Node>,
    /// The estimated total, then the column and row.
    open: BinaryHeap<Reverse<(u32, u32, u32)>>,
    /// The estimate from it, and the cell.
    nearest: (u32, usize),
    expanded: usize,
}

impl AStar {
    pub(super) fn new(grid: &Grid, start: usize, goal: usize) -> Self {
        let frame = &grid.frame;
        Self {
            start,
            goal: (goal % frame.columns, goal / frame.columns),
            pages: vec![NO_PAGE; frame.columns.div_ceil(PAGE_SIDE) * frame.rows.div_ceil(PAGE_SIDE)],
            nodes: Vec::new(),
            open: BinaryHeap::new(),
            nearest: (u32::MAX, start),
            expanded: 0,
        }
    }

    pub(super) fn resume(&mut self, grid: &Grid, crates: &[Solid], budget: usize) -> Search {
        let columns = grid.frame.columns;
        if self.nodes.is_empty() {
            let (column, row) = (self.start % columns, self.start / columns);
            *self.node(grid, crates, column, row) = Node { cost: 0, step: 0, is_closed: false };
            self.open.push(Reverse((0, column as u32, row as u32)));
        }
        for _ in 0..budget {
            let is_over = self.nearest.0 == 0 || self.expanded == MAX_CELLS;
            let Some(Reverse((_, column, row))) = self.open.pop().filter(|_| !is_over) else {
                return Search::Found(self.turns(grid));
            };
            self.expand(grid, crates, column as usize, row as usize);
        }
        Search::Unfinished
    }

    fn expand(&mut self, grid: &Grid, crates: &[Solid], column: usize, row: usize) {
        let node = self.node(grid, crates, column, row);
        if std::mem::replace(&mut node.is_closed, true) {
            return;
        }
        let (cost, cell) = (node.cost, row * grid.frame.columns + column);
        self.expanded += 1;
        self.nearest = self.nearest.min((self.estimate(column, row), cell));
        for step in (0..MOVES.len()).filter(|step| grid.moves(cell) & 1 << step != 0) {
            let (column, row) = (column.wrapping_add_signed(MOVES[step].0), row.wrapping_add_signed(MOVES[step].1));
            let cost = cost + if step % 2 == 0 { STRAIGHT } else { DIAGONAL };
            let next = self.node(grid, crates, column, row);
            if !next.is_closed && cost < next.cost {
                (next.cost, next.step) = (cost, step as u8);
                self.open.push(Reverse((
                    cost + self.estimate(column, row) * HASTE_HALVES / 2,
                    column as u32,
                    row as u32,
                )));
            }
        }
    }

    fn estimate(&self, column: usize, row: usize) -> u32 {
        let (across, along) = (column.abs_diff(self.goal.0) as u32, row.abs_diff(self.goal.1) as u32);
        STRAIGHT * across.max(along) + (DIAGONAL - STRAIGHT) * across.min(along)
    }

    fn node(&mut self, grid: &Grid, crates: &[Solid], column: usize, row: usize) -> &mut Node {
        let page = row / PAGE_SIDE * grid.frame.columns.div_ceil(PAGE_SIDE) + column / PAGE_SIDE;
        if self.pages[page] == NO_PAGE {
            self.pages[page] = self.nodes.len() as u32;
            self.add_page(grid, crates, column - column % PAGE_SIDE, row - row % PAGE_SIDE);
        }
        &mut self.nodes[self.pages[page] as usize + within_page(column, row)]
    }

    /// Cells under a crate start closed.
    #[cold]
    fn add_page(&mut self, grid: &Grid, crates: &[Solid], column: usize, row: usize) {
        let (frame, first) = (&grid.frame, self.nodes.len());
        self.nodes.resize(first + PAGE_SIDE * PAGE_SIDE, Node { cost: u32::MAX, step: 0, is_closed: false });
        let page_low = frame.centre(row * frame.columns + column);
        let page_high = page_low + Vec2::splat((PAGE_SIDE - 1) as f32 * frame.side);
        for solid in crates {
            let reach = solid.reach() + frame.margin();
            let (low, high) = (page_low.max(flat(solid.base) - reach), page_high.min(flat(solid.base) + reach));
            for cell in frame.cells_within(low, high).filter(|_| low.cmple(high).all()) {
                let is_under = solid.clearance(frame.centre(cell)).0 < frame.margin();
                self.nodes[first + within_page(cell % frame.columns, cell / frame.columns)].is_closed |= is_under;
            }
        }
    }

    fn turns(&mut self, grid: &Grid) -> Vec<usize> {
        let (mut turns, mut cell, mut later_step) = (Vec::new(), self.nearest.1, None);
        while cell != self.start {
            let step = self.node(grid, &[], cell % grid.frame.columns, cell / grid.frame.columns).step;
            if later_step.replace(step) != Some(step) {
                turns.push(cell);
            }
            cell = grid.frame.after(cell, (usize::from(step) + 4) % 8);
        }
        turns.push(self.start);
        turns
    }
}

fn within_page(column: usize, row: usize) -> usize {
    row % PAGE_SIDE * PAGE_SIDE + column % PAGE_SIDE
}

#[cfg(test)]
mod tests {
    use muss_protocol::{Level, SolidKind, Vec3};

    use super::*;

    fn solid(kind: SolidKind, x: f32, z: f32, width: f32) -> Solid {
        Solid::new(kind, Vec3::new(x, 0.0, z), Vec3::new(width, 1.2, 1.0), 0.0)
    }

    /// The path from south to north past a wall, and the slices that it took.
    fn search(crates: &[Solid], budget: usize) -> (Vec<Vec2>, usize) {
        let solids = vec![solid(SolidKind::Wall, -5.0, 0.0, 30.0)];
        let grid = Grid::new(&Level { size: Vec2::splat(40.0), cell: 0.5, solids, meshes: Vec::new() });
        let mut search =
            AStar::new(&grid, grid.frame.cell(Vec2::new(0.1, -9.9)), grid.frame.cell(Vec2::new(0.1, 10.1)));
        let found = |slices| match search.resume(&grid, crates, budget) {
            Search::Found(turns) => Some((turns.iter().map(|&cell| grid.frame.centre(cell)).collect(), slices)),
            Search::Unfinished => None,
        };
        (1..).find_map(found).unwrap()
    }

    #[test]
    fn a_sliced_search_finds_the_same_path_as_a_whole_one() {
        let ((whole, one), (sliced, many)) = (search(&[], 100_000), search(&[], 10));
        assert_eq!(whole, sliced);
        assert!(one == 1 && many > 20);
        assert_eq!(whole[0], Vec2::new(0.25, 10.25));
        assert!(whole.iter().any(|turn| turn.x > 10.4));
    }

    #[test]
    fn a_path_ends_as_near_as_it_can_when_crates_seal_the_way() {
        let (path, _) = search(&[solid(SolidKind::Crate, 15.0, 0.0, 10.0)], 500);
        assert_eq!(path[0], Vec2::new(0.25, -1.25));
    }
}
