//! The ground at a place, and whether it can be reached. Both are known without a search.

use muss_protocol::{
    IVec2, Vec2, Vec3,
    geometry::{flat, lift},
    soldier::{RADIUS, STEP},
};

use super::{Graph, Map};
use crate::{
    grid::Grid,
    mesh::{MeshPoint, STOREY},
};

/// A point at which a soldier has room to stand. It is meaningful only to the map that gave it.
#[derive(Clone, Copy)]
pub struct Ground {
    pub point: Vec3,
    part: Part,
}

#[derive(Clone, Copy)]
enum Part {
    Cell(IVec2),
    Polygon(u32),
}

impl Ground {
    /// At the place itself if that is in the cell, and otherwise at the cell's centre.
    fn in_cell(grid: &Grid, cell: IVec2, place: Vec2) -> Self {
        let place = if cell == grid.layout.cell(place) { place } else { grid.layout.centre(cell) };
        Self { point: lift(place, grid.height(cell).unwrap_or(0.0)), part: Part::Cell(cell) }
    }

    fn on_mesh(MeshPoint { polygon, point }: MeshPoint) -> Self {
        Self { point, part: Part::Polygon(polygon) }
    }
}

impl Map {
    /// In metres. A mesh has no cells.
    pub fn cell_size(&self) -> Option<f32> {
        match &self.graph {
            Graph::Cells(grid) | Graph::Clusters(grid, _) => Some(grid.layout.cell_size),
            Graph::Mesh(_) => None,
        }
    }

    /// The ground that a soldier stands on or beside, or is above. `None` if it is off the map.
    pub fn ground_under(&self, feet: Vec3) -> Option<Ground> {
        let place = flat(feet);
        match &self.graph {
            Graph::Cells(grid) | Graph::Clusters(grid, _) => {
                let nearest = |heights: std::ops::RangeInclusive<f32>| {
                    grid.nearest_cell(place, 2.0 * grid.layout.margin(), |_, height| heights.contains(&height))
                };
                let cell = nearest(feet.y - 2.0 * STEP..=feet.y + 2.0 * STEP).or_else(|| nearest(f32::MIN..=feet.y))?;
                Some(Ground::in_cell(grid, cell, place))
            }
            Graph::Mesh(mesh) => {
                let below = mesh.points_near(place, 2.0 * RADIUS).filter(|near| near.point.y < feet.y);
                let nearest_below = || below.min_by_key(|near| near.point.distance_squared(feet).to_bits());
                mesh.locate(feet).or_else(nearest_below).map(Ground::on_mesh)
            }
        }
    }

    /// The nearest ground that `accepts` takes, `within` a distance of a place. Of a mesh's storeys it prefers the one
    /// at the place's height.
    pub fn ground_near(&self, place: Vec3, within: f32, accepts: impl Fn(Ground) -> bool) -> Option<Ground> {
        let height = place.y;
        let place = flat(place);
        let is_accepted = |ground: Ground| flat(ground.point).distance(place) <= within && accepts(ground);
        match &self.graph {
            Graph::Cells(grid) | Graph::Clusters(grid, _) => {
                let ground = |cell| Ground::in_cell(grid, cell, place);
                grid.nearest_cell(place, within, |cell, _| is_accepted(ground(cell))).map(ground)
            }
            Graph::Mesh(mesh) => {
                let remoteness = |ground: &Ground| {
                    (flat(ground.point).distance(place) + (ground.point.y - height).abs() / STOREY).to_bits()
                };
                let grounds = mesh.points_near(place, within).map(Ground::on_mesh);
                grounds.filter(|&ground| is_accepted(ground)).min_by_key(remoteness)
            }
        }
    }

    /// Whether a path leads from one ground to another. What [`Map::block`] has added does not count.
    pub fn joins(&self, from: Ground, to: Ground) -> bool {
        match (&self.graph, from.part, to.part) {
            (Graph::Cells(grid) | Graph::Clusters(grid, _), Part::Cell(from), Part::Cell(to)) => {
                grid.are_connected(from, to)
            }
            (Graph::Mesh(mesh), Part::Polygon(from), Part::Polygon(to)) => mesh.can_reach(from, to),
            _ => false,
        }
    }
}
