//! How a mind gets to a place: it keeps a route from `muss_paths`, follows it, and steers round crates and bodies.

mod avoidance;
mod crates;
mod journey;
mod navigator;
mod objects;
mod own_map;
mod path_length;
mod progress;
mod push_plan;
mod questions;
mod shapes;
mod solver;
mod survey;
mod trip;

pub(crate) use muss_paths::Map;
pub use navigator::SEARCH_BUDGET;
pub(crate) use navigator::{Navigator, Way};
pub(crate) use objects::View;
pub(crate) use push_plan::{Leg, PushPlan, PushSearch};
pub(crate) use questions::{CAN_SEE, CAN_STAND, PATH_LENGTH, QUESTIONS, Question, QuestionForm, Reply, steps_for};
pub(crate) use shapes::meets;
pub use solver::{Searched, Solver};
