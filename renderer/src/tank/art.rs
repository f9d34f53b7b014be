//! The meshes of a standard-sized tank. Each faces +z, with the tank's base at the origin.

use muss_protocol::body::Gun;

use crate::art::{Mesh, paint, team_paint};

/// The height of every gun's axis, which is where shells leave a tank.
pub(super) const GUN_HEIGHT: f32 = 1.6;

pub(super) fn hull() -> Mesh {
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Turret {
    Cannon,
    MachineGun,
    LongGun,
}

/// In metres.
pub(super) struct Barrels {
    /// Each barrel's offset across the turret.
    offsets: &'static [f32],
    pub(super) width: f32,
    pub(super) length: f32,
}

impl Turret {
    /// In the order of their discriminants, so that `turret as usize` indexes this.
    pub(super) const ALL: [Self; 3] = [Self::Cannon, Self::MachineGun, Self::LongGun];

    /// The turret that best shows what a gun does. `None` is the rules' rifle.
    pub(super) fn for_gun(gun: Option<Gun>) -> Self {
        const LONG_RANGE: f32 = 300.0;
        match gun {
            None => Self::MachineGun,
            Some(gun) if gun.interval < 1.0 => Self::MachineGun,
            Some(gun) if gun.range > LONG_RANGE => Self::LongGun,
            Some(_) => Self::Cannon,
        }
    }

    pub(super) fn barrels(self) -> Barrels {
        match self {
            Self::Cannon => Barrels { offsets: &[0.0], width: 0.26, length: 3.0 },
            Self::MachineGun => Barrels { offsets: &[-0.25, 0.25], width: 0.12, length: 2.1 },
            Self::LongGun => Barrels { offsets: &[0.0], width: 0.16, length: 4.4 },
        }
    }

    pub(super) fn mesh(self) -> Mesh {
        let mut mesh = Mesh::default();
        mesh.lathe([0.0, 1.3, 0.0], &[[0.9, 0.0], [1.05, 0.25], [0.75, 0.7], [0.0, 0.75]], 8, team_paint(240));
        mesh.lathe([0.25, 2.0, -0.2], &[[0.3, 0.0], [0.3, 0.16], [0.0, 0.2]], 8, paint(0x50565e));
        mesh.block([0.0, GUN_HEIGHT, 0.95], [0.8, 0.42, 0.4], paint(0x50565e));
        let Barrels { offsets, width, length } = self.barrels();
        for &x in offsets {
            mesh.block([x, GUN_HEIGHT, length / 2.0], [width, width, length], paint(0x44484f));
            mesh.block([x, GUN_HEIGHT, length - 0.15], [width * 1.5, width * 1.5, 0.32], paint(0x2b2e33));
        }
        mesh
    }
}

#[cfg(test)]
mod tests {
    use muss_protocol::BodyKind;

    use super::*;

    #[test]
    fn each_standard_tank_has_its_own_turret() {
        let kinds = [BodyKind::Cannon, BodyKind::MachineGun, BodyKind::LongGun];
        assert_eq!(kinds.map(|kind| Turret::for_gun(kind.spec().weapons.gun)), Turret::ALL);
    }
}
