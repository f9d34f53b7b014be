//! Pulling a path tight through a row of portals.

use muss_protocol::{Vec3, geometry::flat};

/// Visits each corner of the shortest way from `start` through the portals, and then `end`.
pub(super) fn pull_tight(start: Vec3, portals: &[[Vec3; 2]], end: Vec3, mut visit: impl FnMut(Vec3)) {
    let (mut apex, mut next) = (start, 0);
    // For each side of the funnel: the point that bounds it, and the portal after that point's.
    let mut sides = [(apex, 0); 2];
    while next <= portals.len() {
        let ends = portals.get(next).copied().unwrap_or([end; 2]);
        next += 1;
        for (side, inwards) in [(0, 1.0), (1, -1.0)] {
            let turn_from = |bound: Vec3| inwards * flat(bound - apex).perp_dot(flat(ends[side] - apex));
            if turn_from(sides[side].0) < 0.0 {
                continue;
            }
            if turn_from(sides[1 - side].0) <= 0.0 {
                sides[side] = (ends[side], next);
                continue;
            }
            (apex, next) = sides[1 - side];
            sides = [(apex, next); 2];
            visit(apex);
            break;
        }
    }
    visit(end);
}
