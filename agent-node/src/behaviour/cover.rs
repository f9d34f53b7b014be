//! Using crates: hiding behind one, and fighting from behind one.

use muss_protocol::{
    Vec2,
    geometry::{flat, heading},
    soldier::{self, RADIUS},
};

use super::{Behaviour, Intent, Means, Target, attack::Attack, flee::Flee, gunnery::engage};
use crate::{knowledge::Knowledge, navigation::Navigator};

/// How far an agent will go for cover.
const REACH_METRES: f32 = 6.0;
/// An enemy nearer to a crate than this simply steps round it.
const ENEMY_TOO_NEAR_METRES: f32 = 6.0;
const SHOOTING_SECONDS: f32 = 1.4;
const DUCKING_SECONDS: f32 = 0.5;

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

pub(super) struct AttackFromCover {
    target: Target,
    began: f32,
    in_the_open: Attack,
}

impl AttackFromCover {
    pub(super) fn new(target: Target, now: f32) -> Self {
        Self { target, began: now, in_the_open: Attack::far(target) }
    }
}

impl Behaviour for AttackFromCover {
    fn act(&mut self, means: &mut Means) -> Intent {
        let quarry = means.gunner.choose(self.target, means.tactics, means.knowledge);
        let spot = quarry.and_then(|quarry| cover_from(quarry.place, means.knowledge, means.navigator));
        let Some((quarry, spot)) = quarry.zip(spot) else { return self.in_the_open.act(means) };
        let intent = means.walk(spot, 0.5, "running for cover").unwrap_or_else(|| {
            let crouch = (means.knowledge.now - self.began) % (SHOOTING_SECONDS + DUCKING_SECONDS) > SHOOTING_SECONDS;
            Intent { crouch, step: if crouch { "ducking" } else { "shooting over cover" }, ..Intent::default() }
        });
        engage(intent, quarry, means.tactics, means.knowledge)
    }
}

#[derive(Default)]
pub(super) struct SeekCover {
    without_cover: Flee,
}

impl Behaviour for SeekCover {
    fn act(&mut self, means: &mut Means) -> Intent {
        let knowledge = &*means.knowledge;
        let enemy =
            knowledge.enemies_on_sight().next().or(knowledge.memory.enemies.newest()).map(|enemy| enemy.value.place());
        let spot = enemy.and_then(|enemy| cover_from(enemy, knowledge, means.navigator));
        let Some((enemy, spot)) = enemy.zip(spot) else {
            return self.without_cover.act(means);
        };
        means.walk(spot, 0.5, "running for cover").unwrap_or(Intent {
            look: Some(heading(enemy - spot)),
            crouch: true,
            step: "hiding",
            ..Intent::default()
        })
    }
}
