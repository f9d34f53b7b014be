//! The chart: a map in the form in which viewers get it and draw it.

use muss_protocol::{
    IVec2, Vec3,
    wire::{Chart, chart},
};

use super::{Graph, Map};
use crate::{
    grid::{Grid, tile::rectangle},
    hierarchy::{Hierarchy, cluster_size},
    mesh::Mesh,
};

/// These keep a chart within the size of frame that a node may send.
const MAX_GATES: usize = 20_000;
const MAX_POLYGONS: usize = 8000;
const MAX_LINKS: usize = 4000;

impl Map {
    /// The map's cells, clusters or polygons, for a viewer to draw.
    pub fn chart(&self) -> Chart {
        match &self.graph {
            Graph::Cells(grid) => cells(grid),
            Graph::Clusters(grid, hierarchy) => Chart { clusters: Some(clusters(grid, hierarchy)), ..cells(grid) },
            Graph::Mesh(mesh) => polygons(mesh),
        }
    }
}

fn cells(grid: &Grid) -> Chart {
    let layout = &grid.layout;
    let count = (layout.last - layout.first + 1).as_uvec2();
    let mut blocked = vec![0; (count.element_product() as usize).div_ceil(8)];
    for (number, cell) in rectangle(layout.first, layout.last).enumerate() {
        blocked[number / 8] |= u8::from(grid.height(cell).is_none()) << (number % 8);
    }
    Chart { columns: count.x, rows: count.y, cell: layout.cell_size, blocked, ..Chart::default() }
}

fn clusters(grid: &Grid, hierarchy: &Hierarchy) -> chart::Clusters {
    let first = grid.layout.first;
    let columns = grid.layout.last.x - first.x + 1;
    let number = |cell: IVec2| ((cell.y - first.y) * columns + cell.x - first.x) as u32;
    chart::Clusters {
        sides: (0..hierarchy.levels()).map(|level| cluster_size(level) as u32).collect(),
        column_offset: first.x as u32,
        row_offset: first.y as u32,
        gates: hierarchy.gate_cells(&grid.layout).map(number).take(MAX_GATES).collect(),
    }
}

/// A mesh's chart is given one open cell, because a chart with no cell means that a node has no map.
fn polygons(mesh: &Mesh) -> Chart {
    let coordinates = |points: &[Vec3]| points.iter().flat_map(Vec3::to_array).collect();
    let polygons = mesh.polygons.iter().take(MAX_POLYGONS).map(|polygon| chart::Polygon {
        corners: coordinates(&polygon.corners),
        cost: polygon.cost,
        low: polygon.is_low,
    });
    let links = mesh.portals.iter().filter(|portal| portal.is_link()).take(MAX_LINKS);
    Chart {
        columns: 1,
        rows: 1,
        blocked: vec![0],
        polygons: polygons.collect(),
        links: links.map(|link| chart::Link { ends: coordinates(&link.ends) }).collect(),
        ..Chart::default()
    }
}
