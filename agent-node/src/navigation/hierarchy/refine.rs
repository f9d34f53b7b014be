//! Turning a way through gates into every cell of a path, and taking out the detours that the gates forced.

use muss_protocol::IVec2;

use super::{
    Hierarchy,
    search::{GateSearch, Hop},
};
use crate::navigation::{
    Budget, Search,
    grid::{
        Grid,
        astar::AStar,
        tile::{MOVES, SIDE, tile_of},
    },
};

/// After a gate that may lie off the best path, the way on is searched from this many cells before it.
const OVERLAP: usize = 16;
/// Ends that are no further apart than this are first searched between on the grid, for so many cells.
const NEAR: i32 = 2 * SIDE;
const NEAR_BUDGET: u32 = 512;

/// Whether the grid alone is likely to join two cells sooner than the gates would.
pub(crate) fn are_near(start: IVec2, goal: IVec2) -> bool {
    (goal - start).abs().max_element() <= NEAR
}

#[derive(Default)]
pub(crate) struct Refiner {
    pub gates: GateSearch,
    cells: AStar,
    /// Last first.
    hops: Vec<Hop>,
    /// The cells that were searched, if someone wants them.
    pub searched: Option<Vec<IVec2>>,
}

impl Refiner {
    /// Adds the path from the last cell of `path` to a cell of the same region.
    pub(in crate::navigation) fn solve(
        &mut self,
        grid: &Grid,
        hierarchy: &Hierarchy,
        goal: IVec2,
        path: &mut Vec<IVec2>,
    ) {
        let Some(&start) = path.last() else { return };
        if are_near(start, goal) && self.extend(grid, goal, NEAR_BUDGET, path) {
            return;
        }
        self.hops.clear();
        self.hops.push(Hop { exit: goal, entry: goal, level: 0, is_loose: false });
        self.add_hops(grid, hierarchy, (start, goal), hierarchy.levels());
        // The path is the best that there is up to `settled`, and `entry` is where the last hop ended.
        let (mut settled, mut entry) = (path.len(), start);
        while let Some(hop) = self.hops.pop() {
            if hop.level > 0 && tile_of(entry) != tile_of(hop.exit) {
                self.hops.push(Hop { level: 0, ..hop });
                self.add_hops(grid, hierarchy, (entry, hop.exit), hop.level);
                continue;
            }
            path.truncate(path.len().saturating_sub(OVERLAP).max(settled));
            self.extend(grid, hop.exit, u32::MAX, path);
            entry = hop.entry;
            if !hop.is_loose {
                path.extend(Some(entry).filter(|&entry| entry != hop.exit));
                settled = path.len();
            }
        }
    }

    fn add_hops(&mut self, grid: &Grid, hierarchy: &Hierarchy, ends: (IVec2, IVec2), levels: usize) {
        self.gates.begin(grid, ends, levels, GateSearch::EXACT);
        self.gates.resume(grid, hierarchy, &mut Budget(u32::MAX));
        self.hops.extend(self.gates.hops_back(&grid.frame, hierarchy));
        self.searched.iter_mut().for_each(|searched| searched.extend(self.gates.searched(&grid.frame)));
    }

    /// Adds the shortest way on to `goal`, if it is found within the budget.
    fn extend(&mut self, grid: &Grid, goal: IVec2, budget: u32, path: &mut Vec<IVec2>) -> bool {
        let (Some(&start), before) = (path.last(), path.len()) else { return false };
        if [true, false].into_iter().any(|slants_first| go_direct(grid, goal, slants_first, path)) {
            return true;
        }
        self.cells.begin(grid, start, goal);
        let is_found = self.cells.resume(grid, &mut Budget(budget)) == Search::Found;
        self.searched.iter_mut().for_each(|searched| searched.extend(self.cells.searched()));
        if is_found {
            path.extend(self.cells.path_back(grid));
            path[before..].reverse();
        }
        is_found
    }
}

/// Adds one diagonal run and one straight run that lead to `goal`, if nothing is in their way.
fn go_direct(grid: &Grid, goal: IVec2, slants_first: bool, path: &mut Vec<IVec2>) -> bool {
    let (Some(&(mut cell)), before) = (path.last(), path.len()) else { return false };
    let slant = (goal - cell).signum() * (goal - cell).abs().min_element();
    for bend in [if slants_first { cell + slant } else { goal - slant }, goal] {
        let Some(step) = MOVES.iter().position(|&step| step == (bend - cell).signum()) else { continue };
        while cell != bend {
            if !grid.can_move(cell, step) {
                path.truncate(before);
                return false;
            }
            cell += MOVES[step];
            path.push(cell);
        }
    }
    true
}
