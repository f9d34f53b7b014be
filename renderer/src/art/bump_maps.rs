//! Bump maps. Red and green hold the slope along u and v, blue the brightness, and alpha the gloss. One sample then
//! both colours and bumps a pixel, which matters on a software rasteriser.

use glam::Vec2;
use image::RgbaImage;

use super::noise::{cloudy, hash, ramp, smooth};

const SIDE: u32 = 256;

struct Texel {
    /// In texels.
    height: f32,
    brightness: f32,
    gloss: f32,
}

fn bump_map(texel: impl Fn(Vec2) -> Texel) -> RgbaImage {
    let centre = |index: u32| (Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) + 0.5) / SIDE as f32;
    let texels: Vec<_> = (0..SIDE * SIDE).map(|index| texel(centre(index))).collect();
    let at = |x: u32, y: u32| &texels[(y % SIDE * SIDE + x % SIDE) as usize];
    RgbaImage::from_fn(SIDE, SIDE, |x, y| {
        let along = at(x + SIDE - 1, y).height - at(x + 1, y).height;
        let across = at(x, y + SIDE - 1).height - at(x, y + 1).height;
        let channels = [0.5 + along / 4.0, 0.5 + across / 4.0, at(x, y).brightness, at(x, y).gloss];
        channels.map(|channel| (channel * 255.0) as u8).into()
    })
}

/// For a point on a wall of blocks, returns its distance from the nearest joint in texels, and a random number for its
/// block.
fn masonry(at: Vec2, blocks: Vec2, stagger: f32) -> (f32, f32) {
    let row = (at.y * blocks.y).floor();
    let place = at * blocks + Vec2::X * stagger * (row % 2.0);
    let to_joint = (0.5 - (place.fract() - 0.5).abs()) / blocks * SIDE as f32;
    (to_joint.min_element(), hash((place.x % blocks.x) as i32, row as i32))
}

pub(crate) fn flagstones() -> RgbaImage {
    bump_map(|at| {
        let (joint, slab) = masonry(at, Vec2::splat(2.0), 0.5);
        let stone = ramp(0.0, 2.5, joint);
        let wear = cloudy(at, 4);
        let grit = smooth(at, 128) - 0.5;
        Texel {
            height: stone * 1.4 + cloudy(at, 16) * 3.5 + grit * 0.25,
            brightness: 0.62 + stone * 0.2 + slab * 0.07 + wear * 0.16 + grit * 0.04,
            gloss: stone * 0.25,
        }
    })
}

pub(crate) fn blocks() -> RgbaImage {
    bump_map(|at| {
        let (joint, block) = masonry(at, Vec2::new(4.0, 8.0), 0.5);
        let stone = ramp(0.0, 2.5, joint + cloudy(at, 32) * 2.0);
        Texel {
            height: stone * 1.8 + cloudy(at, 16) * 5.0,
            brightness: 0.56 + stone * (0.22 + block * 0.16) + cloudy(at, 8) * 0.18,
            gloss: stone * 0.2,
        }
    })
}

pub(crate) fn marble() -> RgbaImage {
    bump_map(|at| Texel { height: cloudy(at, 16) * 3.0, brightness: 0.88 + cloudy(at, 8) * 0.25, gloss: 0.5 })
}

pub(crate) fn grass() -> RgbaImage {
    bump_map(|at| Texel { height: cloudy(at, 32) * 4.0, brightness: 0.8 + cloudy(at, 8) * 0.3, gloss: 0.0 })
}

/// One whole side of a crate: planks inside a frame with a brace.
pub(crate) fn planks() -> RgbaImage {
    bump_map(|at| {
        let edge = (0.5 - (at - 0.5).abs()).min_element();
        let frame = ramp(0.125, 0.11, edge).max(ramp(0.085, 0.07, (at.x - at.y).abs()) * 0.8);
        let (joint, plank) = masonry(at, Vec2::new(1.0, 6.0), 0.0);
        let board = ramp(0.0, 2.5, joint) * (0.85 + plank * 0.15);
        let grain = cloudy(Vec2::new(at.x / 8.0, at.y), 32);
        Texel {
            height: (frame * 5.0).max(board * 1.5) + grain,
            brightness: (0.4 + board * 0.3).max(0.3 + frame * 0.65) + grain * 0.22,
            gloss: 0.15,
        }
    })
}
