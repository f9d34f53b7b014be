//! Finds cover behind the crates that an agent knows of.

use muss_protocol::{
    Vec2,
    geometry::flat,
    soldier::{self, RADIUS},
};

use crate::{knowledge::Knowledge, navigation::Navigator};

/// How far an agent will go for cover.
const REACH_METRES: f32 = 6.0;
/// A crate is no cover from an enemy this near to it, who can simply step round it.
const ENEMY_TOO_NEAR_METRES: f32 = 6.0;

/// The nearest place within reach that has a known crate between it and the enemy.
pub(crate) fn cover_from(enemy: Vec2, knowledge: &Knowledge, navigator: &Navigator) -> Option<Vec2> {
    let crates = navigator.crates().iter().filter(|solid| {
        knowledge.distance(flat(solid.base)) < REACH_METRES + solid.reach().max_element()
            && solid.size.y >= soldier::eye(true)
            && enemy.distance(flat(solid.base)) > ENEMY_TOO_NEAR_METRES
    });
    let behind = crates.filter_map(|solid| {
        let away = (flat(solid.base) - enemy).normalize_or_zero();
        let spot = flat(solid.base) + away * (solid.reach().length() + RADIUS + 0.1);
        (knowledge.distance(spot) <= REACH_METRES && navigator.is_straight_walk(spot, spot + away * RADIUS))
            .then_some(spot)
    });
    behind.min_by_key(|&spot| knowledge.distance(spot).to_bits())
}
