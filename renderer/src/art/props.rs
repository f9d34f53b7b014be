//! The meshes of the rifle and of the items.

use super::{Mesh, paint, team_paint};

/// Where the left hand holds the rifle, and where shots leave it. The right hand is at the origin.
pub(crate) const FOREGRIP: [f32; 3] = [0.0, 0.02, 0.24];
pub(crate) const MUZZLE: [f32; 3] = [0.0, 0.09, 0.66];

pub(crate) fn rifle() -> Mesh {
    let steel = paint(0x5a6068);
    let dark = paint(0x2b2e33);
    let mut mesh = Mesh::default();
    mesh.block([0.0, 0.08, 0.06], [0.06, 0.085, 0.32], steel);
    mesh.block([0.0, 0.08, 0.31], [0.068, 0.068, 0.2], team_paint(210));
    mesh.block([0.0, 0.09, 0.52], [0.028, 0.028, 0.26], dark);
    mesh.block([0.0, 0.06, -0.18], [0.045, 0.1, 0.18], dark);
    mesh.block([0.0, 0.135, 0.08], [0.026, 0.028, 0.16], dark);
    mesh.taper(([0.0, -0.09, 0.16], [0.04, 0.07]), ([0.0, 0.04, 0.13], [0.04, 0.07]), dark);
    mesh.taper(([0.0, -0.06, -0.02], [0.04, 0.045]), ([0.0, 0.04, 0.01], [0.04, 0.045]), dark);
    mesh
}

pub(crate) fn health_pack() -> Mesh {
    let mut mesh = Mesh::default();
    mesh.block([0.0; 3], [0.62, 0.5, 0.24], paint(0xffffff));
    mesh.block([0.0, 0.29, 0.0], [0.24, 0.08, 0.06], paint(0x50565e));
    mesh.block([0.0; 3], [0.36, 0.12, 0.26], paint(0x10b868));
    mesh.block([0.0; 3], [0.12, 0.36, 0.27], paint(0x10b868));
    mesh
}

pub(crate) fn ammo_box() -> Mesh {
    let mut mesh = Mesh::default();
    mesh.block([0.0, -0.15, 0.0], [0.62, 0.26, 0.28], paint(0x56682f));
    mesh.block([0.0, -0.15, 0.0], [0.63, 0.07, 0.29], paint(0xf0c838));
    for x in [-0.19, 0.0, 0.19] {
        mesh.lathe([x, -0.02, 0.0], &[[0.07, 0.0], [0.07, 0.22], [0.0, 0.38]], 6, paint(0xffc040));
    }
    mesh
}

/// Two arrowheads, one above the other.
pub(crate) fn speed_boost() -> Mesh {
    let mut mesh = Mesh::default();
    for y in [-0.3, 0.0] {
        mesh.lathe([0.0, y, 0.0], &[[0.0, 0.0], [0.28, 0.0], [0.0, 0.36]], 4, paint(0x38b8ff));
    }
    mesh
}

/// Binoculars.
pub(crate) fn senses_boost() -> Mesh {
    let mut mesh = Mesh::default();
    mesh.block([0.0; 3], [0.2, 0.12, 0.08], paint(0x50565e));
    for x in [-0.17, 0.17] {
        mesh.lathe([x, -0.25, 0.0], &[[0.0, 0.0], [0.15, 0.0], [0.09, 0.5], [0.0, 0.5]], 8, paint(0xb070ff));
    }
    mesh
}
