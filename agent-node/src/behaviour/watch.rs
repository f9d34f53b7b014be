//! What tactics do with the eyes and the gun when the behaviour needs only the legs.

use muss_protocol::{Vec2, geometry::heading};

use super::{Intent, Means, gunnery::engage};
use crate::{decision::Tactic, knowledge::Knowledge};

/// How far to each side a walking agent glances, and how fast a standing one turns.
const GLANCE_DEGREES: f32 = 40.0;
const TURN_DEGREES_PER_SECOND: f32 = 90.0;
/// An enemy or noise that is this near and this fresh draws the eyes.
const ALARM_METRES: f32 = 35.0;
const ALARM_SECONDS: f32 = 2.0;

pub(super) fn use_free_eyes(intent: Intent, means: &mut Means) -> Intent {
    let (knowledge, tactics) = (&*means.knowledge, means.tactics);
    if tactics.has(Tactic::FireOnTheMove)
        && let Some(quarry) = means.gunner.choose(None, tactics, knowledge).filter(|quarry| quarry.is_on_sight)
    {
        return engage(intent, quarry, tactics, knowledge);
    }
    let look = tactics
        .has(Tactic::KeepWatch)
        .then(|| alarm(knowledge).unwrap_or_else(|| look_about(intent.movement, knowledge)));
    Intent { look, ..intent }
}

fn alarm(knowledge: &Knowledge) -> Option<f32> {
    let (memory, since) = (&knowledge.memory, knowledge.now - ALARM_SECONDS);
    let attack = memory.attacks.since(knowledge.now - 0.7).next().map(|attack| attack.value.heading);
    attack.or_else(|| {
        let nearest = |places: &mut dyn Iterator<Item = Vec2>| {
            let offsets = places.map(|place| place - knowledge.place()).filter(|offset| offset.length() < ALARM_METRES);
            offsets.min_by_key(|offset| offset.length_squared().to_bits()).map(heading)
        };
        nearest(&mut memory.enemies.since(since).map(|enemy| enemy.value.place()))
            .or_else(|| nearest(&mut memory.noises.since(since).map(|noise| noise.value.place)))
    })
}

fn look_about(movement: Vec2, knowledge: &Knowledge) -> f32 {
    if movement == Vec2::ZERO {
        return knowledge.facing + TURN_DEGREES_PER_SECOND * knowledge.setting.seconds(1);
    }
    heading(movement) + GLANCE_DEGREES * libm::sinf(2.5 * knowledge.now + knowledge.me.0 as f32)
}
