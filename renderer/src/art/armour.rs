//! Tanks, and the trees and rubble of their field. Each faces +z, with its base at the origin.

use glam::Affine3A;
use muss_protocol::BodyKind;

use super::{Mesh, paint, team_paint};

/// The height of every gun's axis, which is where shells leave a tank.
pub(crate) const GUN_HEIGHT: f32 = 1.6;

pub(crate) fn hull() -> Mesh {
    let mut mesh = Mesh::default();
    mesh.block([0.0, 0.6, 0.0], [1.8, 0.6, 3.8], team_paint(120));
    mesh.taper(([0.0, 0.85, 0.0], [2.7, 4.1]), ([0.0, 1.3, -0.25], [2.3, 3.1]), team_paint(190));
    mesh.block([0.0, 1.33, -1.4], [1.5, 0.08, 0.6], paint(0x33363b));
    for x in [-1.12, 1.12] {
        mesh.taper(([x, 0.0, 0.0], [0.56, 3.2]), ([x, 0.5, 0.0], [0.56, 4.1]), paint(0x2b2e33));
        mesh.block([x, 0.67, 0.0], [0.56, 0.34, 4.1], paint(0x2b2e33));
        for z in [-1.3, -0.65, 0.0, 0.65, 1.3] {
            mesh.block([x, 0.38, z], [0.62, 0.42, 0.42], paint(0x6a7078));
        }
    }
    mesh
}

/// Its barrels' places across the turret, their width, and how far they reach.
pub(crate) fn barrels(kind: BodyKind) -> (&'static [f32], f32, f32) {
    match kind {
        BodyKind::MachineGun => (&[-0.25, 0.25], 0.12, 2.1),
        BodyKind::LongGun => (&[0.0], 0.16, 4.4),
        BodyKind::Cannon | BodyKind::Soldier => (&[0.0], 0.26, 3.0),
    }
}

pub(crate) fn turret(kind: BodyKind) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.lathe([0.0, 1.3, 0.0], &[[0.9, 0.0], [1.05, 0.25], [0.75, 0.7], [0.0, 0.75]], 8, team_paint(240));
    mesh.lathe([0.25, 2.0, -0.2], &[[0.3, 0.0], [0.3, 0.16], [0.0, 0.2]], 8, paint(0x50565e));
    mesh.block([0.0, GUN_HEIGHT, 0.95], [0.8, 0.42, 0.4], paint(0x50565e));
    let (places, width, reach) = barrels(kind);
    for &x in places {
        mesh.block([x, GUN_HEIGHT, reach / 2.0], [width, width, reach], paint(0x44484f));
        mesh.block([x, GUN_HEIGHT, reach - 0.15], [width * 1.5, width * 1.5, 0.32], paint(0x2b2e33));
    }
    mesh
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
    let (mut lump, mut mesh) = (Mesh::default(), Mesh::default());
    lump.taper(([0.0; 3], [0.8, 0.6]), ([0.1, 0.45, 0.0], [0.5, 0.4]), paint(0x9a9ea4));
    mesh.append(&lump, Affine3A::from_rotation_z(0.2));
    mesh
}
