//! Finding the way: one of three path finders, and the walking that follows what it finds.

mod avoidance;
mod chart;
mod crates;
mod grid;
mod hierarchy;
mod map;
mod mesh;
mod navigator;
mod own_map;
mod pages;
mod patched;
mod planner;
mod progress;
mod route;
mod solver;
mod trip;

pub(crate) use map::Map;
pub(crate) use navigator::{Navigator, Way};
pub use solver::{Searched, Solver};

/// The work that one agent's searches may do in a tick: a cell counts as 1, and a gate or a polygon as 2.
pub const SEARCH_BUDGET: u32 = 600;

/// The work that is left.
struct Budget(u32);

impl Budget {
    fn is_spent(&self) -> bool {
        self.0 == 0
    }

    /// Spends nothing if there is not enough.
    fn spend(&mut self, work: u32) -> bool {
        self.0.checked_sub(work).map(|left| self.0 = left).is_some()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Search {
    Found,
    Unreachable,
    Unfinished,
}

/// How a soldier gets from one waypoint to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Gait {
    Walk,
    Jump,
    Drop,
    Climb,
}
