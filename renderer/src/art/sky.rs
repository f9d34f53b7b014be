//! The skybox: an afternoon sky, clouds, and two ranges of mountains.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use image::RgbaImage;

use super::noise::{cloudy, ramp};

const SIDE: u32 = 384;
/// The unit vector towards the sun.
pub(crate) const SUN: Vec3 = Vec3::new(-0.64, 0.6, -0.48);
/// What the sky, and the far ground, fade to.
pub(crate) const HAZE: Vec3 = Vec3::new(0.76, 0.82, 0.87);
const ZENITH: Vec3 = Vec3::new(0.2, 0.42, 0.78);

/// The faces towards +x, -x, +y, -y, +z and -z.
pub(crate) fn faces() -> [RgbaImage; 6] {
    let directions: [fn(f32, f32) -> [f32; 3]; 6] = [
        |u, v| [1.0, -v, -u],
        |u, v| [-1.0, -v, u],
        |u, v| [u, 1.0, v],
        |u, v| [u, -1.0, -v],
        |u, v| [u, -v, 1.0],
        |u, v| [-u, -v, -1.0],
    ];
    let signed = |texel: u32| (texel as f32 + 0.5) / SIDE as f32 * 2.0 - 1.0;
    directions.map(|direction| {
        RgbaImage::from_fn(SIDE, SIDE, |x, y| {
            let colour = colour(Vec3::from(direction(signed(x), signed(y))).normalize());
            colour.extend(1.0).to_array().map(|channel| (channel * 255.0) as u8).into()
        })
    })
}

fn colour(towards: Vec3) -> Vec3 {
    if towards.y <= 0.0 {
        return HAZE;
    }
    let sunward = towards.dot(SUN).max(0.0);
    let clear = HAZE.lerp(ZENITH, towards.y.powf(0.6)) + Vec3::new(0.5, 0.4, 0.2) * sunward.powi(24);
    let overhead = Vec2::new(towards.x, towards.z) / (towards.y + 0.2) / 16.0;
    let cloud = ramp(0.02, 0.24, cloudy(overhead, 32)) * ramp(0.03, 0.2, towards.y);
    let mut colour = clear.lerp(Vec3::ONE, (cloud * 0.85).max(ramp(0.9985, 0.9993, sunward)));
    let around = towards.x.atan2(towards.z) / TAU;
    for (range, height, rock) in [(0.2, 0.09, Vec3::new(0.55, 0.64, 0.76)), (0.7, 0.045, Vec3::new(0.45, 0.56, 0.62))] {
        if towards.y < height * 2.2 {
            let ridge = height * (1.0 + cloudy(Vec2::new(around, range), 16) * 2.2);
            colour = colour.lerp(HAZE.lerp(rock, ramp(0.0, height, towards.y)), ramp(0.003, -0.003, towards.y - ridge));
        }
    }
    colour
}
