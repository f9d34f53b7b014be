//! The path finders of muss: A* on a grid, HPA* and a navigation mesh. They know nothing of minds.
//!
//! A level is baked once into a [`Map`]. A [`PathSearch`] runs on it in slices, each limited by a [`Budget`] of work,
//! and leaves its waypoints in a [`Route`]. Solids that only the walker knows of are its [`Obstacles`].
//! [`MapSolver`] runs the same finders on the Moving AI benchmarks.
//!
//! ```
//! use muss_paths::{Beginning, Budget, Destination, Map, NoObstacles, PathSearch, Route};
//! use muss_protocol::{Level, Rules, Solid, SolidKind, Vec2, Vec3};
//!
//! let wall = Solid::new(SolidKind::Wall, Vec3::ZERO, Vec3::new(10.0, 3.0, 1.0), 0.0);
//! let level = Level { size: Vec2::splat(30.0), cell: 0.5, solids: vec![wall], ..Level::default() };
//! let map = Map::of(&level, &Rules::standard());
//!
//! let feet = Vec3::new(0.0, 0.0, -8.0);
//! let behind_the_wall = Destination::new(Vec2::new(0.0, 8.0), None);
//! let Beginning::Search(mut search) = PathSearch::begin(&map, &NoObstacles, feet, behind_the_wall) else {
//!     panic!("the wall is in the way, and can be walked round");
//! };
//!
//! // An agent runs one slice in each tick.
//! let mut route = Route::new();
//! while !search.resume(&map, &NoObstacles, feet, &mut Budget::new(600), &mut route) {}
//!
//! // The route is a stack, with the destination at the bottom.
//! assert_eq!(route[0].point, Vec3::new(0.0, 0.0, 8.0));
//! assert!(route.iter().any(|waypoint| waypoint.point.x.abs() > 5.0));
//! ```

mod budget;
mod grid;
mod hierarchy;
mod map;
mod mesh;
mod obstacles;
mod pages;
mod patched;
mod progress;
mod route;
mod search;
mod solver;

pub use budget::Budget;
pub use map::{Ground, Map};
pub use mesh::STOREY;
pub use obstacles::{NoObstacles, Obstacles, blocks_walk, is_at_body_height};
pub use progress::Baking;
pub use route::{Gait, Route, Waypoint};
pub use search::{Beginning, Destination, LONGEST_SHORT_CUT, PathSearch, whole_route};
pub use solver::{MapSolver, SearchTrace};
