//! The navigation mesh: convex polygons on any number of storeys, joined by portals and links.
//!
//! `bake` makes one from a level by Recast's steps: `voxels`, `areas`, `regions`, `outlines` and `join`, and then adds
//! `links`. `rectangles` makes one from a Moving AI map. `search` and `funnel` find paths on it.

mod areas;
mod bake;
mod bins;
mod funnel;
mod graph;
mod join;
mod links;
mod outlines;
mod polygon;
mod rectangles;
mod regions;
mod search;
mod voxels;

pub(crate) use graph::Mesh;
pub(crate) use polygon::MeshPoint;
pub use polygon::STOREY;
pub(crate) use search::MeshSearch;
pub(crate) use voxels::fits_finest_voxels;
