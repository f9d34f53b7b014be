//! The fifth step of baking: joining the polygons of all regions into one mesh, by the edges that they share.

use std::collections::BTreeMap;

use muss_protocol::Vec3;
use rerecast::PolygonNavmesh;

use super::{
    areas,
    graph::Mesh,
    polygon::{Polygon, Portal},
};
use crate::route::Gait;

/// Corners in one column are one corner, if their heights differ by no more than this many voxels.
const SAME_HEIGHT_VOXELS: u16 = 2;

/// The corners of all polygons, each once.
#[derive(Default)]
struct Corners {
    points: Vec<Vec3>,
    /// For each column: the height in voxels and the number of each corner in it.
    by_column: BTreeMap<(u16, u16), Vec<(u16, usize)>>,
}

impl Corners {
    /// Gives the number of each of a region's corners, and adds those that are new.
    fn add(&mut self, region: &PolygonNavmesh) -> Vec<usize> {
        let scale = Vec3::new(region.cell_size, region.cell_height, region.cell_size);
        let mut numbers = Vec::new();
        for corner in &region.vertices {
            let column = self.by_column.entry((corner.x, corner.z)).or_default();
            match column.iter().rfind(|(height, _)| height.abs_diff(corner.y) <= SAME_HEIGHT_VOXELS) {
                Some(&(_, known)) => numbers.push(known),
                None => {
                    numbers.push(self.points.len());
                    column.push((corner.y, self.points.len()));
                    self.points.push(region.aabb.min + corner.as_vec3() * scale);
                }
            }
        }
        numbers
    }
}

pub(super) fn mesh(regions: &[PolygonNavmesh]) -> Mesh {
    let mut corners = Corners::default();
    let mut polygons = Vec::new();
    // Each edge's two corners and its polygon.
    let mut edges = Vec::new();
    for region in regions {
        let numbers = corners.add(region);
        for (vertices, &area) in region.polygons().zip(&region.areas) {
            let outline: Vec<_> = vertices.map(|vertex| numbers[usize::from(vertex)]).collect();
            let ends = outline.iter().zip(outline.iter().cycle().skip(1));
            edges.extend(ends.map(|(&start, &end)| ([start, end], polygons.len() as u32)));
            // Recast winds its polygons the other way, so the corners are reversed, and below so is each edge.
            let points = outline.iter().rev().map(|&corner| corners.points[corner]).collect();
            polygons.push(Polygon::new(points, areas::cost(area), areas::is_low(area)));
        }
    }
    let owners: BTreeMap<_, _> = edges.iter().copied().collect();
    let portal = |&([start, end], from): &([usize; 2], u32)| {
        let to = *owners.get(&[end, start]).filter(|&&to| to != from)?;
        Some(Portal { from, to, ends: [corners.points[end], corners.points[start]], gait: Gait::Walk })
    };
    Mesh::new(polygons, edges.iter().filter_map(portal).collect())
}
