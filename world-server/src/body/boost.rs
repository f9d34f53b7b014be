//! The effect of a speed or senses item.

use crate::state_hash::{State, StateHash};

/// Multiplies a speed or a range until `last_tick`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Boost {
    pub factor: f32,
    pub last_tick: u32,
}

impl Boost {
    pub(crate) const NONE: Self = Self { factor: 1.0, last_tick: 0 };

    pub(crate) fn wear_off(&mut self, tick: u32) {
        if tick > self.last_tick {
            *self = Self::NONE;
        }
    }
}

impl State for Boost {
    fn add_to(&self, hash: &mut StateHash) {
        let Self { factor, last_tick } = self;
        hash.add(factor).add(last_tick);
    }
}
