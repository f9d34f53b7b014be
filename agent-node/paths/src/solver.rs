//! The three finders on a Moving AI map, with no budget.

use muss_protocol::{Finder, IVec2, Navigation, Vec2, geometry::flat, moving_ai};

use crate::{
    budget::{Budget, SearchStatus},
    grid::{Grid, astar::AStar},
    hierarchy::{Hierarchy, Refiner, cluster_size},
    mesh::{Mesh, MeshSearch},
};

/// Solves any number of problems on one Moving AI map. Cell (x, y) is the square from there to (x + 1, y + 1).
pub struct MapSolver {
    method: Method,
    /// The last path, if it was found on a grid.
    cells: Vec<IVec2>,
    path: Vec<Vec2>,
}

enum Method {
    Cells(Grid, Box<AStar>),
    Clusters(Grid, Hierarchy, Box<Refiner>),
    Mesh(Mesh, Box<MeshSearch>),
}

/// What one search looked at, as the low and high corners of rectangles.
#[derive(Default)]
#[non_exhaustive]
pub struct SearchTrace {
    /// All of the map's clusters or polygons.
    pub parts: Vec<(Vec2, Vec2)>,
    /// The cells or polygons that the search expanded.
    pub expanded: Vec<(Vec2, Vec2)>,
}

impl MapSolver {
    /// Does all of the chosen finder's preprocessing. `Finder::Auto` is plain A*.
    pub fn new(map: &moving_ai::Map, navigation: &Navigation) -> Self {
        let grid = || Grid::of_moving_ai(map, !navigation.four_neighbours);
        let method = match navigation.finder {
            Finder::Auto | Finder::Astar => Method::Cells(grid(), Box::default()),
            Finder::Navmesh => Method::Mesh(Mesh::of_moving_ai(map), Box::default()),
            Finder::Hpa => {
                let grid = grid();
                let hierarchy = Hierarchy::new(&grid, navigation.levels.min(Navigation::MAX_LEVELS) as usize);
                hierarchy.precompute_distances(&grid);
                Method::Clusters(grid, hierarchy, Box::default())
            }
        };
        Self { method, cells: Vec::new(), path: Vec::new() }
    }

    /// Returns the path's length, or `None` if an end is blocked or no path joins them.
    pub fn solve(&mut self, start: IVec2, goal: IVec2) -> Option<f64> {
        let has_path = |grid: &Grid| {
            grid.height(start).is_some() && grid.height(goal).is_some() && grid.are_connected(start, goal)
        };
        self.cells.clear();
        self.path.clear();
        match &mut self.method {
            Method::Cells(grid, search) if has_path(grid) => {
                search.begin(grid, start, goal);
                search.resume(grid, &mut Budget::unlimited());
                self.cells.extend(search.path_backwards(grid).chain([start]));
                self.cells.reverse();
            }
            Method::Clusters(grid, hierarchy, refiner) if has_path(grid) => {
                self.cells.push(start);
                refiner.solve(grid, hierarchy, goal, &mut self.cells);
            }
            Method::Mesh(mesh, search) => solve_on_mesh(mesh, search, centre(start), centre(goal), &mut self.path)?,
            _ => return None,
        }
        self.path.extend(self.cells.iter().copied().map(centre));
        Some(self.path.windows(2).map(|leg| leg[0].as_dvec2().distance(leg[1].as_dvec2())).sum())
    }

    /// The last problem's path: the centre of each of its cells, or on a mesh each of its corners.
    pub fn path(&self) -> &[Vec2] {
        &self.path
    }

    /// Solves a problem, and returns what the search looked at.
    pub fn trace(&mut self, start: IVec2, goal: IVec2) -> SearchTrace {
        if let Method::Clusters(.., refiner) = &mut self.method {
            refiner.expanded = Some(Vec::new());
        }
        let has_searched = self.solve(start, goal).is_some();
        let square = |low: IVec2, size: i32| (low.as_vec2(), (low + size).as_vec2());
        let mut trace = SearchTrace::default();
        match &mut self.method {
            Method::Cells(_, search) => trace.expanded.extend(search.expanded_cells().map(|cell| square(cell, 1))),
            Method::Clusters(grid, _, refiner) => {
                let size = cluster_size(0);
                let tiles = (0..grid.layout.tile_count()).map(|number| grid.layout.tile_with_number(number));
                trace.parts.extend(tiles.map(|tile| square(tile * size, size)));
                let cells = refiner.expanded.take().unwrap_or_default();
                trace.expanded.extend(cells.into_iter().map(|cell| square(cell, 1)));
            }
            Method::Mesh(mesh, search) => {
                trace.parts.extend(mesh.polygons.iter().map(|shape| (flat(shape.corners[0]), flat(shape.corners[2]))));
                trace.expanded.extend(search.expanded_polygons(mesh).map(|polygon| trace.parts[polygon as usize]));
            }
        }
        if !has_searched {
            // What the finder remembers is from an earlier problem.
            trace.expanded.clear();
        }
        trace
    }
}

fn centre(cell: IVec2) -> Vec2 {
    cell.as_vec2() + 0.5
}

/// Fills in `path`, or returns `None` if there is none.
fn solve_on_mesh(mesh: &Mesh, search: &mut MeshSearch, from: Vec2, to: Vec2, path: &mut Vec<Vec2>) -> Option<()> {
    let start = mesh.points_near(from, 0.0).next()?;
    let goal = mesh.points_near(to, 0.0).next()?;
    if !mesh.can_reach(start.polygon, goal.polygon) {
        return None;
    }
    search.begin(mesh, start, goal);
    if search.resume(mesh, &[], &mut Budget::unlimited()) != SearchStatus::Found {
        return None;
    }
    path.push(from);
    search.trace(mesh, |corner, _| path.push(flat(corner)));
    Some(())
}
