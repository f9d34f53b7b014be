//! The meshes of a level's solids. Each has its base at the origin.

use glam::{Affine3A, Quat, Vec3};
use muss_protocol::{Solid, SolidKind, geometry::flat};

use super::{Mesh, Model, Paint, paint, poses, soldier};

const MASONRY: Paint = paint(0xb9bcc0);
const COPING: Paint = paint(0x7e8692);
const MARBLE: Paint = paint(0xe4e0d6);

/// A ladder, which stands a little out from its wall.
pub(crate) fn ladder(size: Vec3) -> Mesh {
    const WOOD: Paint = paint(0x8a5a2b);
    const MAX_RUNGS: f32 = 300.0;
    let mut mesh = Mesh::default();
    let rungs = (size.y / 0.35).ceil().min(MAX_RUNGS);
    for x in [-size.x / 2.0, size.x / 2.0] {
        mesh.block([x, size.y / 2.0 + 0.2, -0.1], [0.08, size.y + 0.4, 0.08], WOOD);
    }
    for rung in 1..=rungs as u32 {
        mesh.block([0.0, size.y * rung as f32 / rungs, -0.1], [size.x, 0.06, 0.06], WOOD);
    }
    mesh
}

pub(crate) fn wall(size: Vec3) -> Mesh {
    let mut mesh = Mesh::default();
    let coping = (size.y * 0.2).min(0.18);
    mesh.block([0.0, (size.y - coping) / 2.0, 0.0], [size.x, size.y - coping, size.z], MASONRY);
    // Less light reaches the foot of a wall.
    for vertex in mesh.vertices.iter_mut().filter(|vertex| vertex.position[1] < 0.001) {
        vertex.paint = vertex.paint.map(|channel| channel / 5 * 4);
    }
    mesh.block([0.0, size.y - coping / 2.0, 0.0], [size.x + 0.1, coping, size.z + 0.1], COPING);
    mesh
}

pub(crate) fn wooden_crate(size: Vec3) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.block([0.0, size.y / 2.0, 0.0], size.into(), paint(0xc8924e));
    let corners = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
    for (vertex, uv) in mesh.vertices.iter_mut().zip(corners.into_iter().cycle()) {
        vertex.uv = uv;
    }
    mesh
}

pub(crate) fn pillar(size: Vec3) -> Mesh {
    let radius = size.x / 2.0;
    let rim = (size.y * 0.1).min(0.3);
    let shaft = radius * 0.88;
    let top = size.y;
    let profile = [
        [radius, 0.0],
        [radius, rim],
        [shaft, rim * 1.4],
        [shaft, top - rim * 1.4],
        [radius, top - rim],
        [radius, top],
        [0.0, top],
    ];
    let mut mesh = Mesh::default();
    mesh.lathe([0.0; 3], &profile, 12, MARBLE);
    mesh
}

/// A statue on a tall plinth. The solid's whole box blocks sight, so the plinth reaches above a soldier's eyes if the
/// box is high enough.
pub(crate) fn statue(size: Vec3, sculpted: bool) -> Mesh {
    let plinth = if sculpted { size.y * 0.5 } else { size.y };
    let mut mesh = Mesh::default();
    mesh.block([0.0, plinth * 0.1, 0.0], [size.x, plinth * 0.2, size.z], COPING);
    mesh.block([0.0, plinth * 0.55, 0.0], [size.x * 0.92, plinth * 0.7, size.z * 0.92], MARBLE);
    mesh.block([0.0, plinth * 0.95, 0.0], [size.x, plinth * 0.1, size.z], MARBLE);
    if sculpted {
        let mut figure = soldier::assembled(poses::triumph());
        for vertex in &mut figure.vertices {
            vertex.paint = paint(0x7fa89a);
        }
        let scale = Vec3::splat((plinth / 1.8).min(flat(size).min_element() * 1.2));
        mesh.append(&figure, Affine3A::from_scale_rotation_translation(scale, Quat::IDENTITY, Vec3::Y * plinth));
    }
    mesh
}

pub(crate) fn ramp(size: Vec3) -> Mesh {
    let mut mesh = Mesh::default();
    for face in Solid::new(SolidKind::Ramp, Vec3::ZERO, size, 0.0).wedge().iter() {
        mesh.face(face, MASONRY);
    }
    mesh
}

/// A block and a tower that are a metre in every direction, to be scaled. Brick marks them as breakable.
pub(crate) fn brick_block_and_tower() -> [Model; 2] {
    const BRICK: Paint = paint(0xc48a68);
    let mut block = Mesh::default();
    let mut tower = Mesh::default();
    block.block([0.0, 0.47, 0.0], [1.0, 0.94, 1.0], BRICK);
    block.block([0.0, 0.97, 0.0], [1.01, 0.06, 1.01], COPING);
    tower.lathe([0.0; 3], &[[0.5, 0.0], [0.5, 0.94]], 24, BRICK);
    tower.lathe([0.0; 3], &[[0.505, 0.94], [0.505, 1.0], [0.0, 1.0]], 24, COPING);
    [block, tower].map(Model::plain)
}

/// A fir, one metre tall.
pub(crate) fn tree() -> Mesh {
    let mut mesh = Mesh::default();
    mesh.lathe([0.0; 3], &[[0.035, 0.0], [0.025, 0.4]], 5, paint(0x6b4a2c));
    for (base, radius, green) in [(0.28, 0.24, 0x2f6b3a), (0.46, 0.19, 0x367a41), (0.64, 0.13, 0x3f8a49)] {
        mesh.lathe([0.0, base, 0.0], &[[0.0, 0.0], [radius, 0.0], [0.0, 0.36]], 7, paint(green));
    }
    mesh
}

pub(crate) fn rubble() -> Mesh {
    let mut lump = Mesh::default();
    let mut mesh = Mesh::default();
    lump.taper(([0.0; 3], [0.8, 0.6]), ([0.1, 0.45, 0.0], [0.5, 0.4]), paint(0x9a9ea4));
    mesh.append(&lump, Affine3A::from_rotation_z(0.2));
    mesh
}
