//! Aiming at a target, and judging when to fire.

use muss_protocol::{
    Vec2, Vec3,
    body::Shape,
    geometry::{flat, heading, lift, nearest_on_segment, right_of, wrap},
};

use super::{Intent, track::Track};
use crate::{
    decision::{Tactic, Tactics},
    knowledge::Knowledge,
    memory::{Contact, Recollection},
    navigation::Navigator,
};

/// [`Tactic::SaveRounds`] fires at anything within this distance, with the standard rifle.
const SURE_METRES: f32 = 13.0;
/// Beyond it, a target has time to dodge a shot that flies for longer than this, and for the second more for each
/// friend who fires too, up to a few.
const DODGING_SECONDS: f32 = 0.26;
const SECONDS_PER_FRIEND: f32 = 0.04;
const MAX_FRIENDS: u32 = 3;
/// A target that looks away, or is one of a crowd, is worth a longer shot.
const UNSEEN_SECONDS: f32 = 0.6;
/// So is one whose forecast has this chance.
const WORTHWHILE_CHANCE: f32 = 0.85;
/// A shot that was not worth firing is judged again after this long.
const HOLDING_SECONDS: f32 = 0.25;
/// A friend may stray towards the line of fire at this share of its top speed.
const STRAYING_PACE: f32 = 0.4;

/// The enemy that an agent fights, at its estimated current position.
#[derive(Clone, Copy)]
pub(crate) struct Target {
    pub place: Vec2,
    pub velocity: Vec2,
    /// The height of its chest.
    pub chest: f32,
    pub is_on_sight: bool,
    /// What [`Tactic::LeadTarget`] makes of a shot at this tick, if the gun is ready.
    pub shot: Option<Shot>,
    /// The share of its velocity to aim ahead by. With `None`, the tactics decide.
    pub lead: Option<f32>,
    /// How much further it is than the nearest enemy on sight.
    pub metres_behind: f32,
    /// How many friends have reported it, for an agent that focuses its fire.
    pub friends: u32,
    /// Whether so many enemies are about that a shot which misses may hit another.
    pub is_in_a_crowd: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Shot {
    /// Where the target is likely to be when the shot gets there.
    point: Vec3,
    planned_at: f32,
    chance: f32,
    /// Whether the target is looking the other way, and so cannot dodge it.
    is_unseen: bool,
}

pub(super) fn can_fire(knowledge: &Knowledge) -> bool {
    knowledge.ammo > 0 && knowledge.tick >= knowledge.ready_tick
}

/// Whether the agent is outside an enemy's field of view, if that is as wide as its own.
pub(super) fn looks_away(enemy: &Contact, knowledge: &Knowledge) -> bool {
    wrap(heading(knowledge.place() - enemy.place()) - enemy.facing).abs() > knowledge.member().sight_fov / 2.0
}

/// The world moves the body before it fires.
fn muzzle(knowledge: &Knowledge) -> Vec2 {
    knowledge.place() + knowledge.velocity * knowledge.setting.seconds(1)
}

/// Whether the target's `shot` needs no new plan: it is from the last look, or fire is still being held.
pub(super) fn is_plan_current(target: Target, tactics: Tactics, knowledge: &Knowledge) -> bool {
    target.shot.is_some_and(|Shot { planned_at, .. }| {
        planned_at >= knowledge.looked_at
            || (knowledge.now - planned_at < HOLDING_SECONDS && is_wasteful(target, tactics, knowledge))
    })
}

/// The best shot at an enemy on sight that has this shape.
pub(super) fn plan_shot(
    enemy: &Recollection<Contact>,
    shape: &Shape,
    track: &Track,
    knowledge: &Knowledge,
    navigator: &Navigator,
) -> Option<Shot> {
    let Contact { position, velocity, crouching, .. } = enemy.value;
    let muzzle = muzzle(knowledge);
    let speed = knowledge.gun().speed;
    let (towards, distance) = (flat(position) - muzzle).normalize_and_length();
    let age = knowledge.now - enemy.time;
    let receding = velocity.dot(towards);
    let flight = (distance - shape.radius + receding * age).max(0.0) / (speed - receding).max(speed / 2.0);
    let seconds = age + flight + knowledge.setting.seconds(1) / 2.0;
    let forecast = track.forecast(seconds, shape.radius)?;
    let place = flat(position) + towards * receding * seconds + right_of(towards) * forecast.metres_right;

    // A low shot cannot be ducked, but a crate or a ledge may be in its way.
    let chest = position.y + shape.posture(crouching).chest;
    let low = track.aim_height.max(position.y).min(position.y + shape.standing.chest);
    let from = lift(muzzle, knowledge.position.y + knowledge.body.shape.standing.chest);
    let is_clear = navigator.is_clear_shot([from, lift(flat(position), low)], knowledge);
    Some(Shot {
        point: lift(place, if is_clear { low } else { chest }),
        planned_at: knowledge.now,
        chance: forecast.chance,
        is_unseen: looks_away(&enemy.value, knowledge),
    })
}

/// How much further than the standard rifle its gun carries.
pub(super) fn range_factor(knowledge: &Knowledge) -> f32 {
    knowledge.body.weapons.gun.as_ref().map_or(1.0, |gun| gun.range / knowledge.setting.rules.shot_range).max(1.0)
}

/// Whether [`Tactic::SaveRounds`] holds its fire.
pub(super) fn is_wasteful(target: Target, tactics: Tactics, knowledge: &Knowledge) -> bool {
    let distance = knowledge.distance(target.place);
    let flight = distance / knowledge.gun().speed;
    let is_easy = |shot: Shot| {
        shot.chance >= WORTHWHILE_CHANCE || ((shot.is_unseen || target.is_in_a_crowd) && flight < UNSEEN_SECONDS)
    };
    tactics.has(Tactic::SaveRounds)
        && distance > SURE_METRES * range_factor(knowledge)
        && flight > DODGING_SECONDS + SECONDS_PER_FRIEND * target.friends.min(MAX_FRIENDS) as f32
        && !target.shot.map_or(target.velocity == Vec2::ZERO, is_easy)
}

/// Adds aiming and firing at the target to an intent.
pub(crate) fn engage(intent: Intent, target: Target, tactics: Tactics, knowledge: &Knowledge) -> Intent {
    let rules = knowledge.rules();
    let gun = knowledge.gun();
    let tick_seconds = knowledge.setting.seconds(1);
    let muzzle = muzzle(knowledge);
    let distance = muzzle.distance(target.place);
    let flight = distance / gun.speed;
    let aim_point = match (target.lead, target.shot) {
        (None, Some(shot)) => flat(shot.point) + target.velocity * (knowledge.now - shot.planned_at),
        (lead, _) => {
            let lead = lead.unwrap_or(tactics.has(Tactic::LeadTarget).into());
            target.place + target.velocity * lead * (flight + tick_seconds / 2.0)
        }
    };
    let look = heading(aim_point - muzzle);
    let is_aimed = target.is_on_sight && wrap(look - knowledge.facing).abs() <= rules.turn_rate * tick_seconds;
    let is_reckless = || tactics.has(Tactic::SpareFriends) && endangers_a_friend(muzzle, aim_point, knowledge);
    let height = target.shot.map_or(target.chest, |shot| shot.point.y);
    let rise = height - knowledge.position.y - knowledge.body.shape.posture(intent.crouch).chest;
    Intent {
        look: Some(look),
        pitch: libm::atan2f(rise, distance).to_degrees(),
        shoot: is_aimed
            && can_fire(knowledge)
            && distance <= gun.range
            && !is_wasteful(target, tactics, knowledge)
            && !is_reckless(),
        strike: is_aimed && distance <= rules.strike_range,
        ..intent
    }
}

/// A shot that misses flies on, so friends behind the target count too. Friends are taken to be the agent's own size.
fn endangers_a_friend(muzzle: Vec2, aim_point: Vec2, knowledge: &Knowledge) -> bool {
    let rules = knowledge.rules();
    let gun = knowledge.gun();
    let end = muzzle + (aim_point - muzzle).normalize_or_zero() * gun.range;
    knowledge.memory.friends.since(knowledge.now - 0.5).filter(|friend| friend.value.seen).any(|friend| {
        let place = knowledge.likely_place(friend);
        let flight = place.distance(muzzle) / gun.speed;
        let margin = knowledge.body.shape.radius + 0.35 + STRAYING_PACE * rules.run_speed * flight;
        let later = place + friend.value.velocity * flight / 2.0;
        (later - muzzle).dot(end - muzzle) > 0.0 && nearest_on_segment(later, muzzle, end).distance(later) < margin
    })
}
