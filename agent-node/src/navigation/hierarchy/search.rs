//! A* from gate to gate. Away from both ends of the path it crosses the largest clusters that it can.

use std::{cmp::Reverse, collections::BinaryHeap};

use muss_protocol::IVec2;

use super::{
    Gate, Hierarchy,
    cluster::{NO_WAY, PLACES},
    district_of,
};
use crate::navigation::{
    Budget, Search,
    grid::{
        Frame, Grid, STRAIGHT,
        tile::{CELLS, tile_of},
    },
    pages::Pages,
};

/// In the place of a gate's number.
const START: u32 = u32::MAX;
const GOAL: u32 = u32::MAX - 1;
/// What looking at all the exits of one gate costs, in cells.
const GATE_WORK: u32 = 2;

/// A gate by which the search has come into a cluster.
#[derive(Clone, Copy)]
struct Node {
    cost: u32,
    /// The gate before it.
    parent: u32,
}

struct Page {
    nodes: [Node; PLACES],
    closed: u64,
}

/// A step of a path, across one cluster and into the next.
#[derive(Clone, Copy)]
pub(crate) struct Hop {
    pub exit: IVec2,
    pub entry: IVec2,
    /// Of the cluster that it crosses.
    pub level: usize,
    /// The entrance is wider than the gate.
    pub is_loose: bool,
}

#[derive(Default)]
pub(crate) struct GateSearch {
    start: IVec2,
    goal: IVec2,
    levels: usize,
    /// The estimate counts for this many sixteenths.
    haste: u64,
    pages: Pages<Page>,
    /// Each is an estimated total above a gate's number.
    open: BinaryHeap<Reverse<u64>>,
    /// From each gate of the goal's cluster. It is empty until the search has started.
    to_goal: Vec<u32>,
    /// The cost of the best way to the goal so far, and its last gate.
    best: (u32, u32),
}

impl GateSearch {
    /// Finds the best way that there is through the gates.
    pub(crate) const EXACT: u64 = 16;
    /// Searches a small part as much, for a way that is at most a quarter longer.
    pub(crate) const HASTY: u64 = 20;

    /// It uses only so many of the hierarchy's `levels`. A way that passes no gate is not found.
    pub(in crate::navigation) fn begin(
        &mut self,
        grid: &Grid,
        (start, goal): (IVec2, IVec2),
        levels: usize,
        haste: u64,
    ) {
        (self.start, self.goal, self.levels, self.haste, self.best) = (start, goal, levels, haste, (NO_WAY, START));
        self.pages.clear(grid.frame.tile_count());
        self.open.clear();
        self.to_goal.clear();
    }

    pub(in crate::navigation) fn resume(&mut self, grid: &Grid, hierarchy: &Hierarchy, budget: &mut Budget) -> Search {
        if self.to_goal.is_empty() {
            let ends = [self.start, self.goal].into_iter().filter(|&end| !grid.tile(tile_of(end)).is_plain);
            if !budget.spend((ends.count() * CELLS) as u32) {
                return Search::Unfinished;
            }
            self.join_the_ends(grid, hierarchy);
        }
        while budget.spend(GATE_WORK) {
            match self.take(&grid.frame) {
                None => return Search::Unreachable,
                Some(None) => return Search::Found,
                Some(Some((gate, cost))) => {
                    self.try_the_goal(grid, hierarchy, gate, cost);
                    self.expand(grid, hierarchy, gate, cost, self.level_at(gate.tile));
                }
            }
        }
        Search::Unfinished
    }

    fn join_the_ends(&mut self, grid: &Grid, hierarchy: &Hierarchy) {
        let reach = |cell| hierarchy.cluster(tile_of(cell), &grid.frame).reach(cell, grid, tile_of(cell));
        self.to_goal.extend(reach(self.goal));
        for (exit, cost) in hierarchy.gates_of(tile_of(self.start), &grid.frame).zip(reach(self.start)) {
            if cost != NO_WAY {
                self.leave_by(grid, exit, cost, START);
            }
        }
    }

    /// Closes the best open gate, and gives it with its cost. `Some(None)` is the goal.
    fn take(&mut self, frame: &Frame) -> Option<Option<(Gate, u32)>> {
        loop {
            let number = self.open.pop()?.0 as u32;
            if number == GOAL {
                return Some(None);
            }
            let (page, place) = (self.page(number as usize / PLACES), number as usize % PLACES);
            if page.closed & 1 << place == 0 {
                page.closed |= 1 << place;
                return Some(Some((Gate::from_number(number, frame), page.nodes[place].cost)));
            }
        }
    }

    fn page(&mut self, tile: usize) -> &mut Page {
        self.pages.page(tile, || Page { nodes: [Node { cost: NO_WAY, parent: START }; _], closed: 0 })
    }

    /// The highest level at which a tile's cluster holds neither end.
    fn level_at(&self, tile: IVec2) -> usize {
        let holds = |end, level| district_of(tile_of(end), level) == district_of(tile, level);
        (1..self.levels).take_while(|&level| !holds(self.start, level) && !holds(self.goal, level)).count()
    }

    fn try_the_goal(&mut self, grid: &Grid, hierarchy: &Hierarchy, gate: Gate, cost: u32) {
        if gate.tile != tile_of(self.goal) {
            return;
        }
        let before = hierarchy.cluster(gate.tile, &grid.frame).gates & ((1 << gate.place) - 1);
        let cost = cost.saturating_add(self.to_goal[before.count_ones() as usize]);
        if cost < self.best.0 {
            self.best = (cost, gate.number(&grid.frame));
            self.open.push(Reverse(u64::from(cost) << 32 | u64::from(GOAL)));
        }
    }

    fn expand(&mut self, grid: &Grid, hierarchy: &Hierarchy, gate: Gate, cost: u32, level: usize) {
        let parent = gate.number(&grid.frame);
        hierarchy.exits(grid, gate, level, |exit, distance| {
            if exit != gate {
                self.leave_by(grid, exit, cost + distance, parent);
            }
        });
    }

    #[inline]
    fn leave_by(&mut self, grid: &Grid, exit: Gate, cost: u32, parent: u32) {
        let (entry, cost) = (exit.twin(), cost + STRAIGHT);
        let page = self.page(grid.frame.number(entry.tile));
        if cost < page.nodes[entry.place].cost && page.closed & 1 << entry.place == 0 {
            page.nodes[entry.place] = Node { cost, parent };
            let estimate = u64::from(grid.estimate(self.goal - entry.cell())) * self.haste / Self::EXACT;
            self.open.push(Reverse((u64::from(cost) + estimate) << 32 | u64::from(entry.number(&grid.frame))));
        }
    }

    /// Finds the way from `entry` to every gate of its cluster of that level, by the level below.
    pub(super) fn spread(&mut self, grid: &Grid, hierarchy: &Hierarchy, entry: Gate, level: usize) {
        self.begin(grid, (entry.cell(), entry.cell()), level, 0);
        self.expand(grid, hierarchy, entry, 0, level - 1);
        while let Some(Some((gate, cost))) = self.take(&grid.frame) {
            if district_of(gate.tile, level) == district_of(entry.tile, level) {
                self.expand(grid, hierarchy, gate, cost, level - 1);
            }
        }
    }

    /// After [`Self::spread`].
    pub(super) fn cost_to_leave(&self, exit: Gate, frame: &Frame) -> u32 {
        let cost = self.node(exit.twin().number(frame)).map_or(NO_WAY, |node| node.cost);
        if cost == NO_WAY { NO_WAY } else { cost - STRAIGHT }
    }

    fn node(&self, gate: u32) -> Option<Node> {
        self.pages.get(gate as usize / PLACES).map(|page| page.nodes[gate as usize % PLACES])
    }

    /// The way that was found, last first. It leaves out the step from the last gate to the goal.
    pub(in crate::navigation) fn hops_back(&self, frame: &Frame, hierarchy: &Hierarchy) -> impl Iterator<Item = Hop> {
        let parent = |&gate: &u32| self.node(gate).map(|node| node.parent).filter(|&parent| parent != START);
        std::iter::successors(Some(self.best.1).filter(|&last| last != START), parent).map(|number| {
            let entry = Gate::from_number(number, frame);
            let is_loose = hierarchy.cluster(entry.tile, frame).loose & 1 << entry.place != 0;
            Hop { exit: entry.twin().cell(), entry: entry.cell(), level: self.level_at(entry.twin().tile), is_loose }
        })
    }

    pub(in crate::navigation) fn searched(&self, frame: &Frame) -> impl Iterator<Item = IVec2> {
        self.pages.iter().flat_map(move |(tile, page)| {
            let closed = (0..PLACES).filter(|place| page.closed & 1 << place != 0);
            closed.map(move |place| Gate { tile: frame.tile(tile), place }.cell())
        })
    }
}
