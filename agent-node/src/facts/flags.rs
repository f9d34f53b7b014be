//! The plain facts, which only hold or do not.

use muss_protocol::Vec2;

use super::{LOW_AMMO, LOW_HEALTH, RECENT_SECONDS, cover_from, surroundings::near, writer::Writer};
use crate::knowledge::Knowledge;

const ENEMY_NEAR_METRES: f32 = 5.0;
const TEAM_NEAR_METRES: f32 = 15.0;

fn nearest_enemy(knowledge: &Knowledge) -> Option<Vec2> {
    knowledge.enemies_on_sight().next().map(|enemy| enemy.value.place())
}

pub(super) fn danger(out: &mut Writer) {
    out.flag(is_in_danger(out.context.knowledge));
}

#[inline]
pub(crate) fn is_in_danger(knowledge: &Knowledge) -> bool {
    let memory = &knowledge.memory;
    let has_seen_one = || memory.enemies.since(knowledge.now - RECENT_SECONDS).any(|enemy| enemy.value.seen);
    nearest_enemy(knowledge).is_some() || memory.attacks.newest().is_some() || has_seen_one()
}

pub(super) fn health_ok(out: &mut Writer) {
    out.flag(out.context.knowledge.health > LOW_HEALTH);
}

pub(super) fn ammo_ok(out: &mut Writer) {
    out.flag(out.context.knowledge.ammo >= LOW_AMMO);
}

pub(super) fn team_near(out: &mut Writer) {
    let knowledge = out.context.knowledge;
    out.flag(near(knowledge, &knowledge.memory.friends, TEAM_NEAR_METRES).next().is_some());
}

pub(super) fn enemy_on_sight(out: &mut Writer) {
    out.flag(nearest_enemy(out.context.knowledge).is_some());
}

pub(super) fn enemy_near(out: &mut Writer) {
    let knowledge = out.context.knowledge;
    out.flag(nearest_enemy(knowledge).is_some_and(|enemy| knowledge.distance(enemy) <= ENEMY_NEAR_METRES));
}

pub(super) fn cover(out: &mut Writer) {
    let knowledge = out.context.knowledge;
    let latest = || knowledge.memory.enemies.since(knowledge.now - RECENT_SECONDS).next();
    let threat = nearest_enemy(knowledge).or_else(|| latest().map(|enemy| enemy.value.place()));
    out.flag(threat.is_some_and(|enemy| cover_from(enemy, knowledge, out.context.navigator).is_some()));
}

pub(super) fn help_call(out: &mut Writer) {
    out.flag(out.context.knowledge.memory.help_calls.newest().is_some());
}

pub(super) fn under_attack(out: &mut Writer) {
    out.flag(out.context.knowledge.memory.attacks.newest().is_some());
}

pub(super) fn leader(out: &mut Writer) {
    out.flag(out.context.knowledge.is_leader);
}
