//! A mesh of rectangles that covers exactly the open cells of a Moving AI map.

use muss_protocol::{IVec2, geometry::lift, moving_ai};

use super::{
    graph::Mesh,
    polygon::{Polygon, Portal},
};
use crate::{grid::tile::rectangle, route::Gait};

/// In cells. A search misjudges a longer portal, because it considers only one point of each.
const LONGEST_EDGE: i32 = 16;

impl Mesh {
    /// Cells have a size of 1. As on the grid, two that meet only at a corner are not joined.
    pub(crate) fn of_moving_ai(map: &moving_ai::Map) -> Self {
        let rectangles = map.rectangles(true, LONGEST_EDGE);
        let index = |cell: IVec2| (cell.y * map.size().x + cell.x) as usize;
        let mut polygon_of_cell = vec![0; map.size().element_product() as usize];
        for (&(low, high), number) in rectangles.iter().zip(0..) {
            for cell in rectangle(low, high - 1) {
                polygon_of_cell[index(cell)] = number;
            }
        }
        let polygon_at = |cell| map.is_open(cell).then(|| polygon_of_cell[index(cell)]);
        let mut polygons = Vec::new();
        let mut portals = Vec::new();
        for (&(low, high), number) in rectangles.iter().zip(0..) {
            let corners = [low, IVec2::new(high.x, low.y), high, IVec2::new(low.x, high.y)];
            for (&start, &end) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                add_portals(number, start, end, polygon_at, &mut portals);
            }
            polygons.push(Polygon::new(corners.map(|corner| lift(corner.as_vec2(), 0.0)).into(), 1.0, false));
        }
        Self::new(polygons, portals)
    }
}

/// Adds a portal to each neighbour that the polygon `from` has along its edge from `start` to `end`.
fn add_portals(from: u32, start: IVec2, end: IVec2, polygon_at: impl Fn(IVec2) -> Option<u32>, out: &mut Vec<Portal>) {
    let along = (end - start).signum();
    let mut last_neighbour = None;
    for corner in (0..(end - start).abs().max_element()).map(|step| start + along * step) {
        let cell_outside = corner.min(corner + along - along.perp());
        let neighbour = polygon_at(cell_outside);
        let ends = [corner, corner + along].map(|end| lift(end.as_vec2(), 0.0));
        match (neighbour, out.last_mut()) {
            (Some(_), Some(portal)) if neighbour == last_neighbour => portal.ends[1] = ends[1],
            (Some(to), _) => out.push(Portal { from, to, ends, gait: Gait::Walk }),
            (None, _) => {}
        }
        last_neighbour = neighbour;
    }
}
