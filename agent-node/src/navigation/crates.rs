//! The crates that one agent has seen or touched.

use muss_paths::{blocks_walk, is_at_body_height};
use muss_protocol::{Solid, Vec2, Vec3, geometry::flat, soldier::RADIUS};

/// An agent that finds more crates than this forgets the earliest.
const MAX_CRATES: usize = 128;

/// The three lists are parallel, so that the scan of `circles` at every tick reads little memory.
#[derive(Clone, Default)]
pub(super) struct KnownCrates {
    pub solids: Vec<Solid>,
    ids: Vec<u32>,
    /// The centre of each crate, and the greatest distance from it at which a soldier can touch the crate.
    circles: Vec<(Vec2, f32)>,
}

impl KnownCrates {
    /// Returns whether the crate is new to the agent.
    pub(super) fn add(&mut self, id: u32, solid: &Solid) -> bool {
        if self.ids.contains(&id) {
            return false;
        }
        if self.ids.len() == MAX_CRATES {
            self.ids.remove(0);
            self.solids.remove(0);
            self.circles.remove(0);
        }
        self.ids.push(id);
        self.solids.push(*solid);
        self.circles.push((flat(solid.base), solid.reach().length() + RADIUS));
        true
    }

    /// The crates that may be within `margin` of a soldier anywhere between two places.
    pub(super) fn near(&self, from: Vec2, to: Vec2, margin: f32) -> impl Iterator<Item = &Solid> {
        let middle = from.midpoint(to);
        let half_size = (to - from).abs() / 2.0 + margin;
        let is_near = move |&(centre, reach): &(Vec2, f32)| ((centre - middle).abs() - half_size).max_element() < reach;
        self.circles.iter().zip(&self.solids).filter(move |(circle, _)| is_near(circle)).map(|(_, solid)| solid)
    }

    /// The crates that a straight walk would bump into.
    pub(super) fn blocking(&self, from: Vec3, to: Vec2) -> impl Iterator<Item = &Solid> {
        self.near(flat(from), to, 0.0).filter(move |solid| blocks_walk(solid, from, to))
    }

    /// Whether a crate is within `margin` of these feet.
    pub(super) fn any_near(&self, feet: Vec3, margin: f32) -> bool {
        let is_close = |solid: &Solid| is_at_body_height(solid, feet.y) && solid.clearance(flat(feet)).0 < margin;
        self.near(flat(feet), flat(feet), margin).any(is_close)
    }
}
