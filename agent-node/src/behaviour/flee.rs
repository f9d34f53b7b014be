//! Running from enemies, and sliding along whatever is in the way.

use muss_protocol::{
    ItemKind, Vec2,
    geometry::{direction, heading},
};

use super::{Behaviour, Context, Intent, gunnery::engage, seek::SeekItem};
use crate::{decision::Status, facts::RECENT_SECONDS, knowledge::Knowledge};

/// How far ahead the way must be clear.
const LOOKAHEAD_METRES: f32 = 3.0;
/// An agent that must turn this far from the direction of escape is cornered, and shoots back as it runs.
const CORNERED_DEGREES: f32 = 75.0;
/// A cornered agent keeps its heading for this long. Otherwise its first step would turn it back into the corner.
const ESCAPE_SECONDS: f32 = 0.5;
/// The turns from the direction of escape that it tries, in degrees to either side.
const TURNS: [f32; 7] = [0.0, 25.0, 50.0, 75.0, 100.0, 130.0, 160.0];

#[derive(Default)]
pub(super) struct Flee {
    /// It keeps turning the way it last turned, so that it follows a wall instead of dithering at it.
    turns_left: bool,
    /// The heading that it runs in, and the time until which it keeps that heading.
    escape_heading: f32,
    escape_until: f32,
}

impl Behaviour for Flee {
    fn act(&mut self, context: &mut Context) -> Intent {
        if can_rearm_safely(context.knowledge) {
            return SeekItem(ItemKind::Ammo).act(context);
        }
        context.navigator.stop();
        let away = heading(away_from_enemies(context.knowledge));
        let side = if self.turns_left { 1.0 } else { -1.0 };
        let cost = |turn: &f32| if turn * side < 0.0 { turn.abs() + 60.0 } else { turn.abs() };
        let mut turns = [TURNS, TURNS.map(|turn| -turn)].concat();
        turns.sort_by(|one, other| cost(one).total_cmp(&cost(other)));
        let turn =
            turns.into_iter().find(|turn| context.has_room(direction(away + turn), LOOKAHEAD_METRES)).unwrap_or(0.0);
        if turn != 0.0 {
            self.turns_left = turn > 0.0;
        }
        let now = context.knowledge.now;
        let is_cornered = turn.abs() >= CORNERED_DEGREES;
        if now >= self.escape_until {
            self.escape_heading = away + turn;
            self.escape_until = if is_cornered { now + ESCAPE_SECONDS } else { now };
        }
        let intent = Intent::moving(direction(self.escape_heading), "running away");
        match context.choose_target(None) {
            Some(target) if is_cornered => {
                engage(Intent { step: "fighting back, cornered", ..intent }, target, context.tactics, context.knowledge)
            }
            _ => intent,
        }
    }

    fn status(&mut self, context: &mut Context) -> Status {
        let knowledge = &*context.knowledge;
        let mut enemies = knowledge.memory.enemies.since(knowledge.now - RECENT_SECONDS);
        Status::done_if(enemies.next().is_none() && knowledge.memory.attacks.newest().is_none())
    }
}

/// Whether it has no ammo, and is nearer to some than its enemies are. Without this, two agents with no ammo would flee
/// from each other for ever.
fn can_rearm_safely(knowledge: &Knowledge) -> bool {
    let enemies = knowledge.memory.enemies.since(knowledge.now - RECENT_SECONDS);
    let is_safe =
        |place: Vec2| enemies.clone().all(|enemy| enemy.value.place().distance(place) > knowledge.distance(place));
    knowledge.ammo == 0 && knowledge.nearest_item(ItemKind::Ammo).is_some_and(|item| is_safe(item.place))
}

/// The direction of Σ (a − e) / |a − e|^1.5, for the agent at a and each recent enemy at e. With no enemy, it is away
/// from the last attack.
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
