//! The map as viewers draw it.

use muss_protocol::{
    IVec2, Vec3,
    wire::{Chart, chart},
};

use super::{
    Gait, Map,
    grid::{Grid, tile::rectangle},
    hierarchy::{Hierarchy, cluster_side},
    map::Ground,
    mesh::Mesh,
};

/// These keep a chart within a node's frame.
const MAX_GATES: usize = 20_000;
const MAX_POLYGONS: usize = 8000;
const MAX_LINKS: usize = 4000;

impl Map {
    pub(crate) fn chart(&self) -> Chart {
        match &self.ground {
            Ground::Cells(grid) => cells(grid),
            Ground::Clusters(grid, hierarchy) => Chart { clusters: Some(clusters(grid, hierarchy)), ..cells(grid) },
            Ground::Mesh(mesh) => polygons(mesh),
        }
    }
}

fn cells(grid: &Grid) -> Chart {
    let (frame, count) = (&grid.frame, (grid.frame.last - grid.frame.first + 1).as_uvec2());
    let mut blocked = vec![0; (count.element_product() as usize).div_ceil(8)];
    for (number, cell) in rectangle(frame.first, frame.last).enumerate() {
        blocked[number / 8] |= u8::from(grid.footing(cell).is_none()) << (number % 8);
    }
    Chart { columns: count.x, rows: count.y, cell: frame.side, blocked, ..Chart::default() }
}

fn clusters(grid: &Grid, hierarchy: &Hierarchy) -> chart::Clusters {
    let (first, columns) = (grid.frame.first, grid.frame.last.x - grid.frame.first.x + 1);
    let number = |cell: IVec2| ((cell.y - first.y) * columns + cell.x - first.x) as u32;
    chart::Clusters {
        sides: (0..hierarchy.levels()).map(|level| cluster_side(level) as u32).collect(),
        column_offset: first.x as u32,
        row_offset: first.y as u32,
        gates: hierarchy.gate_cells(&grid.frame).map(number).take(MAX_GATES).collect(),
    }
}

/// It has one open cell, because a chart with none is a crew of tanks'.
fn polygons(mesh: &Mesh) -> Chart {
    let numbers = |points: &[Vec3]| points.iter().flat_map(Vec3::to_array).collect();
    let polygons = mesh.polygons.iter().take(MAX_POLYGONS);
    let links = mesh.portals.iter().filter(|portal| portal.gait != Gait::Walk).take(MAX_LINKS);
    Chart {
        columns: 1,
        rows: 1,
        blocked: vec![0],
        polygons: polygons
            .map(|polygon| chart::Polygon {
                corners: numbers(&polygon.corners),
                cost: polygon.cost,
                low: polygon.is_low,
            })
            .collect(),
        links: links.map(|link| chart::Link { ends: numbers(&link.ends) }).collect(),
        ..Chart::default()
    }
}
