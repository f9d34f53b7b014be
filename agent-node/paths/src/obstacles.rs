//! Solids that are not on the map, such as the crates that one walker has come across.

use muss_protocol::{
    Solid, Vec2, Vec3,
    geometry::{flat, nearest_on_segment},
    soldier::{self, RADIUS, STEP},
};

/// What a search asks about the solids that its map does not show.
///
/// A search chooses its ends and its short cuts clear of them. It plans a way round only the barriers.
pub trait Obstacles {
    /// Whether an obstacle is within `margin` of a soldier's feet.
    fn any_near(&self, feet: Vec3, margin: f32) -> bool;

    /// One of the obstacles that a straight walk would bump into: see [`blocks_walk`].
    fn one_blocking(&self, from: Vec3, to: Vec2) -> Option<&Solid>;

    /// The obstacles that have been given to [`crate::Map::block`]. A mesh cannot store them, so its search asks here.
    fn barriers(&self) -> &[Solid];
}

/// For a walker who knows of nothing but the map.
pub struct NoObstacles;

impl Obstacles for NoObstacles {
    fn any_near(&self, _: Vec3, _: f32) -> bool {
        false
    }

    fn one_blocking(&self, _: Vec3, _: Vec2) -> Option<&Solid> {
        None
    }

    fn barriers(&self) -> &[Solid] {
        &[]
    }
}

/// Whether a solid is too high to step on and too low to pass under, for a soldier whose feet are at this height.
#[inline]
pub fn is_at_body_height(solid: &Solid, feet: f32) -> bool {
    solid.top() > feet + STEP && solid.base.y < feet + soldier::height(false)
}

/// Whether a soldier who walks straight from `feet` to `to` bumps into a solid. One who already touches the solid
/// may walk away from it.
#[inline]
pub fn blocks_walk(solid: &Solid, feet: Vec3, to: Vec2) -> bool {
    const SHORTEST_STEP: f32 = 0.15;
    let from = flat(feet);
    let centre = flat(solid.base);
    let reach = solid.reach().length() + RADIUS;
    let nearest = nearest_on_segment(centre, from, to);
    if nearest.distance_squared(centre) > reach * reach || !is_at_body_height(solid, feet.y) {
        return false;
    }
    // March along the part of the walk that is within reach, by steps as long as the clearance allows.
    let (direction, length) = (to - from).normalize_and_length();
    let middle = nearest.distance(from);
    let end = (middle + reach).min(length);
    let least_clearance = (solid.clearance(from).0 - 0.02).clamp(RADIUS - 0.1, RADIUS - 0.02);
    let mut along = (middle - reach).max(0.0);
    while along <= end {
        let clearance = solid.clearance(from + direction * along).0;
        if clearance < least_clearance {
            return true;
        }
        along += (clearance - RADIUS).max(SHORTEST_STEP);
    }
    false
}
