//! A* from gate to gate. Away from both ends of the path it crosses the largest clusters that it can.

use std::{cmp::Reverse, collections::BinaryHeap};

use muss_protocol::IVec2;

use super::{
    cluster::NO_PATH,
    gate::{Gate, SLOTS},
    graph::{Hierarchy, cluster_of},
};
use crate::{
    budget::{Budget, SearchStatus},
    grid::{
        Grid, Layout,
        moves::STRAIGHT,
        tile::{TILE_CELLS, tile_of},
    },
    pages::Pages,
};

/// These stand for the path's ends where a gate's number is expected.
const START: u32 = u32::MAX;
const GOAL: u32 = u32::MAX - 1;
/// The work of expanding one gate, in cells.
const GATE_WORK: u32 = 2;

/// A gate by which the search has entered a cluster.
#[derive(Clone, Copy)]
struct SearchNode {
    cost: u32,
    /// The number of the gate before it on the path.
    parent: u32,
}

/// The nodes of one tile.
struct Page {
    nodes: [SearchNode; SLOTS],
    /// A bit for each slot.
    closed: u64,
}

/// What the open list gives next.
enum Next {
    Gate { gate: Gate, cost: u32 },
    Goal,
    Nothing,
}

/// A step of a path, across one cluster and into the next.
#[derive(Clone, Copy)]
pub(crate) struct Hop {
    /// The last cell in the cluster that it crosses.
    pub exit: IVec2,
    /// The first cell in the next cluster.
    pub entry: IVec2,
    /// The level of the cluster that it crosses.
    pub level: usize,
    /// Whether the entrance is wider than its gate.
    pub is_wide: bool,
}

#[derive(Default)]
pub(crate) struct GateSearch {
    start: IVec2,
    goal: IVec2,
    levels: usize,
    /// The weight of the heuristic, in sixteenths.
    weight: u64,
    pages: Pages<Page>,
    /// Each entry has an estimated total in its high half and a gate's number in its low half.
    open: BinaryHeap<Reverse<u64>>,
    /// The cost to the goal from each gate of the goal's tile. It is empty until the first slice has run.
    costs_to_goal: Vec<u32>,
    /// The cost of the best path to the goal so far, and its last gate.
    best_cost: u32,
    best_last_gate: u32,
}

impl GateSearch {
    /// The weight that finds the shortest path through the gates.
    pub(crate) const EXACT: u64 = 16;
    /// A weight that expands far fewer gates, for a path that is at most a quarter longer.
    pub(crate) const GREEDY: u64 = 20;

    /// The search uses only the lowest `levels` of the hierarchy. It does not find a path that passes no gate.
    pub(crate) fn begin(&mut self, grid: &Grid, start: IVec2, goal: IVec2, levels: usize, weight: u64) {
        self.start = start;
        self.goal = goal;
        self.levels = levels;
        self.weight = weight;
        self.best_cost = NO_PATH;
        self.best_last_gate = START;
        self.pages.clear(grid.layout.tile_count());
        self.open.clear();
        self.costs_to_goal.clear();
    }

    pub(crate) fn resume(&mut self, grid: &Grid, hierarchy: &Hierarchy, budget: &mut Budget) -> SearchStatus {
        if self.costs_to_goal.is_empty() {
            let floods = [self.start, self.goal].into_iter().filter(|&end| !grid.tile(tile_of(end)).is_bare).count();
            if !budget.spend((floods * TILE_CELLS) as u32) {
                return SearchStatus::Unfinished;
            }
            self.connect_ends(grid, hierarchy);
        }
        while budget.spend(GATE_WORK) {
            match self.close_next(&grid.layout) {
                Next::Nothing => return SearchStatus::Unreachable,
                Next::Goal => return SearchStatus::Found,
                Next::Gate { gate, cost } => {
                    self.try_goal(grid, hierarchy, gate, cost);
                    self.expand(grid, hierarchy, gate, cost, self.level_at(gate.tile));
                }
            }
        }
        SearchStatus::Unfinished
    }

    /// Connects the start and the goal to the gates of their own tiles.
    fn connect_ends(&mut self, grid: &Grid, hierarchy: &Hierarchy) {
        let costs_to_gates =
            |cell| hierarchy.cluster(tile_of(cell), &grid.layout).distances_from_cell(cell, grid, tile_of(cell));
        self.costs_to_goal.extend(costs_to_gates(self.goal));
        for (exit, cost) in hierarchy.gates_of(tile_of(self.start), &grid.layout).zip(costs_to_gates(self.start)) {
            if cost != NO_PATH {
                self.cross(grid, exit, cost, START);
            }
        }
    }

    /// Takes the open gate with the lowest total, and closes it.
    fn close_next(&mut self, layout: &Layout) -> Next {
        while let Some(Reverse(entry)) = self.open.pop() {
            let number = entry as u32;
            if number == GOAL {
                return Next::Goal;
            }
            let page = self.page(number as usize / SLOTS);
            let slot = number as usize % SLOTS;
            if page.closed & 1 << slot == 0 {
                page.closed |= 1 << slot;
                return Next::Gate { gate: Gate::from_number(number, layout), cost: page.nodes[slot].cost };
            }
        }
        Next::Nothing
    }

    #[inline]
    fn page(&mut self, tile_number: usize) -> &mut Page {
        let unreached = SearchNode { cost: NO_PATH, parent: START };
        self.pages.get_or_insert(tile_number, || Page { nodes: [unreached; _], closed: 0 })
    }

    /// The highest level at which a tile's cluster holds neither the start nor the goal.
    fn level_at(&self, tile: IVec2) -> usize {
        let holds = |end, level| cluster_of(tile_of(end), level) == cluster_of(tile, level);
        (1..self.levels).take_while(|&level| !holds(self.start, level) && !holds(self.goal, level)).count()
    }

    /// Opens the goal, if the gate is in the goal's tile and gives the best path to it so far.
    fn try_goal(&mut self, grid: &Grid, hierarchy: &Hierarchy, gate: Gate, cost: u32) {
        if gate.tile != tile_of(self.goal) {
            return;
        }
        let index = hierarchy.cluster(gate.tile, &grid.layout).gate_index(gate.slot);
        let cost = cost.saturating_add(self.costs_to_goal[index]);
        if cost < self.best_cost {
            self.best_cost = cost;
            self.best_last_gate = gate.number(&grid.layout);
            self.open.push(Reverse(u64::from(cost) << 32 | u64::from(GOAL)));
        }
    }

    fn expand(&mut self, grid: &Grid, hierarchy: &Hierarchy, gate: Gate, cost: u32, level: usize) {
        let parent = gate.number(&grid.layout);
        hierarchy.visit_exits(grid, gate, level, |exit, distance| {
            if exit != gate {
                self.cross(grid, exit, cost + distance, parent);
            }
        });
    }

    /// Steps from `exit` to its twin, and opens the twin if this is the cheapest path to it so far.
    #[inline]
    fn cross(&mut self, grid: &Grid, exit: Gate, cost_to_exit: u32, parent: u32) {
        let entry = exit.twin();
        let cost = cost_to_exit + STRAIGHT;
        let page = self.page(grid.layout.tile_number(entry.tile));
        if cost < page.nodes[entry.slot].cost && page.closed & 1 << entry.slot == 0 {
            page.nodes[entry.slot] = SearchNode { cost, parent };
            let estimate = u64::from(grid.estimate(self.goal - entry.cell())) * self.weight / Self::EXACT;
            self.open.push(Reverse((u64::from(cost) + estimate) << 32 | u64::from(entry.number(&grid.layout))));
        }
    }

    /// Finds the cost from `entry` to every gate of its cluster of this level, by Dijkstra's search on the level below.
    pub(super) fn flood_cluster(&mut self, grid: &Grid, hierarchy: &Hierarchy, entry: Gate, level: usize) {
        self.begin(grid, entry.cell(), entry.cell(), level, 0);
        self.expand(grid, hierarchy, entry, 0, level - 1);
        while let Next::Gate { gate, cost } = self.close_next(&grid.layout) {
            if cluster_of(gate.tile, level) == cluster_of(entry.tile, level) {
                self.expand(grid, hierarchy, gate, cost, level - 1);
            }
        }
    }

    /// The cost that [`Self::flood_cluster`] found to one of the cluster's gates.
    pub(super) fn cost_to_exit(&self, exit: Gate, layout: &Layout) -> u32 {
        match self.node(exit.twin().number(layout)) {
            Some(node) if node.cost != NO_PATH => node.cost - STRAIGHT,
            _ => NO_PATH,
        }
    }

    fn node(&self, gate: u32) -> Option<SearchNode> {
        self.pages.get(gate as usize / SLOTS).map(|page| page.nodes[gate as usize % SLOTS])
    }

    /// The path that was found, from the end backwards. It leaves out the step from the last gate to the goal.
    pub(crate) fn hops_backwards(&self, layout: &Layout, hierarchy: &Hierarchy) -> impl Iterator<Item = Hop> {
        let last = (self.best_last_gate != START).then_some(self.best_last_gate);
        let parent = |&gate: &u32| self.node(gate).map(|node| node.parent).filter(|&parent| parent != START);
        std::iter::successors(last, parent).map(|number| {
            let entry = Gate::from_number(number, layout);
            let exit = entry.twin();
            let is_wide = hierarchy.cluster(entry.tile, layout).wide_gates & 1 << entry.slot != 0;
            Hop { exit: exit.cell(), entry: entry.cell(), level: self.level_at(exit.tile), is_wide }
        })
    }

    pub(crate) fn expanded_cells(&self, layout: &Layout) -> impl Iterator<Item = IVec2> {
        self.pages.iter().flat_map(move |(number, page)| {
            let closed = (0..SLOTS).filter(|slot| page.closed & 1 << slot != 0);
            closed.map(move |slot| Gate { tile: layout.tile_with_number(number), slot }.cell())
        })
    }
}
