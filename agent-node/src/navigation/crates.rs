//! The crates that one agent has seen or touched.

use muss_protocol::{
    Solid, Vec2, Vec3,
    geometry::{flat, nearest_on_segment},
    soldier::{self, RADIUS, STEP},
};

/// Beyond this the first crates found are forgotten.
const MAX_CRATES: usize = 128;

#[derive(Default)]
pub(super) struct Crates {
    pub solids: Vec<Solid>,
    ids: Vec<u32>,
    /// The centre of each, and how far from that a soldier can touch it.
    circles: Vec<(Vec2, f32)>,
}

impl Crates {
    /// Whether it is news.
    pub(super) fn note(&mut self, id: u32, solid: &Solid) -> bool {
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

    /// Those that may be within `margin` of a soldier anywhere between two places.
    pub(super) fn near(&self, from: Vec2, to: Vec2, margin: f32) -> impl Iterator<Item = &Solid> {
        let (middle, half) = (from.midpoint(to), (to - from).abs() / 2.0 + margin);
        let is_near =
            move |&(&(centre, reach), _): &(&(Vec2, f32), _)| ((centre - middle).abs() - half).max_element() < reach;
        self.circles.iter().zip(&self.solids).filter(is_near).map(|(_, solid)| solid)
    }

    pub(super) fn across(&self, from: Vec3, to: Vec2) -> impl Iterator<Item = &Solid> {
        self.near(flat(from), to, 0.0).filter(move |solid| crosses(solid, from, to))
    }

    /// Whether one is within `margin` of these feet.
    pub(super) fn cover(&self, feet: Vec3, margin: f32) -> bool {
        let covers = |solid: &Solid| is_level_with(solid, feet.y) && solid.clearance(flat(feet)).0 < margin;
        self.near(flat(feet), flat(feet), margin).any(covers)
    }
}

fn is_level_with(solid: &Solid, feet: f32) -> bool {
    solid.top() > feet + STEP && solid.base.y < feet + soldier::height(false)
}

/// Whether a soldier who walks the segment brushes the solid. One who already touches it may walk away.
pub(super) fn crosses(solid: &Solid, feet: Vec3, to: Vec2) -> bool {
    let (from, centre, reach) = (flat(feet), flat(solid.base), solid.reach().length() + RADIUS);
    let nearest = nearest_on_segment(centre, from, to);
    if nearest.distance_squared(centre) > reach * reach || !is_level_with(solid, feet.y) {
        return false;
    }
    let ((way, length), middle) = ((to - from).normalize_and_length(), nearest.distance(from));
    let (mut along, end) = ((middle - reach).max(0.0), (middle + reach).min(length));
    let closest = (solid.clearance(from).0 - 0.02).clamp(RADIUS - 0.1, RADIUS - 0.02);
    while along <= end {
        let clearance = solid.clearance(from + way * along).0;
        if clearance < closest {
            return true;
        }
        along += (clearance - RADIUS).max(0.15);
    }
    false
}
