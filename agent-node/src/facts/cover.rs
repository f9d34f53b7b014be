//! Finds cover behind the crates that an agent knows of.

use muss_protocol::{
    Solid, Vec2,
    geometry::{flat, lift, right_of},
    soldier::{self, RADIUS},
};

use crate::{
    knowledge::Knowledge,
    navigation::{Navigator, meets},
};

/// How far an agent will go for cover.
const REACH_METRES: f32 = 6.0;
/// A crate is no cover from an enemy this near to it, who can simply step round it.
const ENEMY_TOO_NEAR_METRES: f32 = 4.0;
/// Cover is judged against the fire of this many enemies, which were known this recently.
const MAX_GUNS: usize = 6;
const GUN_SECONDS: f32 = 2.0;

/// A place behind a crate.
#[derive(Clone, Copy)]
pub(crate) struct Cover {
    pub spot: Vec2,
    /// The unit vector across the enemy's line of fire.
    pub across: Vec2,
    /// Half the width of the crate, as the enemy sees it.
    pub half_width: f32,
    /// Whether the agent can shoot over it.
    pub is_low: bool,
}

/// The cover within reach that stops the fire of this enemy, and of most others. The nearest is best among equals. A
/// crate that leaves the agent open to half its enemies is no cover, because one who stays behind it cannot dodge.
pub(crate) fn cover_from(enemy: Vec2, knowledge: &Knowledge, navigator: &Navigator) -> Option<Cover> {
    let crates = navigator.crates().iter().filter(|solid| {
        knowledge.distance(flat(solid.base)) < REACH_METRES + solid.reach().max_element()
            && enemy.distance(flat(solid.base)) > ENEMY_TOO_NEAR_METRES
    });
    let covers = crates.filter_map(|solid| {
        let away = (flat(solid.base) - enemy).normalize_or_zero();
        let spot = flat(solid.base) + away * (solid.reach().length() + RADIUS + 0.1);
        if knowledge.distance(spot) > REACH_METRES || !navigator.is_straight_walk(spot, spot + away * RADIUS) {
            return None;
        }
        let open_guns = open_guns(solid, spot, enemy, knowledge)?;
        let across = right_of(away);
        let widths = solid.corners(0.0).map(|corner| (corner - flat(solid.base)).dot(across));
        let is_low = solid.top() < knowledge.position.y + knowledge.body.shape.standing.chest;
        Some((open_guns, Cover { spot, across, half_width: widths.into_iter().fold(0.0, f32::max), is_low }))
    });
    covers
        .min_by_key(|(open_guns, cover)| (*open_guns, knowledge.distance(cover.spot).to_bits()))
        .map(|(_, cover)| cover)
}

/// How many enemies could hit an agent that crouched at the spot. `None` if half of them could, or the main one.
fn open_guns(solid: &Solid, spot: Vec2, main: Vec2, knowledge: &Knowledge) -> Option<usize> {
    let head = lift(spot, knowledge.position.y + knowledge.body.shape.crouching.eye);
    let is_stopped = |place: Vec2, feet: f32| meets(solid, lift(place, feet + soldier::chest(false)), head);
    let mut guns = 0;
    let mut open = 0;
    let mut main_feet = knowledge.position.y;
    for enemy in knowledge.memory.enemies.since(knowledge.now - GUN_SECONDS).take(MAX_GUNS) {
        let place = enemy.value.place();
        // A report gives no height.
        let feet = if enemy.value.seen { enemy.value.position.y } else { knowledge.position.y };
        if place.distance(main) < ENEMY_TOO_NEAR_METRES {
            main_feet = feet;
        }
        guns += 1;
        open += usize::from(!is_stopped(place, feet));
    }
    (is_stopped(main, main_feet) && (open == 0 || 2 * open < guns)).then_some(open)
}
