//! The funnel algorithm, which pulls a path tight through a row of portals.

use muss_protocol::{Vec3, geometry::flat};

/// One of the two edges of the funnel, which both start at its apex.
#[derive(Clone, Copy)]
struct Bound {
    point: Vec3,
    /// The portal after the one that `point` is an end of.
    next_portal: usize,
}

/// Visits each corner of the shortest path from `start` through the portals, and then `end`.
pub(super) fn pull_tight(start: Vec3, portals: &[[Vec3; 2]], end: Vec3, mut visit: impl FnMut(Vec3)) {
    let mut apex = start;
    let mut next_portal = 0;
    let mut bounds = [Bound { point: apex, next_portal }; 2];
    while next_portal <= portals.len() {
        let ends = portals.get(next_portal).copied().unwrap_or([end; 2]);
        next_portal += 1;
        for (own, other, inwards) in [(0, 1, 1.0), (1, 0, -1.0)] {
            let turn_from = |bound: Bound| inwards * flat(bound.point - apex).perp_dot(flat(ends[own] - apex));
            if turn_from(bounds[own]) < 0.0 {
                // This end would widen the funnel.
                continue;
            }
            if turn_from(bounds[other]) <= 0.0 {
                bounds[own] = Bound { point: ends[own], next_portal };
                continue;
            }
            // This end has crossed the other bound, which is therefore a corner of the path.
            let corner = bounds[other];
            apex = corner.point;
            next_portal = corner.next_portal;
            bounds = [corner; 2];
            visit(apex);
            break;
        }
    }
    visit(end);
}
