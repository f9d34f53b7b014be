//! The path finders on a Moving AI map, as this crate offers them. `muss_paths` does the work.

use muss_paths::MapSolver;
use muss_protocol::{IVec2, Navigation, Vec2, moving_ai};

/// Solves any number of problems on one map. Cell (x, y) is the square from there to (x + 1, y + 1).
pub struct Solver(MapSolver);

/// What one search looked at, as the low and high corners of rectangles.
#[derive(Default)]
pub struct Searched {
    /// All of the map's clusters or polygons.
    pub parts: Vec<(Vec2, Vec2)>,
    /// The cells or polygons that the search expanded.
    pub visited: Vec<(Vec2, Vec2)>,
}

impl Solver {
    pub fn new(map: &moving_ai::Map, navigation: &Navigation) -> Self {
        Self(MapSolver::new(map, navigation))
    }

    /// Returns the path's length, or `None` if an end is blocked or no path joins them.
    pub fn solve(&mut self, start: IVec2, goal: IVec2) -> Option<f64> {
        self.0.solve(start, goal)
    }

    /// The last problem's path: the centre of each of its cells, or on a mesh each of its corners.
    pub fn path(&self) -> &[Vec2] {
        self.0.path()
    }

    /// Solves a problem, and returns what the search looked at.
    pub fn explain(&mut self, start: IVec2, goal: IVec2) -> Searched {
        let trace = self.0.trace(start, goal);
        Searched { parts: trace.parts, visited: trace.expanded }
    }
}
