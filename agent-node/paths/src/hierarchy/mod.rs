//! HPA*: the grid cut into clusters, on one level or more, and searched from gate to gate.

mod build;
mod cluster;
mod gate;
mod graph;
mod refine;
mod search;

pub(crate) use graph::{Hierarchy, cluster_size};
pub(crate) use refine::{Refiner, are_near};
pub(crate) use search::GateSearch;
