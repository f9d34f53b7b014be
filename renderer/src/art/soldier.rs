//! The built-in soldier: rigid parts, so that each is one instanced draw for a whole army.
//!
//! It faces +z with its right hand at -x. A part's origin is its joint, and a limb hangs along -y.

use glam::Affine3A;

use super::{Mesh, Paint, paint, props, team_paint};

pub(super) const THIGH: f32 = 0.42;
pub(super) const SHIN: f32 = 0.4;
pub(super) const ANKLE: f32 = 0.09;
/// The length of the upper arm, and of the forearm.
pub(super) const ARM: f32 = 0.3;

const ARMOUR: Paint = team_paint(255);
const CLOTH: Paint = team_paint(165);
const GEAR: Paint = paint(0x353a42);
const SKIN: Paint = paint(0xd9a884);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Part {
    Hips,
    Torso,
    Head,
    Thigh,
    Shin,
    Boot,
    UpperArm,
    Forearm,
    Rifle,
}

impl Part {
    /// In the order of their discriminants, so that `part as usize` indexes this.
    pub(crate) const ALL: [Self; 9] = {
        use Part::*;
        [Hips, Torso, Head, Thigh, Shin, Boot, UpperArm, Forearm, Rifle]
    };

    pub(crate) fn mesh(self) -> Mesh {
        let mut mesh = Mesh::default();
        match self {
            Self::Hips => {
                mesh.taper(([0.0, -0.08, 0.0], [0.3, 0.19]), ([0.0, 0.05, 0.0], [0.35, 0.23]), CLOTH);
                mesh.block([0.0, 0.07, 0.0], [0.37, 0.07, 0.26], GEAR);
            }
            Self::Torso => shape_torso(&mut mesh),
            Self::Head => shape_head(&mut mesh),
            Self::Thigh => mesh.taper(([0.0, -THIGH, 0.0], [0.14, 0.15]), ([0.0, 0.02, 0.0], [0.18, 0.2]), CLOTH),
            Self::Shin => {
                mesh.taper(([0.0, -SHIN, 0.0], [0.11, 0.12]), ([0.0, 0.03, 0.0], [0.14, 0.15]), CLOTH);
                mesh.taper(([0.0, -0.2, 0.06], [0.1, 0.05]), ([0.0, 0.05, 0.07], [0.14, 0.08]), ARMOUR);
            }
            Self::Boot => mesh.taper(([0.0, -ANKLE, 0.05], [0.14, 0.29]), ([0.0, 0.06, 0.0], [0.13, 0.16]), GEAR),
            Self::UpperArm => {
                mesh.taper(([0.0, -ARM, 0.0], [0.1, 0.1]), ([0.0, 0.0, 0.0], [0.12, 0.12]), CLOTH);
                mesh.taper(([0.0, -0.11, 0.0], [0.17, 0.18]), ([0.0, 0.06, 0.0], [0.14, 0.15]), ARMOUR);
            }
            Self::Forearm => {
                mesh.taper(([0.0, 0.04 - ARM, 0.0], [0.08, 0.08]), ([0.0, 0.03, 0.0], [0.105, 0.105]), CLOTH);
                mesh.block([0.0, -ARM, 0.0], [0.09, 0.1, 0.09], GEAR);
            }
            Self::Rifle => return props::rifle(),
        }
        mesh
    }
}

fn shape_torso(mesh: &mut Mesh) {
    mesh.taper(([0.0, 0.05, 0.0], [0.31, 0.21]), ([0.0, 0.25, 0.0], [0.35, 0.23]), CLOTH);
    mesh.taper(([0.0, 0.2, 0.0], [0.37, 0.26]), ([0.0, 0.48, 0.01], [0.46, 0.3]), ARMOUR);
    mesh.taper(([0.0, 0.48, 0.01], [0.46, 0.3]), ([0.0, 0.57, 0.0], [0.3, 0.19]), ARMOUR);
    mesh.block([0.0, 0.2, 0.14], [0.28, 0.11, 0.06], GEAR);
    mesh.block([0.0, 0.34, -0.19], [0.28, 0.32, 0.13], GEAR);
    mesh.block([0.0, 0.38, -0.26], [0.2, 0.12, 0.03], ARMOUR);
    mesh.block([0.11, 0.66, -0.22], [0.014, 0.36, 0.014], GEAR);
}

fn shape_head(mesh: &mut Mesh) {
    mesh.taper(([0.0, -0.02, 0.01], [0.13, 0.14]), ([0.0, 0.17, 0.0], [0.19, 0.2]), SKIN);
    mesh.block([0.0, 0.135, 0.075], [0.2, 0.06, 0.08], paint(0x14202c));
    mesh.block([0.0, 0.11, -0.045], [0.24, 0.13, 0.16], CLOTH);
    mesh.lathe([0.0, 0.16, 0.0], &[[0.0, 0.0], [0.155, 0.0], [0.135, 0.08], [0.085, 0.135], [0.0, 0.155]], 10, ARMOUR);
}

/// The whole soldier in a few blocks, for when it is a few pixels tall.
pub(crate) fn distant_figure() -> Mesh {
    let mut mesh = Mesh::default();
    mesh.taper(([0.0, 0.0, 0.0], [0.36, 0.2]), ([0.0, 1.0, 0.0], [0.4, 0.26]), CLOTH);
    mesh.taper(([0.0, 1.0, 0.0], [0.44, 0.3]), ([0.0, 1.5, 0.0], [0.62, 0.4]), ARMOUR);
    mesh.block([0.0, 1.65, 0.0], [0.27, 0.3, 0.27], ARMOUR);
    mesh.block([-0.12, 1.36, 0.5], [0.09, 0.11, 0.7], GEAR);
    mesh
}

/// Posed parts as one mesh.
pub(crate) fn assembled(parts: impl IntoIterator<Item = (Part, Affine3A)>) -> Mesh {
    let mut mesh = Mesh::default();
    for (part, placement) in parts {
        mesh.append(&part.mesh(), placement);
    }
    mesh
}
