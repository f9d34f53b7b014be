//! The three guns that a tank may have.

use crate::{BodyKind, body::Gun};

impl BodyKind {
    /// The kinds of tank, by the name of their weapon.
    pub const TANKS: [(&str, Self); 3] =
        [("cannon", Self::Cannon), ("machine-gun", Self::MachineGun), ("long-gun", Self::LongGun)];

    /// `None` for a soldier, whose rifle is in the rules.
    pub fn gun(self) -> Option<Gun> {
        match self {
            Self::Soldier => None,
            Self::Cannon => Some(Gun { damage: 40.0, speed: 90.0, range: 260.0, interval: 2.5, spread: 0.6 }),
            Self::MachineGun => Some(Gun { damage: 3.0, speed: 140.0, range: 260.0, interval: 0.3, spread: 1.5 }),
            Self::LongGun => Some(Gun { damage: 70.0, speed: 160.0, range: 380.0, interval: 5.0, spread: 0.2 }),
        }
    }
}
