//! The geometry of a look.

use muss_protocol::{
    Solid, Vec2, Vec3,
    geometry::{flat, lift},
};
use wide::f32x4;

use super::nearest::Ring;
use crate::{body::Body, point_grid::FourPoints};

/// A field of view.
pub(super) struct Cone {
    pub tip: Vec2,
    pub forward: Vec2,
    /// The cosine of the widest angle in view.
    widest: f32,
    /// The rectangle around it, if its range were 1.
    bounds: [Vec2; 2],
}

impl Cone {
    /// `edge` is the sine and cosine of half the field of view.
    pub(super) fn new(body: &Body, edge: Vec2) -> Self {
        // The slack keeps what stands exactly on the edge in view, whatever the rounding.
        const SLACK: f32 = 1e-5;
        const BOUNDS_SLACK: f32 = 0.01;
        let forward = body.gaze();
        let widest = edge.y - SLACK;
        let edges = [1.0, -1.0].map(|side| forward * edge.y + forward.perp() * (edge.x * side));
        let reach = |axis: Vec2| {
            let is_in_view = forward.dot(axis) >= widest;
            BOUNDS_SLACK + if is_in_view { 1.0 } else { edges[0].dot(axis).max(edges[1].dot(axis)).max(0.0) }
        };
        let bounds = [-Vec2::new(reach(Vec2::NEG_X), reach(Vec2::NEG_Y)), Vec2::new(reach(Vec2::X), reach(Vec2::Y))];
        Self { tip: body.place(), forward, widest, bounds }
    }

    pub(super) fn bounds(&self, ring: Ring) -> [Vec2; 2] {
        self.bounds.map(|corner| corner * ring.outer)
    }

    /// Both sides of the comparison are squared, with their signs kept, which saves a square root.
    #[inline]
    pub(super) fn contains<const EXTRAS: usize>(&self, ring: Ring, four: &FourPoints<EXTRAS>) -> f32x4 {
        let ahead = four.x * self.forward.x + four.z * self.forward.y;
        let is_inside = (ahead * ahead.abs()).simd_ge(four.distance_squared * (self.widest * self.widest.abs()));
        is_inside & ring.contains(four.distance_squared)
    }

    pub(super) fn contains_place(&self, place: Vec2) -> bool {
        let offset = place - self.tip;
        offset.dot(self.forward) >= self.widest * offset.length()
    }
}

/// The nearest point just outside the solid, so that the solid does not hide itself.
pub(super) fn nearest_edge(solid: &Solid, eye: Vec3) -> Vec3 {
    let (distance, out) = solid.clearance(flat(eye));
    lift(flat(eye) - out * (distance - 0.05).max(0.0), solid.top().min(eye.y))
}
