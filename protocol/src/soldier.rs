//! A soldier's measurements, in metres.

pub const RADIUS: f32 = 0.4;
/// The highest ledge that it walks onto.
pub const STEP: f32 = 0.4;
/// Gravity, in metres per second squared.
pub const GRAVITY: f32 = 15.0;
/// It climbs slopes of up to 45 degrees. This is the y of such a slope's normal.
const STEEPEST_SLOPE: f32 = 0.7;

/// Whether it can walk on a triangle, whichever way round the corners go.
pub fn can_walk_on([a, b, c]: [glam::Vec3; 3]) -> bool {
    (b - a).cross(c - a).normalize_or_zero().y.abs() >= STEEPEST_SLOPE
}

pub const fn height(crouching: bool) -> f32 {
    if crouching { 1.1 } else { 1.8 }
}

pub const fn eye(crouching: bool) -> f32 {
    height(crouching) - 0.2
}

/// Shots leave it at this height, and others aim here.
pub const fn chest(crouching: bool) -> f32 {
    height(crouching) - 0.35
}
