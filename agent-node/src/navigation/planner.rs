//! One agent's search, by whichever finder its map has, and over as many ticks as that takes.

use std::cell::RefCell;

use muss_protocol::{
    IVec2, Vec2, Vec3,
    geometry::{flat, lift},
    soldier::{RADIUS, STEP},
};

use super::{
    Budget, Search,
    crates::crosses,
    grid::{Grid, astar::AStar},
    hierarchy::{Hierarchy, refine::are_near, search::GateSearch},
    map::Ground,
    mesh::{Mesh, STOREY, Spot, search::MeshSearch},
    own_map::OwnMap,
    route::{Route, Waypoint, smooth},
};

/// How far from a blocked destination an agent will settle for.
const NEAR_ENOUGH: f32 = 12.0;
/// A search of cells gives up after this much work, and settles for the nearest that it found.
const MAX_WORK: u32 = 400_000;
/// A thread keeps the memory of this many searches for its next.
const MAX_SPARE: usize = 8;

thread_local! {
    #[expect(clippy::vec_box, reason = "a plan that waits for the next tick is one pointer in its agent")]
    static SPARE: RefCell<Vec<Box<Plan>>> = RefCell::default();
}

#[derive(Clone, Copy)]
pub(super) struct Destination {
    pub place: Vec2,
    /// Left out, it is the lowest storey that can be reached.
    pub height: Option<f32>,
}

pub(super) enum Outlook {
    /// No search is needed, or none can be made from here.
    Straight,
    /// Nowhere near the destination can be reached.
    Hopeless,
    Search(Box<Plan>),
}

#[derive(Default)]
pub(super) struct Plan {
    place: Vec2,
    /// On a grid.
    ends: (IVec2, IVec2),
    is_by_gates: bool,
    work: u32,
    cells: AStar,
    gates: GateSearch,
    portals: MeshSearch,
}

impl Plan {
    /// It uses no more than so many `levels` of clusters.
    pub(super) fn begin(map: &OwnMap, feet: Vec3, to: Destination, levels: u8) -> Outlook {
        match map.ground() {
            Ground::Cells(grid) => Self::on_grid(map, grid, feet, to.place, 0),
            Ground::Clusters(grid, all) => Self::on_grid(map, grid, feet, to.place, all.levels().min(levels.into())),
            Ground::Mesh(mesh) => Self::on_mesh(map, mesh, feet, to),
        }
    }

    fn spare(place: Vec2) -> Box<Self> {
        let mut plan = SPARE.with_borrow_mut(Vec::pop).unwrap_or_default();
        (plan.place, plan.work) = (place, 0);
        plan
    }

    /// Leaves its memory to the next search on this thread.
    pub(super) fn recycle(self: Box<Self>) {
        SPARE.with_borrow_mut(|spare| spare.extend((spare.len() < MAX_SPARE).then_some(self)));
    }

    fn on_grid(map: &OwnMap, grid: &Grid, feet: Vec3, place: Vec2, levels: usize) -> Outlook {
        let margin = grid.frame.margin();
        let is_free = |cell, ground| !map.crates.cover(lift(grid.frame.centre(cell), ground), margin);
        if grid.is_straight_walk(flat(feet), place) && !map.crates.cover(lift(place, feet.y), RADIUS) {
            return Outlook::Straight;
        }
        let is_level = |cell, ground: f32| (ground - feet.y).abs() <= 2.0 * STEP && is_free(cell, ground);
        let Some(start) = grid.nearest(flat(feet), 2.0 * margin, is_level) else { return Outlook::Straight };
        let is_reachable = |cell, ground| grid.are_connected(start, cell) && is_free(cell, ground);
        let Some(goal) = grid.nearest(place, NEAR_ENOUGH, is_reachable) else { return Outlook::Hopeless };
        let mut plan = Self::spare(place);
        (plan.ends, plan.is_by_gates) = ((start, goal), levels > 0 && !are_near(start, goal));
        if plan.is_by_gates {
            plan.gates.begin(grid, plan.ends, levels, GateSearch::HASTY);
        } else {
            plan.cells.begin(grid, start, goal);
        }
        Outlook::Search(plan)
    }

    fn on_mesh(map: &OwnMap, mesh: &Mesh, feet: Vec3, to: Destination) -> Outlook {
        let Some(start) = mesh.locate(feet) else { return Outlook::Straight };
        let suits = |spot: &Spot| mesh.can_reach(start.polygon, spot.polygon);
        let storeys_off = |spot: &Spot| (spot.point.y - to.height.unwrap_or(0.0)).abs() / STOREY;
        let wrongness = |spot: &Spot| {
            let height =
                if to.height.is_some() { storeys_off(spot).floor() * NEAR_ENOUGH } else { storeys_off(spot) / 8.0 };
            (flat(spot.point).distance(to.place) + height).to_bits()
        };
        let nearest = |within| mesh.spots_near(to.place, within).filter(suits).min_by_key(wrongness);
        let beside = nearest(2.0 * RADIUS).filter(|spot| to.height.is_none() || storeys_off(spot) < 1.0);
        let Some(mut goal) = beside.or_else(|| nearest(NEAR_ENOUGH)) else { return Outlook::Hopeless };
        if let Some(solid) = map.crates.across(goal.point, flat(goal.point)).next() {
            let (clearance, out) = solid.clearance(flat(goal.point));
            goal = mesh.locate(goal.point + lift(out * (RADIUS + 0.1 - clearance), 0.0)).filter(suits).unwrap_or(goal);
        }
        let mut plan = Self::spare(to.place);
        plan.portals.begin(mesh, start, goal);
        Outlook::Search(plan)
    }

    /// Whether it has ended. Then its waypoints are the first of the route.
    pub(super) fn resume(&mut self, map: &OwnMap, feet: Vec3, budget: &mut Budget, route: &mut Route) -> bool {
        let first = route.len();
        let search = match map.ground() {
            Ground::Mesh(mesh) => return self.cross_portals(map, mesh, budget, route),
            Ground::Clusters(grid, hierarchy) if self.is_by_gates => self.cross_gates(grid, hierarchy, budget, route),
            Ground::Cells(grid) | Ground::Clusters(grid, _) => self.cross_cells(grid, budget, route),
        };
        if search == Search::Unfinished {
            return false;
        }
        smooth(route, first, feet, map);
        if search == Search::Unreachable {
            route.drain(..first);
        }
        true
    }

    /// The destination itself stands for its cell.
    fn waypoint(&self, grid: &Grid, cell: IVec2) -> Waypoint {
        let place = if cell == grid.frame.cell(self.place) { self.place } else { grid.frame.centre(cell) };
        Waypoint::walk(lift(place, grid.footing(cell).unwrap_or(0.0)))
    }

    fn cross_cells(&mut self, grid: &Grid, budget: &mut Budget, route: &mut Route) -> Search {
        self.work += budget.0;
        let search = match self.cells.resume(grid, budget) {
            Search::Unfinished if self.work < MAX_WORK => return Search::Unfinished,
            Search::Found => Search::Found,
            _ => Search::Unreachable,
        };
        let (mut cells, mut later_step) = (self.cells.path_back(grid).chain([self.ends.0]).peekable(), None);
        while let Some(cell) = cells.next() {
            let step = cells.peek().map(|&before| cell - before);
            if later_step.replace(step) != Some(step) {
                route.push(self.waypoint(grid, cell));
            }
        }
        search
    }

    fn cross_gates(&mut self, grid: &Grid, hierarchy: &Hierarchy, budget: &mut Budget, route: &mut Route) -> Search {
        let search = self.gates.resume(grid, hierarchy, budget);
        if search == Search::Unreachable {
            // Crates have sealed the goal off, and only the cells can tell how near it is possible to get.
            self.is_by_gates = false;
            self.cells.begin(grid, self.ends.0, self.ends.1);
            return Search::Unfinished;
        }
        if search == Search::Found {
            let hops = self.gates.hops_back(&grid.frame, hierarchy).map(|hop| (hop.entry, hop.level as u8));
            let legs = [(self.ends.1, 0)].into_iter().chain(hops);
            route.extend(legs.map(|(cell, levels)| Waypoint { rough: Some(levels), ..self.waypoint(grid, cell) }));
        }
        search
    }

    fn cross_portals(&mut self, map: &OwnMap, mesh: &Mesh, budget: &mut Budget, route: &mut Route) -> bool {
        let is_blocked = |from, to| map.barriers().iter().any(|solid| crosses(solid, from, to));
        let (search, first) = (self.portals.resume(mesh, is_blocked, budget), route.len());
        if search == Search::Found {
            self.portals.trace(mesh, |point, gait| route.push(Waypoint { point, gait, rough: None }));
            route[first..].reverse();
        }
        search != Search::Unfinished
    }
}
