//! The three finders on a Moving AI map, with no budget.

use muss_protocol::{Finder, IVec2, Navigation, Vec2, geometry::flat, moving_ai};

use super::{
    Budget, Search,
    grid::{Grid, astar::AStar},
    hierarchy::{Hierarchy, refine::Refiner},
    mesh::{Mesh, search::MeshSearch},
};

/// Solves any number of problems on one map. Cell (x, y) is the square from there to (x + 1, y + 1).
pub struct Solver {
    method: Method,
    cells: Vec<IVec2>,
    path: Vec<Vec2>,
}

enum Method {
    Cells(Grid, Box<AStar>),
    Clusters(Grid, Hierarchy, Box<Refiner>),
    Mesh(Mesh, Box<MeshSearch>),
}

/// The low and high corners of rectangles.
#[derive(Default)]
pub struct Searched {
    /// The clusters or polygons.
    pub parts: Vec<(Vec2, Vec2)>,
    /// The cells or polygons that a search took up.
    pub visited: Vec<(Vec2, Vec2)>,
}

impl Solver {
    pub fn new(map: &moving_ai::Map, navigation: &Navigation) -> Self {
        let grid = || Grid::of_map(map, !navigation.four_neighbours);
        let method = match navigation.finder {
            Finder::Auto | Finder::Astar => Method::Cells(grid(), Box::default()),
            Finder::Navmesh => Method::Mesh(Mesh::of_map(map), Box::default()),
            Finder::Hpa => {
                let grid = grid();
                let hierarchy = Hierarchy::new(&grid, navigation.levels.min(Navigation::MAX_LEVELS) as usize);
                hierarchy.measure(&grid);
                Method::Clusters(grid, hierarchy, Box::default())
            }
        };
        Self { method, cells: Vec::new(), path: Vec::new() }
    }

    /// The path's length, or `None` where an end is blocked or there is no way.
    pub fn solve(&mut self, start: IVec2, goal: IVec2) -> Option<f64> {
        let is_open = |grid: &Grid, cell| grid.footing(cell).is_some();
        let has_way = |grid: &Grid| is_open(grid, start) && is_open(grid, goal) && grid.are_connected(start, goal);
        self.cells.clear();
        self.path.clear();
        match &mut self.method {
            Method::Cells(grid, search) if has_way(grid) => {
                search.begin(grid, start, goal);
                search.resume(grid, &mut Budget(u32::MAX));
                self.cells.extend(search.path_back(grid).chain([start]));
                self.cells.reverse();
            }
            Method::Clusters(grid, hierarchy, refiner) if has_way(grid) => {
                self.cells.push(start);
                refiner.solve(grid, hierarchy, goal, &mut self.cells);
            }
            Method::Mesh(mesh, search) => cross_mesh(mesh, search, [start, goal].map(centre), &mut self.path)?,
            _ => return None,
        }
        self.path.extend(self.cells.iter().copied().map(centre));
        Some(self.path.windows(2).map(|leg| leg[0].as_dvec2().distance(leg[1].as_dvec2())).sum())
    }

    /// Of the last problem: the centre of each cell on the way, or on a mesh each corner.
    pub fn path(&self) -> &[Vec2] {
        &self.path
    }

    /// Solves a problem, and tells what that took.
    pub fn explain(&mut self, start: IVec2, goal: IVec2) -> Searched {
        if let Method::Clusters(.., refiner) = &mut self.method {
            refiner.searched = Some(Vec::new());
        }
        let has_searched = self.solve(start, goal).is_some();
        let square = |low: IVec2, side: i32| (low.as_vec2(), (low + side).as_vec2());
        let mut searched = Searched::default();
        match &mut self.method {
            Method::Cells(_, search) => searched.visited.extend(search.searched().map(|cell| square(cell, 1))),
            Method::Clusters(grid, _, refiner) => {
                let side = super::hierarchy::cluster_side(0);
                searched
                    .parts
                    .extend((0..grid.frame.tile_count()).map(|tile| square(grid.frame.tile(tile) * side, side)));
                searched.visited.extend(refiner.searched.take().into_iter().flatten().map(|cell| square(cell, 1)));
            }
            Method::Mesh(mesh, search) => {
                searched
                    .parts
                    .extend(mesh.polygons.iter().map(|shape| (flat(shape.corners[0]), flat(shape.corners[2]))));
                searched.visited.extend(search.searched(mesh).map(|polygon| searched.parts[polygon as usize]));
            }
        }
        searched.visited.retain(|_| has_searched);
        searched
    }
}

fn centre(cell: IVec2) -> Vec2 {
    cell.as_vec2() + 0.5
}

fn cross_mesh(mesh: &Mesh, search: &mut MeshSearch, ends: [Vec2; 2], path: &mut Vec<Vec2>) -> Option<()> {
    let [start, goal] = ends.map(|end| mesh.spots_near(end, 0.0).next());
    let (start, goal) = start.zip(goal).filter(|(start, goal)| mesh.can_reach(start.polygon, goal.polygon))?;
    search.begin(mesh, start, goal);
    (search.resume(mesh, |_, _| false, &mut Budget(u32::MAX)) == Search::Found).then(|| {
        path.push(ends[0]);
        search.trace(mesh, |corner, _| path.push(flat(corner)));
    })
}
