//! The summary's digest: a running hash of what shows at every tick, and of every delivered message.
//!
//! Users compare it between runs, so what it covers never changes. `state_hash` covers the rest.

use muss_protocol::Delivery;
use sha2::{Digest as _, Sha256};

use crate::{
    body::Body,
    items::Item,
    ruins::Ruins,
    state_hash::{StateHash, to_hex},
    weapons::Shot,
};

#[derive(Default)]
pub(crate) struct Digest {
    hasher: Sha256,
    bytes: Vec<u8>,
}

impl Digest {
    pub(crate) fn add_tick(&mut self, bodies: &[Body], shots: &[Shot], items: &[Item], deliveries: &[Delivery]) {
        self.bytes.clear();
        self.add([shots.len() as u32, deliveries.len() as u32]);
        for body in bodies.iter().filter(|body| body.is_alive()) {
            self.add([
                body.agent.0 << 1 | u32::from(body.crouching),
                body.ammo,
                body.facing.to_bits(),
                body.health.to_bits(),
            ]);
            self.add(body.position.to_array().map(f32::to_bits));
            self.add(body.hull.as_ref().map(|hull| hull.turret.to_bits()));
        }
        for shot in shots {
            self.add(shot.position.to_array().map(f32::to_bits));
        }
        self.add(items.iter().map(|item| item.back_tick));
        for delivery in deliveries {
            self.bytes.extend(delivery.datagram.hash());
            self.add([delivery.association.0, delivery.deaf.len() as u32]);
            self.add(delivery.deaf.iter().map(|agent| agent.0));
        }
        self.hasher.update(&self.bytes);
    }

    /// Adds nothing in a match that has no ruins and no debris.
    pub(crate) fn add_ruins(&mut self, ruins: &Ruins) {
        self.bytes.clear();
        self.add(ruins.fallen.iter().map(|ruin| ruin.solid));
        self.add(ruins.debris.iter().flat_map(|piece| piece.to_array().map(f32::to_bits)));
        self.hasher.update(&self.bytes);
    }

    pub(crate) fn add_game(&mut self, shown: &StateHash) {
        self.hasher.update(shown.bytes());
    }

    fn add(&mut self, words: impl IntoIterator<Item = u32>) {
        for word in words {
            self.bytes.extend_from_slice(&word.to_le_bytes());
        }
    }

    pub(crate) fn so_far(&self) -> String {
        to_hex(self.hasher.clone())
    }
}
