//! Choosing a target, aiming at it, and judging when to fire.

use muss_protocol::{
    AgentId, Vec2,
    geometry::{heading, nearest_on_segment, wrap},
};

use super::Intent;
use crate::{
    decision::{Tactic, Tactics},
    knowledge::Knowledge,
    memory::{Contact, Recollection},
    prefetch::prefetch,
};

/// A target that has left sight is still faced for this long.
const TRACKING_SECONDS: f32 = 1.5;
/// The nearest enemy is chosen as the target, but the current target counts as this much nearer than it is.
const CURRENT_TARGET_METRES: f32 = 3.0;
/// With [`Tactic::FocusFire`], an enemy also counts as nearer for each friend that fights it, and for each second of
/// its exposure.
const FOCUS_METRES: f32 = 6.0;
const EXPOSURE_METRES_PER_SECOND: f32 = 4.0;
/// The limit of those two together, so that distance decides again among enemies that have all been under fire.
const MAX_FOCUS_METRES: f32 = 30.0;
/// A longer gap between two looks was a pause in the fight, and adds only this much exposure.
const MAX_UPDATE_SECONDS: f32 = 0.2;
/// An enemy's exposure is forgotten this long after it was last under fire.
const EXPOSURE_SECONDS: f32 = 30.0;
/// With more exposures than this, only those of enemies that are under fire now are kept.
const MAX_EXPOSURES: usize = 24;
/// A shot that flies for longer than this is usually dodged.
const WORTHWHILE_FLIGHT_SECONDS: f32 = 0.5;

/// The enemy that an agent fights, at its estimated current position.
#[derive(Clone, Copy)]
pub(crate) struct Target {
    pub place: Vec2,
    pub velocity: Vec2,
    /// The height to aim at.
    pub chest: f32,
    pub is_on_sight: bool,
    /// The share of its motion to aim ahead by. With `None`, the tactics decide.
    pub lead: Option<f32>,
    /// How much further it is than the nearest enemy on sight.
    pub metres_behind: f32,
}

/// How long an enemy has been under fire from the agent's side, summed over all shooters. An agent cannot see another's
/// health, so this is its best guess at which enemy is weakest.
struct Exposure {
    enemy: AgentId,
    seconds: f32,
    /// When it was last under fire.
    updated_at: f32,
    /// How many friends are firing at it.
    friends: u32,
}

/// Chooses an agent's target.
#[derive(Default)]
pub(super) struct Gunner {
    target: Option<AgentId>,
    /// The inputs of the last choice: the time of the look, and the enemy that the goal named.
    chosen_for: Option<(f32, Option<AgentId>)>,
    /// What was known of the target at that choice.
    contact: Option<Recollection<Contact>>,
    metres_behind: f32,
    exposure: Vec<Exposure>,
    updated_at: f32,
}

impl Gunner {
    pub(super) fn target(&self) -> Option<AgentId> {
        self.target
    }

    pub(super) fn prefetch(&self) {
        prefetch(&self.exposure[..]);
    }

    fn update_exposure(&mut self, knowledge: &Knowledge) {
        let now = knowledge.now;
        let seconds = (now - self.updated_at).min(MAX_UPDATE_SECONDS);
        self.updated_at = now;
        self.exposure.retain(|exposure| now - exposure.updated_at < EXPOSURE_SECONDS);
        for exposure in &mut self.exposure {
            exposure.friends = 0;
        }
        let fights = knowledge.memory.engagements.iter().map(|fight| (fight.value.enemy, 1));
        for (enemy, friends) in fights.chain(self.target.map(|own| (own, 0))) {
            match self.exposure.iter_mut().find(|exposure| exposure.enemy == enemy) {
                Some(exposure) => {
                    exposure.seconds += seconds;
                    exposure.updated_at = now;
                    exposure.friends += friends;
                }
                None => self.exposure.push(Exposure { enemy, seconds, updated_at: now, friends }),
            }
        }
        if self.exposure.len() > MAX_EXPOSURES {
            self.exposure.retain(|exposure| exposure.updated_at == now);
        }
    }

    fn focus_metres(&self, enemy: Option<AgentId>) -> f32 {
        self.exposure.iter().find(|exposure| Some(exposure.enemy) == enemy).map_or(0.0, |exposure| {
            (exposure.friends as f32 * FOCUS_METRES + exposure.seconds * EXPOSURE_METRES_PER_SECOND)
                .min(MAX_FOCUS_METRES)
        })
    }

    /// The `named` enemy if it is on sight, else the best one on sight, else the target that has just left sight.
    pub(super) fn choose(&mut self, named: Option<AgentId>, tactics: Tactics, knowledge: &Knowledge) -> Option<Target> {
        let inputs = Some((knowledge.looked_at, named));
        if self.chosen_for != inputs {
            self.chosen_for = inputs;
            self.choose_again(named, tactics, knowledge);
        }
        let since = knowledge.looked_at.min(knowledge.now - TRACKING_SECONDS);
        let enemy = self.contact.as_ref().filter(|enemy| enemy.time >= since)?;
        // An enemy of unknown name is taken to have the agent's own shape.
        let body = enemy.value.agent.map_or(&knowledge.body, |agent| knowledge.setting.society.body(agent));
        Some(Target {
            place: knowledge.likely_place(enemy),
            velocity: enemy.value.velocity,
            chest: enemy.value.position.y + body.shape.posture(enemy.value.crouching).chest,
            is_on_sight: knowledge.is_on_sight(enemy),
            lead: None,
            metres_behind: self.metres_behind,
        })
    }

    fn choose_again(&mut self, named: Option<AgentId>, tactics: Tactics, knowledge: &Knowledge) {
        self.target = self.best_on_sight(named, tactics.has(Tactic::FocusFire), knowledge).or(self.target);
        self.contact = knowledge.memory.enemies.iter().find(|enemy| enemy.value.agent == self.target).copied();
        let distance = |enemy: &Recollection<Contact>| knowledge.distance(enemy.value.place());
        self.metres_behind = match (&self.contact, knowledge.enemies_on_sight().next()) {
            (Some(target), Some(nearest)) => (distance(target) - distance(nearest)).max(0.0),
            _ => 0.0,
        };
    }

    fn best_on_sight(&mut self, named: Option<AgentId>, focuses: bool, knowledge: &Knowledge) -> Option<AgentId> {
        if focuses {
            self.update_exposure(knowledge);
        }
        let adjusted_distance = |enemy: &Contact| {
            if enemy.agent == named {
                return f32::NEG_INFINITY;
            }
            let focus = if focuses { self.focus_metres(enemy.agent) } else { 0.0 };
            let current = if enemy.agent == self.target { CURRENT_TARGET_METRES } else { 0.0 };
            knowledge.distance(enemy.place()) - focus - current
        };
        let scored = knowledge.enemies_on_sight().map(|enemy| (adjusted_distance(&enemy.value), enemy.value.agent));
        let (_, best) = scored.min_by(|(one, _), (other, _)| one.total_cmp(other))?;
        best
    }
}

/// Adds aiming and firing at the target to an intent.
pub(crate) fn engage(intent: Intent, target: Target, tactics: Tactics, knowledge: &Knowledge) -> Intent {
    let rules = &knowledge.setting.rules;
    let gun = knowledge.gun();
    let tick_seconds = knowledge.setting.seconds(1);
    // The world moves the body before it fires.
    let muzzle = knowledge.place() + knowledge.velocity * tick_seconds;
    let distance = muzzle.distance(target.place);
    let flight = distance / gun.speed;
    let lead = target.lead.unwrap_or(tactics.has(Tactic::LeadTarget).into());
    let aim_point = target.place + target.velocity * lead * (flight + tick_seconds / 2.0);
    let look = heading(aim_point - muzzle);
    let is_aimed = target.is_on_sight && wrap(look - knowledge.facing).abs() <= rules.turn_rate * tick_seconds;
    let is_wasteful =
        tactics.has(Tactic::SaveRounds) && flight > WORTHWHILE_FLIGHT_SECONDS && target.velocity != Vec2::ZERO;
    let is_reckless = || tactics.has(Tactic::SpareFriends) && endangers_a_friend(muzzle, aim_point, knowledge);
    let can_fire = knowledge.ammo > 0 && knowledge.tick >= knowledge.ready_tick;
    let rise = target.chest - knowledge.position.y - knowledge.body.shape.posture(intent.crouch).chest;
    Intent {
        look: Some(look),
        pitch: libm::atan2f(rise, distance).to_degrees(),
        shoot: is_aimed && can_fire && distance <= gun.range && !is_wasteful && !is_reckless(),
        strike: is_aimed && distance <= rules.strike_range,
        ..intent
    }
}

/// A shot that misses flies on, so friends behind the target count too. Friends are taken to be the agent's own size.
fn endangers_a_friend(muzzle: Vec2, aim_point: Vec2, knowledge: &Knowledge) -> bool {
    let rules = &knowledge.setting.rules;
    let gun = knowledge.gun();
    let end = muzzle + (aim_point - muzzle).normalize_or_zero() * gun.range;
    knowledge.memory.friends.since(knowledge.now - 0.5).filter(|friend| friend.value.seen).any(|friend| {
        let place = knowledge.likely_place(friend);
        let flight = place.distance(muzzle) / gun.speed;
        let margin = knowledge.body.shape.radius + 0.35 + 0.6 * rules.run_speed * flight;
        let later = place + friend.value.velocity * flight / 2.0;
        (later - muzzle).dot(end - muzzle) > 0.0 && nearest_on_segment(later, muzzle, end).distance(later) < margin
    })
}
