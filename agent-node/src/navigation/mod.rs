//! The cartographer: a grid made from the level, a sliced search of it, and walking the result.

mod astar;
mod grid;
mod navigator;
mod survey;

pub(crate) use grid::Grid;
pub(crate) use navigator::{Navigator, Way};
