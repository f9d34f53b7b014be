//! Running from enemies, and sliding along whatever is in the way.

use muss_protocol::{
    ItemKind, Vec2,
    geometry::{direction, heading},
};

use super::{Behaviour, Intent, Means, gunnery::engage, seek::SeekItem};
use crate::{facts::RECENT_SECONDS, knowledge::Knowledge};

/// How far ahead the way must be clear.
const LOOKAHEAD_METRES: f32 = 3.0;
/// One who must turn this far from straight away gains no ground, and shoots back as it runs.
const CORNERED_DEGREES: f32 = 75.0;
/// It keeps to a way out of a corner for this long, or the first step would turn it back in.
const ESCAPE_SECONDS: f32 = 0.5;
const TURNS: [f32; 7] = [0.0, 25.0, 50.0, 75.0, 100.0, 130.0, 160.0];

#[derive(Default)]
pub(super) struct Flee {
    /// It keeps turning the way it last turned, so that it follows a wall instead of dithering at it.
    turns_left: bool,
    /// The heading by which it is leaving a corner, and until when.
    escape: (f32, f32),
}

impl Behaviour for Flee {
    fn act(&mut self, means: &mut Means) -> Intent {
        if can_rearm_safely(means.knowledge) {
            return SeekItem(ItemKind::Ammo).act(means);
        }
        means.navigator.stop();
        let away = heading(away_from_enemies(means.knowledge));
        let side = if self.turns_left { 1.0 } else { -1.0 };
        let cost = |turn: &f32| if turn * side < 0.0 { turn.abs() + 60.0 } else { turn.abs() };
        let mut turns = [TURNS, TURNS.map(|turn| -turn)].concat();
        turns.sort_by(|one, other| cost(one).total_cmp(&cost(other)));
        let turn =
            turns.into_iter().find(|turn| means.has_room(direction(away + turn), LOOKAHEAD_METRES)).unwrap_or(0.0);
        if turn != 0.0 {
            self.turns_left = turn > 0.0;
        }
        let now = means.knowledge.now;
        if now >= self.escape.1 {
            self.escape = (away + turn, if turn.abs() >= CORNERED_DEGREES { now + ESCAPE_SECONDS } else { now });
        }
        let intent = Intent::moving(direction(self.escape.0), "running away");
        match means.gunner.choose(None, means.tactics, means.knowledge).filter(|_| turn.abs() >= CORNERED_DEGREES) {
            Some(quarry) => {
                engage(Intent { step: "fighting back, cornered", ..intent }, quarry, means.tactics, means.knowledge)
            }
            None => intent,
        }
    }
}

/// Two who have no rounds would otherwise flee from each other for ever.
fn can_rearm_safely(knowledge: &Knowledge) -> bool {
    let enemies = knowledge.memory.enemies.since(knowledge.now - RECENT_SECONDS);
    let is_safe =
        |place: Vec2| enemies.clone().all(|enemy| enemy.value.place().distance(place) > knowledge.distance(place));
    knowledge.ammo == 0 && knowledge.nearest_item(ItemKind::Ammo).is_some_and(|item| is_safe(item.place))
}

/// Σ (a − e) / |a − e|^1.5 over the enemies e that it knows to be near, or else away from where it was hit.
fn away_from_enemies(knowledge: &Knowledge) -> Vec2 {
    let push = |enemy: Vec2| {
        let (away, distance) = (knowledge.place() - enemy).normalize_and_length();
        away / distance.max(0.1).sqrt()
    };
    let enemies = knowledge.memory.enemies.since(knowledge.now - 2.0 * RECENT_SECONDS);
    let attacked = knowledge.memory.attacks.newest().map(|attack| -direction(attack.value.heading));
    let sum: Vec2 = enemies.map(|enemy| push(enemy.value.place())).sum();
    sum.try_normalize().or(attacked).unwrap_or_else(|| direction(knowledge.facing))
}
