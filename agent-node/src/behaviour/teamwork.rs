//! Where a fighting agent stands and looks, given where its friends and its other enemies are.
//!
//! A soldier dodges the shots that it sees, so a fight is won by the side that fires from outside the other's view.
//! Most of what these tactics need to know lies outside the agent's own view too, and comes by radio.

use muss_protocol::{
    Vec2,
    geometry::{heading, right_of},
};

use crate::{
    decision::{Tactic, Tactics},
    knowledge::Knowledge,
};

/// Friends and enemies count if their places were known this recently.
const FRIEND_SECONDS: f32 = 2.5;
const ENEMY_SECONDS: f32 = 3.0;
/// More enemies than this are a crowd, which has no flank within reach. An agent then keeps its place in the line.
const MAX_SKIRMISH: usize = 6;
/// The agent keeps this far to the side of the friends within the second distance.
const FRIEND_SPACING_METRES: f32 = 4.0;
const NEIGHBOUR_METRES: f32 = 12.0;
/// It flanks away from each friend within this distance of its target, until the angle between them has this cosine.
const FLANKER_METRES: f32 = 45.0;
const FLANK_COSINE: f32 = -0.5;
/// The pulls of flanking and of retreating, where 1 is its full speed. They outweigh keeping its distance.
const FLANK_PULL: f32 = 2.0;
const RETREAT_PULL: f32 = 5.0;
/// It joins a friend's fight at this distance from the enemy, to the side and this share behind.
const DETOUR_METRES: f32 = 22.0;
const DETOUR_BEHIND: f32 = 0.2;
/// It needs no detour once the angle between it and that friend has this cosine.
const DETOUR_COSINE: f32 = 0.6;
/// An enemy within this distance has it in a crossfire if the angle from its target has no more than this cosine.
const CROSSFIRE_METRES: f32 = 22.0;
const CROSSFIRE_COSINE: f32 = 0.7;
/// The odds are those within this distance. Unless they are good, it keeps back by the second distance.
const ODDS_METRES: f32 = 25.0;
const CAUTION_METRES: f32 = 3.0;
/// It keeps an eye on the enemies within this distance, but keeps its target this far inside its view.
const WATCHED_METRES: f32 = 35.0;
const VIEW_MARGIN_DEGREES: f32 = 10.0;

#[derive(Clone, Copy, Default)]
pub(super) struct Stance {
    /// What to add to its movement.
    pub pull: Vec2,
    /// How much further from its target than usual it keeps.
    pub extra_metres: f32,
}

pub(super) fn stance(target: Vec2, tactics: Tactics, knowledge: &Knowledge) -> Stance {
    let towards = (target - knowledge.place()).normalize_or_zero();
    let mut stance = Stance::default();
    if tactics.has(Tactic::SpareFriends) {
        stance.pull += right_of(towards) * spacing(towards, knowledge);
    }
    if is_in_a_crowd(knowledge) {
        return stance;
    }
    if tactics.has(Tactic::Flank) {
        stance.pull += right_of(towards) * flanking(target, towards, knowledge) * FLANK_PULL;
    }
    if tactics.has(Tactic::FallBack) {
        stance.pull += out_of_crossfire(towards, knowledge) * RETREAT_PULL;
        stance.extra_metres = if has_good_odds(target, knowledge) { 0.0 } else { CAUTION_METRES };
    }
    stance
}

pub(crate) fn is_in_a_crowd(knowledge: &Knowledge) -> bool {
    knowledge.memory.enemies.since(knowledge.now - ENEMY_SECONDS).nth(MAX_SKIRMISH).is_some()
}

fn friends(knowledge: &Knowledge) -> impl Iterator<Item = Vec2> {
    knowledge.memory.friends.since(knowledge.now - FRIEND_SECONDS).map(|friend| friend.value.place())
}

/// The offsets from the agent to the enemies within a distance.
fn enemies_within(metres: f32, knowledge: &Knowledge) -> impl Iterator<Item = Vec2> {
    let enemies = knowledge.memory.enemies.since(knowledge.now - ENEMY_SECONDS);
    let offsets = enemies.map(|enemy| enemy.value.place() - knowledge.place());
    offsets.filter(move |offset| offset.length_squared() < metres * metres)
}

/// A push to the right, or to the left if negative, away from friends near the line of fire. Friends who stand side by
/// side can all shoot, and a shot that one of them dodges does not hit the next.
fn spacing(towards: Vec2, knowledge: &Knowledge) -> f32 {
    let offsets = friends(knowledge).map(|friend| friend - knowledge.place());
    let push = |offset: Vec2| {
        let across = offset.dot(right_of(towards));
        (1.0 - across.abs() / FRIEND_SPACING_METRES).max(0.0).copysign(-across)
    };
    offsets.filter(|offset| offset.length_squared() < NEIGHBOUR_METRES.powi(2)).map(push).sum::<f32>().clamp(-1.0, 1.0)
}

/// A push round the target, away from the friends who face it from the same side.
fn flanking(target: Vec2, towards: Vec2, knowledge: &Knowledge) -> f32 {
    let lines = friends(knowledge).map(|friend| target - friend);
    let push = |line: Vec2| {
        let cosine = line.dot(towards) / line.length().max(f32::EPSILON);
        ((cosine - FLANK_COSINE) / (1.0 - FLANK_COSINE)).max(0.0).copysign(line.dot(right_of(towards)))
    };
    lines.filter(|line| line.length_squared() < FLANKER_METRES.powi(2)).map(push).sum::<f32>().clamp(-1.0, 1.0)
}

/// The way to back off until its enemies are all in front of it.
fn out_of_crossfire(towards: Vec2, knowledge: &Knowledge) -> Vec2 {
    let ways = enemies_within(CROSSFIRE_METRES, knowledge).map(Vec2::normalize_or_zero);
    let flankers = ways.filter(|way| way.dot(towards) < CROSSFIRE_COSINE);
    -flankers.map(|way| (way + towards).normalize_or_zero()).sum::<Vec2>().clamp_length_max(1.0)
}

/// Whether it faces one enemy, or its side has more guns at the fight.
fn has_good_odds(target: Vec2, knowledge: &Knowledge) -> bool {
    let enemies = enemies_within(ODDS_METRES, knowledge).count();
    let helpers = friends(knowledge).filter(|friend| friend.distance_squared(target) < ODDS_METRES.powi(2));
    enemies <= 1 || helpers.count() >= enemies
}

/// The heading midway between its outermost enemies, from which it sees the shots of as many as it can.
pub(super) fn heading_to_watch(target: Vec2, knowledge: &Knowledge) -> f32 {
    let towards = (target - knowledge.place()).normalize_or(Vec2::Y);
    let mut outermost = [towards; 2];
    for way in enemies_within(WATCHED_METRES, knowledge).map(Vec2::normalize_or_zero) {
        let side = &mut outermost[usize::from(way.perp_dot(towards) > 0.0)];
        if way.dot(towards) < side.dot(towards) {
            *side = way;
        }
    }
    let turns = outermost.map(|way| libm::atan2f(way.perp_dot(towards), way.dot(towards)).to_degrees());
    let most = (knowledge.member().sight_fov / 2.0 - VIEW_MARGIN_DEGREES).max(0.0);
    heading(towards) + f32::midpoint(turns[0], turns[1]).clamp(-most, most)
}

/// A place beside the fight that a friend has reported last. `None` if the agent comes from the side already.
pub(super) fn flanking_place(knowledge: &Knowledge) -> Option<Vec2> {
    let memory = &knowledge.memory;
    let fight = &memory.engagements.newest()?.value;
    let enemy = memory.enemies.iter().find(|enemy| enemy.value.agent == Some(fight.enemy))?.value.place();
    let friend = memory.friends.iter().find(|friend| friend.value.agent == Some(fight.friend))?.value.place();
    let front = (friend - enemy).try_normalize()?;
    let own = (knowledge.place() - enemy).try_normalize()?;
    let side = front.perp() * own.dot(front.perp()).signum();
    let place = enemy + (side - front * DETOUR_BEHIND).normalize() * DETOUR_METRES;
    let half_size = knowledge.setting.level.size / 2.0;
    (own.dot(front) > DETOUR_COSINE).then(|| place.clamp(-half_size, half_size))
}
