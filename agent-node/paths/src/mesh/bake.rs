//! Baking a level into a mesh, by Recast's steps: voxels, then regions, contours and polygons.

use std::error::Error;

use muss_protocol::{
    Level, Rules, Vec3,
    soldier::{self, STEP},
};
use rerecast::PolygonNavmesh;

use super::{
    areas,
    graph::Mesh,
    links,
    outlines::{self, MAX_CORNERS},
    polygon::{Polygon, Portal},
    voxels::{self, voxels_high},
};
use crate::route::Gait;

/// What Recast gives as the neighbour of an edge that has none.
const NO_NEIGHBOUR: u16 = u16::MAX;

impl Mesh {
    pub(crate) fn of_level(level: &Level, rules: &Rules) -> Result<Self, Box<dyn Error>> {
        let solid = voxels::rasterise(level)?;
        let mut open = solid.clone().into_compact(voxels_high(soldier::height(true)), voxels_high(STEP))?;
        areas::mark(&mut open, level);
        let mut mesh = from_recast(&outlines::polygons(open)?);
        mesh.add_portals(links::find(&mesh, &solid, level, rules));
        Ok(mesh)
    }
}

fn from_recast(baked: &PolygonNavmesh) -> Mesh {
    let scale = Vec3::new(baked.cell_size, baked.cell_height, baked.cell_size);
    let point = |vertex: u16| baked.aabb.min + baked.vertices[usize::from(vertex)].as_vec3() * scale;
    let mut polygons = Vec::new();
    let mut portals = Vec::new();
    let neighbours = baked.polygon_neighbors.chunks(MAX_CORNERS.into());
    for ((vertices, neighbours), &area) in baked.polygons().zip(neighbours).zip(&baked.areas) {
        let from = polygons.len() as u32;
        let mut corners: Vec<_> = vertices.map(point).collect();
        // Recast winds its polygons the other way, so each edge and then the corners are reversed.
        for (edge, &to) in neighbours.iter().enumerate().take(corners.len()) {
            if to != NO_NEIGHBOUR {
                let ends = [corners[(edge + 1) % corners.len()], corners[edge]];
                portals.push(Portal { from, to: to.into(), ends, gait: Gait::Walk });
            }
        }
        corners.reverse();
        polygons.push(Polygon::new(corners, areas::cost(area), areas::is_low(area)));
    }
    Mesh::new(polygons, portals)
}
