//! Straightening a path that was found on a grid.

use muss_protocol::{Vec3, geometry::flat};

use crate::{
    map::Map,
    obstacles::Obstacles,
    route::{Route, Waypoint},
};

/// A short cut longer than this many metres is not looked for, which bounds the cost of looking.
pub const LONGEST_SHORT_CUT: f32 = 60.0;

/// Drops each waypoint above `route[first]` on the stack that a straight walk can skip. The walk begins at `start`.
pub(super) fn smooth(route: &mut Route, first: usize, start: Vec3, map: &Map, obstacles: &dyn Obstacles) {
    // The start is on the stack only meanwhile, so that the first waypoint can be skipped like any other.
    route.push(Waypoint::walk(start));
    let mut kept = first + 1;
    for index in first + 1..route.len() {
        let from = route[index].point;
        if let [.., after_next, _next] = &mut route[first..kept]
            && flat(after_next.point - from).length() <= LONGEST_SHORT_CUT
            && map.is_short_cut(from, after_next.point)
            && obstacles.one_blocking(from, flat(after_next.point)).is_none()
        {
            after_next.unrefined = None;
            kept -= 1;
        }
        route[kept] = route[index];
        kept += 1;
    }
    route.truncate(kept - 1);
}
