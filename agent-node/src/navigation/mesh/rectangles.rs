//! A mesh that covers exactly the open cells of a map.

use muss_protocol::{IVec2, geometry::lift, moving_ai::Map};

use super::{Mesh, Polygon, Portal};
use crate::navigation::{Gait, grid::tile::rectangle};

/// In cells. A search judges a longer portal badly, because it takes only one point of it.
const LONGEST_SIDE: i32 = 16;

impl Mesh {
    /// Cells have a side of 1. Two that meet only at a corner are not joined, as on the grid.
    pub(in crate::navigation) fn of_map(map: &Map) -> Self {
        let rectangles = map.rectangles(true, LONGEST_SIDE);
        let index = |cell: IVec2| (cell.y * map.size().x + cell.x) as usize;
        let mut owners = vec![0; map.size().element_product() as usize];
        for (&(low, high), number) in rectangles.iter().zip(0..) {
            rectangle(low, high - 1).for_each(|cell| owners[index(cell)] = number);
        }
        let (mut polygons, mut portals) = (Vec::new(), Vec::new());
        for (&(low, high), from) in rectangles.iter().zip(0..) {
            let corners = [low, IVec2::new(high.x, low.y), high, IVec2::new(low.x, high.y)];
            for (&start, &end) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                add_portals(from, (start, end), |cell| map.is_open(cell).then(|| owners[index(cell)]), &mut portals);
            }
            polygons.push(Polygon::new(corners.map(|corner| lift(corner.as_vec2(), 0.0)).into(), 1.0, false));
        }
        Self::new(polygons, portals)
    }
}

/// One for each rectangle that lies along an edge.
fn add_portals(from: u32, (start, end): (IVec2, IVec2), owner: impl Fn(IVec2) -> Option<u32>, out: &mut Vec<Portal>) {
    let (along, mut last) = ((end - start).signum(), None);
    for corner in (0..(end - start).abs().max_element()).map(|step| start + along * step) {
        let neighbour = owner(corner.min(corner + along - along.perp()));
        let ends = [corner, corner + along].map(|end| lift(end.as_vec2(), 0.0));
        match (neighbour, out.last_mut()) {
            (Some(_), Some(portal)) if neighbour == last => portal.ends[1] = ends[1],
            (Some(to), _) => out.push(Portal { from, to, ends, gait: Gait::Walk }),
            (None, _) => {}
        }
        last = neighbour;
    }
}
