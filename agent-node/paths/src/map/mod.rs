//! The map of a level, which is a grid, a grid with clusters, or a mesh.

mod bake;
mod cache;
mod chart;
mod ground;

use std::sync::Arc;

pub use ground::Ground;
use muss_protocol::{Level, Solid, Vec2, Vec3, geometry::flat};

use crate::{
    grid::Grid,
    hierarchy::Hierarchy,
    mesh::{Mesh, STOREY},
};

/// Where a soldier can go in a level. [`Map::of`] bakes one.
///
/// A clone is cheap, and shares all but the tiles and clusters that [`Map::block`] and [`Map::clear`] change in it.
#[derive(Clone)]
pub struct Map {
    pub(crate) graph: Graph,
    destructible: Arc<[usize]>,
}

/// What searches run on. There is one kind for each finder.
#[derive(Clone)]
pub(crate) enum Graph {
    Cells(Grid),
    Clusters(Grid, Hierarchy),
    Mesh(Arc<Mesh>),
}

impl Map {
    /// Only a mesh has storeys, links and low passages.
    #[inline]
    pub fn is_mesh(&self) -> bool {
        matches!(self.graph, Graph::Mesh(_))
    }

    /// The indices, among the level's solids, of those that can be destroyed and then given to [`Map::clear`].
    /// A mesh has none.
    #[inline]
    pub fn destructible_solids(&self) -> &[usize] {
        &self.destructible
    }

    /// Whether a soldier whose feet are at `from` can walk to a place in a straight line.
    #[inline]
    pub fn is_straight_walk(&self, from: Vec3, to: Vec2) -> bool {
        match &self.graph {
            Graph::Cells(grid) | Graph::Clusters(grid, _) => grid.is_straight_walk(flat(from), to),
            Graph::Mesh(mesh) => mesh.walk(from, to, f32::MAX).is_some(),
        }
    }

    /// Whether a straight walk ends on the storey of `to`, and crosses no ground that costs extra.
    #[inline]
    pub fn is_short_cut(&self, from: Vec3, to: Vec3) -> bool {
        match &self.graph {
            Graph::Cells(grid) | Graph::Clusters(grid, _) => grid.is_straight_walk(flat(from), flat(to)),
            Graph::Mesh(mesh) => mesh.walk(from, flat(to), 1.0).is_some_and(|end| (end.point.y - to.y).abs() < STOREY),
        }
    }

    /// Whether a soldier may have to crouch here.
    #[inline]
    pub fn is_low(&self, feet: Vec3) -> bool {
        let Graph::Mesh(mesh) = &self.graph else { return false };
        mesh.has_low_polygons && mesh.locate(feet).is_some_and(|at| mesh.polygon(at.polygon).is_low)
    }

    /// Adds a solid to a grid. A mesh stays as it is, and its search asks [`crate::Obstacles::barriers`] instead.
    pub fn block(&mut self, solid: &Solid) {
        self.change_cells(solid, |grid| grid.block(solid));
    }

    /// Takes a solid that is `gone` off a grid. `standing` gives every solid that is still there.
    pub fn clear<'a>(&mut self, gone: &Solid, level: &Level, standing: impl Iterator<Item = &'a Solid>) {
        self.change_cells(gone, |grid| grid.clear(gone, level, standing));
    }

    /// Changes the cells under a solid, and repairs the clusters that hold them.
    fn change_cells(&mut self, solid: &Solid, change: impl FnOnce(&mut Grid)) {
        match &mut self.graph {
            Graph::Cells(grid) => change(grid),
            Graph::Clusters(grid, hierarchy) => {
                change(grid);
                hierarchy.repair(grid, grid.tiles_under(solid));
            }
            Graph::Mesh(_) => {}
        }
    }
}
