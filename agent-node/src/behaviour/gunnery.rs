//! Choosing a target, aiming at it, and judging when to fire.

use muss_protocol::{
    Vec2,
    geometry::{heading, nearest_on_segment, wrap},
    soldier::{self, RADIUS},
};

use super::{Intent, Target};
use crate::{
    decision::{Tactic, Tactics},
    knowledge::Knowledge,
    memory::{Contact, Recollection},
};

/// A target that has left sight is still faced for this long.
const TRACKING_SECONDS: f32 = 1.5;
/// In choosing a target, the present one counts as this much nearer, and so does one for each friend that fights it.
const LOYALTY_METRES: f32 = 3.0;
const FOCUS_METRES: f32 = 3.0;
/// A shot that takes longer than this is mostly dodged.
const WORTHWHILE_FLIGHT_SECONDS: f32 = 0.36;

/// An enemy, as it probably is by now.
#[derive(Clone, Copy)]
pub(super) struct Quarry {
    pub place: Vec2,
    pub velocity: Vec2,
    pub chest: f32,
    pub is_on_sight: bool,
}

#[derive(Default)]
pub(super) struct Gunner {
    target: Target,
}

impl Gunner {
    pub(super) fn target(&self) -> Target {
        self.target
    }

    /// The `named` enemy if it is on sight, else the best on sight, else the one that was just lost.
    pub(super) fn choose(&mut self, named: Target, tactics: Tactics, knowledge: &Knowledge) -> Option<Quarry> {
        let score = |enemy: &Recollection<Contact>| {
            let agent = enemy.value.agent;
            let engagements = knowledge.memory.engagements.iter().filter(|fight| Some(fight.value.enemy) == agent);
            let focus = if tactics.has(Tactic::FocusFire) { engagements.count() as f32 * FOCUS_METRES } else { 0.0 };
            let loyalty = if agent == self.target { LOYALTY_METRES } else { 0.0 };
            if agent == named { f32::NEG_INFINITY } else { knowledge.distance(enemy.value.place()) - focus - loyalty }
        };
        let best = knowledge.enemies_on_sight().min_by(|one, other| score(one).total_cmp(&score(other)));
        let mut recent = knowledge.memory.enemies.since(knowledge.now - TRACKING_SECONDS);
        let enemy = best.or_else(|| recent.find(|enemy| enemy.value.agent == self.target))?;
        self.target = enemy.value.agent;
        Some(Quarry {
            place: knowledge.likely_place(enemy),
            velocity: enemy.value.velocity,
            chest: enemy.value.position.y + soldier::chest(enemy.value.crouching),
            is_on_sight: knowledge.is_on_sight(enemy),
        })
    }
}

/// Adds the look and the trigger to a movement.
pub(super) fn engage(intent: Intent, quarry: Quarry, tactics: Tactics, knowledge: &Knowledge) -> Intent {
    let (rules, tick) = (&knowledge.setting.rules, knowledge.setting.seconds(1));
    // The world moves the body before it fires.
    let muzzle = knowledge.place() + knowledge.velocity * tick;
    let distance = muzzle.distance(quarry.place);
    let flight = distance / rules.shot_speed;
    let mark = quarry.place + quarry.velocity * if tactics.has(Tactic::LeadTarget) { flight + tick / 2.0 } else { 0.0 };
    let look = heading(mark - muzzle);
    let is_aimed = quarry.is_on_sight && wrap(look - knowledge.facing).abs() <= rules.turn_rate * tick;
    let is_wasteful =
        tactics.has(Tactic::SaveRounds) && flight > WORTHWHILE_FLIGHT_SECONDS && quarry.velocity != Vec2::ZERO;
    let is_reckless = || tactics.has(Tactic::SpareFriends) && endangers_a_friend(muzzle, mark, knowledge);
    let rise = quarry.chest - knowledge.position.y - soldier::chest(intent.crouch);
    Intent {
        look: Some(look),
        pitch: libm::atan2f(rise, distance).to_degrees(),
        shoot: is_aimed && knowledge.ammo > 0 && distance <= rules.shot_range && !is_wasteful && !is_reckless(),
        strike: is_aimed && distance <= rules.strike_range,
        ..intent
    }
}

/// A shot that misses flies on, so friends behind the target count too.
fn endangers_a_friend(muzzle: Vec2, mark: Vec2, knowledge: &Knowledge) -> bool {
    let rules = &knowledge.setting.rules;
    let end = muzzle + (mark - muzzle).normalize_or_zero() * rules.shot_range;
    knowledge.memory.friends.since(knowledge.now - 0.5).filter(|friend| friend.value.seen).any(|friend| {
        let place = knowledge.likely_place(friend);
        let flight = place.distance(muzzle) / rules.shot_speed;
        let margin = RADIUS + 0.35 + 0.6 * rules.run_speed * flight;
        let later = place + friend.value.velocity * flight / 2.0;
        (later - muzzle).dot(end - muzzle) > 0.0 && nearest_on_segment(later, muzzle, end).distance(later) < margin
    })
}
