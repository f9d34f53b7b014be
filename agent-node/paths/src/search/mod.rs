//! One search for a path, by whichever finder its map has, in as many slices as that takes.

mod ends;
mod smooth;
mod whole;

use std::cell::RefCell;

use muss_protocol::{IVec2, Solid, Vec2, Vec3, geometry::lift};
pub use smooth::LONGEST_SHORT_CUT;
pub use whole::whole_route;

use self::{ends::Ends, smooth::smooth};
use crate::{
    budget::{Budget, SearchStatus},
    grid::{Grid, astar::AStar},
    hierarchy::{GateSearch, Hierarchy, are_near},
    map::{Graph, Map},
    mesh::{Mesh, MeshSearch},
    obstacles::Obstacles,
    route::{Route, Waypoint},
};

/// A search of cells gives up after this much work, and settles for the cell nearest to the goal that it has reached.
const MAX_WORK: u32 = 400_000;
/// A thread keeps the memory of this many finished searches for its next ones.
const MAX_POOLED: usize = 8;

thread_local! {
    static POOL: RefCell<Vec<PathSearch>> = RefCell::default();
}

/// Where a path should lead.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Destination {
    pub place: Vec2,
    /// Chooses among the storeys of a mesh. `None` takes the lowest that can be reached.
    pub height: Option<f32>,
    /// HPA* uses no more than this many levels of clusters. With 0 it searches cell by cell.
    pub max_levels: u8,
}

impl Destination {
    /// A destination for a search that may use every level of clusters.
    #[inline]
    pub fn new(place: Vec2, height: Option<f32>) -> Self {
        Self { place, height, max_levels: u8::MAX }
    }

    #[inline]
    pub fn with_max_levels(self, max_levels: u8) -> Self {
        Self { max_levels, ..self }
    }
}

/// What [`PathSearch::begin`] finds at first sight.
pub enum Beginning {
    /// Walk straight there: either nothing is in the way, or the walker is off the map and no search can start.
    Straight,
    /// No place near the destination can be reached.
    Unreachable,
    Search(PathSearch),
}

/// A search in progress. It is the size of one pointer, so a walker can keep it from tick to tick.
pub struct PathSearch(Box<State>);

#[derive(Default)]
struct State {
    /// These five are for a search on a grid.
    destination: Vec2,
    start: IVec2,
    goal: IVec2,
    uses_gates: bool,
    work_done: u32,
    cells: AStar,
    gates: GateSearch,
    portals: MeshSearch,
}

impl PathSearch {
    /// Begins a search from a soldier's feet. If the destination is blocked, the path leads as near to it as it can.
    pub fn begin(map: &Map, obstacles: &dyn Obstacles, feet: Vec3, to: Destination) -> Beginning {
        match &map.graph {
            Graph::Cells(grid) => Self::on_grid(grid, obstacles, feet, to.place, 0),
            Graph::Clusters(grid, hierarchy) => {
                Self::on_grid(grid, obstacles, feet, to.place, hierarchy.levels().min(to.max_levels.into()))
            }
            Graph::Mesh(mesh) => Self::on_mesh(mesh, obstacles, feet, to),
        }
    }

    /// Searches on until the budget runs out, and returns whether the search has ended. The map must be the one that
    /// it began on, and `feet` is where the walker is now.
    ///
    /// The path's waypoints are then pushed on `route`, and so come before those that were there. If a path on a grid
    /// falls short of its goal, the earlier waypoints are dropped.
    pub fn resume(
        &mut self,
        map: &Map,
        obstacles: &dyn Obstacles,
        feet: Vec3,
        budget: &mut Budget,
        route: &mut Route,
    ) -> bool {
        let state = &mut *self.0;
        let first = route.len();
        let status = match &map.graph {
            Graph::Mesh(mesh) => {
                return state.search_portals(mesh, obstacles.barriers(), budget, route) != SearchStatus::Unfinished;
            }
            Graph::Clusters(grid, hierarchy) if state.uses_gates => state.search_gates(grid, hierarchy, budget, route),
            Graph::Cells(grid) | Graph::Clusters(grid, _) => state.search_cells(grid, budget, route),
        };
        if status == SearchStatus::Unfinished {
            return false;
        }
        smooth(route, first, feet, map, obstacles);
        if status == SearchStatus::Unreachable {
            route.drain(..first);
        }
        true
    }

    /// Leaves this search's memory to the next search on this thread, which then need not allocate.
    pub fn recycle(self) {
        POOL.with_borrow_mut(|pool| {
            if pool.len() < MAX_POOLED {
                pool.push(self);
            }
        });
    }

    fn from_pool() -> Self {
        POOL.with_borrow_mut(Vec::pop).unwrap_or_else(|| Self(Box::default()))
    }

    fn on_grid(grid: &Grid, obstacles: &dyn Obstacles, feet: Vec3, place: Vec2, levels: usize) -> Beginning {
        let (start, goal) = match ends::on_grid(grid, obstacles, feet, place) {
            Ends::Between { start, goal } => (start, goal),
            Ends::Straight => return Beginning::Straight,
            Ends::Unreachable => return Beginning::Unreachable,
        };
        let mut search = Self::from_pool();
        let state = &mut *search.0;
        state.destination = place;
        state.start = start;
        state.goal = goal;
        state.uses_gates = levels > 0 && !are_near(start, goal);
        state.work_done = 0;
        if state.uses_gates {
            state.gates.begin(grid, start, goal, levels, GateSearch::GREEDY);
        } else {
            state.cells.begin(grid, start, goal);
        }
        Beginning::Search(search)
    }

    fn on_mesh(mesh: &Mesh, obstacles: &dyn Obstacles, feet: Vec3, to: Destination) -> Beginning {
        match ends::on_mesh(mesh, obstacles, feet, to.place, to.height) {
            Ends::Between { start, goal } => {
                let mut search = Self::from_pool();
                search.0.portals.begin(mesh, start, goal);
                Beginning::Search(search)
            }
            Ends::Straight => Beginning::Straight,
            Ends::Unreachable => Beginning::Unreachable,
        }
    }
}

impl State {
    /// A waypoint at a cell's centre, or at the destination itself if that is in the cell.
    fn waypoint(&self, grid: &Grid, cell: IVec2) -> Waypoint {
        let place =
            if cell == grid.layout.cell(self.destination) { self.destination } else { grid.layout.centre(cell) };
        Waypoint::walk(lift(place, grid.height(cell).unwrap_or(0.0)))
    }

    fn search_cells(&mut self, grid: &Grid, budget: &mut Budget, route: &mut Route) -> SearchStatus {
        self.work_done += budget.left();
        let status = match self.cells.resume(grid, budget) {
            SearchStatus::Unfinished if self.work_done < MAX_WORK => return SearchStatus::Unfinished,
            SearchStatus::Found => SearchStatus::Found,
            _ => SearchStatus::Unreachable,
        };
        // Only the path's ends, and the cells at which it turns, become waypoints.
        let mut cells = self.cells.path_backwards(grid).chain([self.start]).peekable();
        let mut move_out = None;
        while let Some(cell) = cells.next() {
            let move_in = cells.peek().map(|&previous| cell - previous);
            if move_in.is_none() || move_in != move_out {
                route.push(self.waypoint(grid, cell));
            }
            move_out = move_in;
        }
        status
    }

    fn search_gates(
        &mut self,
        grid: &Grid,
        hierarchy: &Hierarchy,
        budget: &mut Budget,
        route: &mut Route,
    ) -> SearchStatus {
        match self.gates.resume(grid, hierarchy, budget) {
            SearchStatus::Unfinished => SearchStatus::Unfinished,
            SearchStatus::Unreachable => {
                // Barriers have sealed the goal off. Only a search of cells can tell how near it is possible to get.
                self.uses_gates = false;
                self.cells.begin(grid, self.start, self.goal);
                SearchStatus::Unfinished
            }
            SearchStatus::Found => {
                route.push(Waypoint { unrefined: Some(0), ..self.waypoint(grid, self.goal) });
                for hop in self.gates.hops_backwards(&grid.layout, hierarchy) {
                    route.push(Waypoint { unrefined: Some(hop.level as u8), ..self.waypoint(grid, hop.entry) });
                }
                SearchStatus::Found
            }
        }
    }

    fn search_portals(
        &mut self,
        mesh: &Mesh,
        barriers: &[Solid],
        budget: &mut Budget,
        route: &mut Route,
    ) -> SearchStatus {
        let status = self.portals.resume(mesh, barriers, budget);
        if status == SearchStatus::Found {
            let first = route.len();
            self.portals.trace(mesh, |point, gait| route.push(Waypoint { point, gait, unrefined: None }));
            route[first..].reverse();
        }
        status
    }
}
