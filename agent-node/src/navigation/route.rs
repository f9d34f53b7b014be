//! The waypoints that are left of a path.

use muss_protocol::{Vec3, geometry::flat};

use super::{Gait, own_map::OwnMap};

/// No longer short cut is looked for, which bounds the cost of looking.
pub(super) const LONGEST_SHORT_CUT: f32 = 60.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Waypoint {
    pub point: Vec3,
    /// Of the leg that leads to it.
    pub gait: Gait,
    /// That leg crosses a cluster, and is worked out when it comes up, with this many levels of clusters.
    pub rough: Option<u8>,
}

impl Waypoint {
    pub(super) fn walk(point: Vec3) -> Self {
        Self { point, gait: Gait::Walk, rough: None }
    }
}

/// Last first.
pub(super) type Route = Vec<Waypoint>;

/// Drops each of the waypoints after `route[first]` that a straight walk can skip.
pub(super) fn smooth(route: &mut Route, first: usize, start: Vec3, map: &OwnMap) {
    route.push(Waypoint::walk(start));
    let mut kept = first + 1;
    for index in first + 1..route.len() {
        let from = route[index].point;
        if let [.., later, _] = &mut route[first..kept]
            && flat(later.point - from).length() <= LONGEST_SHORT_CUT
            && map.is_short_cut(from, later.point)
        {
            later.rough = None;
            kept -= 1;
        }
        route[kept] = route[index];
        kept += 1;
    }
    route.truncate(kept - 1);
}
