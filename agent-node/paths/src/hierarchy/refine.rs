//! Turning a path through gates into a path of cells, and taking out the detours that the gates forced.

use muss_protocol::IVec2;

use super::{
    graph::Hierarchy,
    search::{GateSearch, Hop},
};
use crate::{
    budget::{Budget, SearchStatus},
    grid::{
        Grid,
        astar::AStar,
        moves::MOVES,
        tile::{TILE_SIZE, tile_of},
    },
};

/// The best path may pass beside the gate of a wide entrance, so the next leg is searched from this many cells back.
const OVERLAP: usize = 16;
/// Between ends that are no further apart than this, plain A* is tried first, for at most so many cells.
const NEAR_CELLS: i32 = 2 * TILE_SIZE;
const NEAR_BUDGET: u32 = 512;

/// Whether plain A* is likely to join two cells sooner than a search through gates would.
pub(crate) fn are_near(start: IVec2, goal: IVec2) -> bool {
    (goal - start).abs().max_element() <= NEAR_CELLS
}

#[derive(Default)]
pub(crate) struct Refiner {
    gates: GateSearch,
    cells: AStar,
    /// The hops that are still to be refined, with the next one last.
    hops: Vec<Hop>,
    /// Set this to `Some` to collect the cells that the searches expand.
    pub expanded: Option<Vec<IVec2>>,
}

impl Refiner {
    /// Extends `path` from its last cell to `goal`, which must be in the same region.
    pub(crate) fn solve(&mut self, grid: &Grid, hierarchy: &Hierarchy, goal: IVec2, path: &mut Vec<IVec2>) {
        let Some(&start) = path.last() else { return };
        if are_near(start, goal) && self.extend(grid, goal, Budget::new(NEAR_BUDGET), path) {
            return;
        }
        self.hops.clear();
        self.hops.push(Hop { exit: goal, entry: goal, level: 0, is_wide: false });
        self.push_hops(grid, hierarchy, start, goal, hierarchy.levels());
        // The first `settled` cells of the path will not be searched again.
        let mut settled = path.len();
        let mut last_entry = start;
        while let Some(hop) = self.hops.pop() {
            if hop.level > 0 && tile_of(last_entry) != tile_of(hop.exit) {
                // Replace a hop across a large cluster with hops on the levels below it.
                self.hops.push(Hop { level: 0, ..hop });
                self.push_hops(grid, hierarchy, last_entry, hop.exit, hop.level);
                continue;
            }
            path.truncate(path.len().saturating_sub(OVERLAP).max(settled));
            self.extend(grid, hop.exit, Budget::unlimited(), path);
            last_entry = hop.entry;
            if !hop.is_wide {
                if hop.entry != hop.exit {
                    path.push(hop.entry);
                }
                settled = path.len();
            }
        }
    }

    fn push_hops(&mut self, grid: &Grid, hierarchy: &Hierarchy, start: IVec2, goal: IVec2, levels: usize) {
        self.gates.begin(grid, start, goal, levels, GateSearch::EXACT);
        self.gates.resume(grid, hierarchy, &mut Budget::unlimited());
        self.hops.extend(self.gates.hops_backwards(&grid.layout, hierarchy));
        if let Some(expanded) = &mut self.expanded {
            expanded.extend(self.gates.expanded_cells(&grid.layout));
        }
    }

    /// Extends `path` to `goal` by a shortest path. Returns `false` if none is found within the budget.
    fn extend(&mut self, grid: &Grid, goal: IVec2, mut budget: Budget, path: &mut Vec<IVec2>) -> bool {
        let Some(&start) = path.last() else { return false };
        let diagonal_run = (goal - start).signum() * (goal - start).abs().min_element();
        if extend_by_two_runs(grid, start + diagonal_run, goal, path)
            || extend_by_two_runs(grid, goal - diagonal_run, goal, path)
        {
            return true;
        }
        self.cells.begin(grid, start, goal);
        let is_found = self.cells.resume(grid, &mut budget) == SearchStatus::Found;
        if let Some(expanded) = &mut self.expanded {
            expanded.extend(self.cells.expanded_cells());
        }
        if is_found {
            let old_length = path.len();
            path.extend(self.cells.path_backwards(grid));
            path[old_length..].reverse();
        }
        is_found
    }
}

/// Extends `path` by one run of equal moves to `bend` and another to `goal`. Returns `false`, and leaves the path as it
/// was, if something is in their way.
fn extend_by_two_runs(grid: &Grid, bend: IVec2, goal: IVec2, path: &mut Vec<IVec2>) -> bool {
    let Some(mut cell) = path.last().copied() else { return false };
    let old_length = path.len();
    for end in [bend, goal] {
        let Some(direction) = MOVES.iter().position(|&step| step == (end - cell).signum()) else { continue };
        while cell != end {
            if !grid.can_move(cell, direction) {
                path.truncate(old_length);
                return false;
            }
            cell += MOVES[direction];
            path.push(cell);
        }
    }
    true
}
