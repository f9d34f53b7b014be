//! Headings and the ground plane. A `Vec2` is (x, z). Trigonometry is libm's, so every machine agrees.
//!
//! Protobuf drops the sign of a zero, so a mind would get other bits over the link than in the world's process.
//! Adding 0 turns a negative zero into a plain one before it can reach a percept.

use glam::{Vec2, Vec3};

/// The unit vector of a heading in degrees: 0 is +z and 90 is +x.
pub fn direction(heading: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(heading.to_radians());
    Vec2::new(sin, cos) + 0.0
}

pub fn heading(direction: Vec2) -> f32 {
    libm::atan2f(direction.x, direction.y).to_degrees() + 0.0
}

/// The direction to the right of `forward`.
#[inline]
pub fn right_of(forward: Vec2) -> Vec2 {
    Vec2::new(-forward.y, forward.x)
}

/// The same angle, from -180 to 180.
#[inline]
pub fn wrap(degrees: f32) -> f32 {
    0.0 + if degrees.abs() <= 180.0 { degrees } else { libm::remainderf(degrees, 360.0) }
}

/// Drops the height.
#[inline]
pub fn flat(point: Vec3) -> Vec2 {
    Vec2::new(point.x, point.z)
}

/// Gives a place on the ground plane a height.
#[inline]
pub fn lift(place: Vec2, height: f32) -> Vec3 {
    Vec3::new(place.x, height, place.y)
}

/// The point of the segment from `start` to `end` that is nearest to `place`.
#[inline]
pub fn nearest_on_segment(place: Vec2, start: Vec2, end: Vec2) -> Vec2 {
    let along = end - start;
    let share = (place - start).dot(along) / along.length_squared().max(f32::EPSILON);
    start + along * share.clamp(0.0, 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn facing_0_is_plus_z_and_90_is_plus_x() {
        assert!(direction(0.0).abs_diff_eq(Vec2::Y, 1e-6));
        assert!(direction(90.0).abs_diff_eq(Vec2::X, 1e-6));
        assert!((heading(Vec2::X) - 90.0).abs() < 1e-4);
        assert!(right_of(direction(30.0)).abs_diff_eq(direction(-60.0), 1e-6));
    }

    #[test]
    fn any_angle_wraps_into_one_turn() {
        assert_eq!(wrap(190.0), -170.0);
        assert_eq!(wrap(-730.0), -10.0);
        assert!(wrap(f32::MAX).abs() <= 180.0);
    }
}
