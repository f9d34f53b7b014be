//! Noise that tiles.

use glam::{FloatExt, Vec2};

/// A number from 0 to 1 for each cell of a grid.
pub(super) fn hash(column: i32, row: i32) -> f32 {
    let mixed = (column as u32).wrapping_mul(0x9e37_79b1) ^ (row as u32).wrapping_mul(0x85eb_ca6b) ^ 0x5bd1_e995;
    let mixed = (mixed ^ mixed >> 15).wrapping_mul(0x2c1b_3c6d);
    ((mixed ^ mixed >> 13).wrapping_mul(0x297a_2d39) >> 8) as f32 / (1 << 24) as f32
}

/// Smooth noise from 0 to 1 with `cells` bumps across the unit square. `cells` is a power of two.
pub(super) fn smooth(at: Vec2, cells: i32) -> f32 {
    let at = at * cells as f32;
    let cell = at.floor();
    let blend = (at - cell).map(|t| t * t * (3.0 - 2.0 * t));
    let corner = |x: i32, y: i32| hash(((cell.x as i32 + x) & (cells - 1)) + cells, (cell.y as i32 + y) & (cells - 1));
    let row = |y| FloatExt::lerp(corner(0, y), corner(1, y), blend.x);
    FloatExt::lerp(row(0), row(1), blend.y)
}

/// Four octaves of [`smooth`], from -0.5 to 0.5.
pub(super) fn cloudy(at: Vec2, cells: i32) -> f32 {
    (0..4).map(|octave| (smooth(at, cells << octave) - 0.5) / (2 << octave) as f32).sum()
}

/// Rises smoothly from 0 at `from` to 1 at `to`.
pub(super) fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
