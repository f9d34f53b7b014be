//! Where an agent looks and shoots, by its tactics, when its behaviour only moves it.

use muss_protocol::{Vec2, geometry::heading};

use super::{Context, Intent, gunnery::engage};
use crate::{decision::Tactic, knowledge::Knowledge};

/// How far to each side a walking agent glances, and how fast a standing one turns.
const GLANCE_DEGREES: f32 = 40.0;
const TURN_DEGREES_PER_SECOND: f32 = 90.0;
/// The agent looks towards an enemy or a noise that is this near and this recent.
const ALARM_METRES: f32 = 35.0;
const ALARM_SECONDS: f32 = 2.0;
/// Before those, it looks towards an attack that is this recent.
const ATTACK_SECONDS: f32 = 0.7;

pub(super) fn keep_watch(mut intent: Intent, context: &mut Context) -> Intent {
    let tactics = context.tactics;
    if tactics.has(Tactic::FireOnTheMove)
        && let Some(target) = context.choose_target(None)
        && target.is_on_sight
    {
        return engage(intent, target, tactics, context.knowledge);
    }
    if tactics.has(Tactic::KeepWatch) {
        intent.look = Some(watchful_heading(intent.movement, context.knowledge));
    }
    intent
}

/// Where an agent that keeps watch looks.
pub(super) fn watchful_heading(movement: Vec2, knowledge: &Knowledge) -> f32 {
    alarm(knowledge).unwrap_or_else(|| look_about(movement, knowledge))
}

/// The heading of whatever most needs a look.
fn alarm(knowledge: &Knowledge) -> Option<f32> {
    let memory = &knowledge.memory;
    if let Some(attack) = memory.attacks.since(knowledge.now - ATTACK_SECONDS).next() {
        return Some(attack.value.heading);
    }
    let since = knowledge.now - ALARM_SECONDS;
    let enemies = memory.enemies.since(since).map(|enemy| enemy.value.place());
    let noises = memory.noises.since(since).map(|noise| noise.value.place);
    heading_of_nearest(enemies, knowledge).or_else(|| heading_of_nearest(noises, knowledge))
}

fn heading_of_nearest(places: impl Iterator<Item = Vec2>, knowledge: &Knowledge) -> Option<f32> {
    let offsets = places.map(|place| place - knowledge.place()).filter(|offset| offset.length() < ALARM_METRES);
    offsets.min_by_key(|offset| offset.length_squared().to_bits()).map(heading)
}

pub(super) fn look_about(movement: Vec2, knowledge: &Knowledge) -> f32 {
    if movement == Vec2::ZERO {
        return knowledge.facing + TURN_DEGREES_PER_SECOND * knowledge.setting.seconds(1);
    }
    heading(movement) + GLANCE_DEGREES * libm::sinf(2.5 * knowledge.now + knowledge.me.0 as f32)
}
