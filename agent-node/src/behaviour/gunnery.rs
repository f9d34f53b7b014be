//! Choosing a target, aiming at it, and judging when to fire.

use muss_protocol::{
    AgentId, Vec2,
    geometry::{heading, nearest_on_segment, wrap},
    soldier::{self, RADIUS},
};

use super::{Intent, Target};
use crate::{
    cache::prefetch,
    decision::{Tactic, Tactics},
    knowledge::Knowledge,
    memory::{Contact, Recollection},
};

/// A target that has left sight is still faced for this long.
const TRACKING_SECONDS: f32 = 1.5;
/// In choosing a target, the present one counts as nearer. So does one for each friend that fights it, and for its wear.
const LOYALTY_METRES: f32 = 3.0;
const FOCUS_METRES: f32 = 6.0;
const WEAR_METRES_PER_SECOND: f32 = 4.0;
/// Enemies who are all well worn are chosen by their distance again.
const MAX_FOCUS_METRES: f32 = 30.0;
/// A longer gap between two looks at an enemy was a lull, and wore nobody down.
const MAX_TALLY_SECONDS: f32 = 0.2;
/// Wear is forgotten after this long, and that of enemies who are not under fire when there is more than this.
const WEAR_SECONDS: f32 = 30.0;
const MAX_WORN: usize = 24;
/// A shot that takes longer than this is mostly dodged.
const WORTHWHILE_FLIGHT_SECONDS: f32 = 0.5;

/// An enemy, as it probably is by now.
#[derive(Clone, Copy)]
pub(super) struct Quarry {
    pub place: Vec2,
    pub velocity: Vec2,
    pub chest: f32,
    pub is_on_sight: bool,
    /// The share of its motion to aim ahead by, where the tactics are not to decide that.
    pub lead: Option<f32>,
    /// How much further it is than the nearest enemy on sight.
    pub metres_behind: f32,
}

/// How long an enemy has been under its side's fire, summed over guns. Nobody sees another's health, so this is
/// the best guess at who is nearest to falling.
struct Wear {
    enemy: AgentId,
    seconds: f32,
    /// When it was last under fire, and from how many friends then.
    tallied_at: f32,
    friends: u32,
}

#[derive(Default)]
pub(super) struct Gunner {
    target: Target,
    /// Of the last choice: the time of the look that it was made from, and the enemy that was named.
    chosen_for: Option<(f32, Target)>,
    /// What was known of the target then.
    contact: Option<Recollection<Contact>>,
    metres_behind: f32,
    wear: Vec<Wear>,
    tallied_at: f32,
}

impl Gunner {
    pub(super) fn target(&self) -> Target {
        self.target
    }

    pub(super) fn prefetch(&self) {
        prefetch(&self.wear[..]);
    }

    fn tally_wear(&mut self, knowledge: &Knowledge) {
        let now = knowledge.now;
        let seconds = (now - std::mem::replace(&mut self.tallied_at, now)).min(MAX_TALLY_SECONDS);
        self.wear.iter_mut().for_each(|wear| wear.friends = 0);
        self.wear.retain(|wear| now - wear.tallied_at < WEAR_SECONDS);
        let fights = knowledge.memory.engagements.iter().map(|fight| (fight.value.enemy, 1));
        for (enemy, friends) in fights.chain(self.target.map(|own| (own, 0))) {
            match self.wear.iter_mut().find(|wear| wear.enemy == enemy) {
                Some(wear) => {
                    *wear = Wear {
                        enemy,
                        seconds: wear.seconds + seconds,
                        tallied_at: now,
                        friends: wear.friends + friends,
                    };
                }
                None => self.wear.push(Wear { enemy, seconds, tallied_at: now, friends }),
            }
        }
        if self.wear.len() > MAX_WORN {
            self.wear.retain(|wear| wear.tallied_at == now);
        }
    }

    fn focus_metres(&self, enemy: Target) -> f32 {
        self.wear.iter().find(|wear| Some(wear.enemy) == enemy).map_or(0.0, |wear| {
            (wear.friends as f32 * FOCUS_METRES + wear.seconds * WEAR_METRES_PER_SECOND).min(MAX_FOCUS_METRES)
        })
    }

    /// The `named` enemy if it is on sight, else the best on sight, else the one that was just lost.
    pub(super) fn choose(&mut self, named: Target, tactics: Tactics, knowledge: &Knowledge) -> Option<Quarry> {
        let occasion = Some((knowledge.looked_at, named));
        if std::mem::replace(&mut self.chosen_for, occasion) != occasion {
            self.target = self.best_on_sight(named, tactics.has(Tactic::FocusFire), knowledge).or(self.target);
            self.contact = knowledge.memory.enemies.iter().find(|enemy| enemy.value.agent == self.target).copied();
            let distance = |enemy: &Recollection<Contact>| knowledge.distance(enemy.value.place());
            let both = self.contact.as_ref().zip(knowledge.enemies_on_sight().next());
            self.metres_behind = both.map_or(0.0, |(target, nearest)| (distance(target) - distance(nearest)).max(0.0));
        }
        let since = knowledge.looked_at.min(knowledge.now - TRACKING_SECONDS);
        let enemy = self.contact.as_ref().filter(|enemy| enemy.time >= since)?;
        Some(Quarry {
            place: knowledge.likely_place(enemy),
            velocity: enemy.value.velocity,
            chest: enemy.value.position.y + soldier::chest(enemy.value.crouching),
            is_on_sight: knowledge.is_on_sight(enemy),
            lead: None,
            metres_behind: self.metres_behind,
        })
    }

    fn best_on_sight(&mut self, named: Target, focuses: bool, knowledge: &Knowledge) -> Target {
        if focuses {
            self.tally_wear(knowledge);
        }
        let scored =
            knowledge.enemies_on_sight().map(|&Recollection { value: enemy @ Contact { agent, .. }, .. }| {
                let focus = if focuses { self.focus_metres(agent) } else { 0.0 };
                let loyalty = if agent == self.target { LOYALTY_METRES } else { 0.0 };
                (
                    if agent == named {
                        f32::NEG_INFINITY
                    } else {
                        knowledge.distance(enemy.place()) - focus - loyalty
                    },
                    agent,
                )
            });
        scored.min_by(|one, other| one.0.total_cmp(&other.0))?.1
    }
}

/// Adds the look and the trigger to a movement.
pub(super) fn engage(intent: Intent, quarry: Quarry, tactics: Tactics, knowledge: &Knowledge) -> Intent {
    let (rules, tick) = (&knowledge.setting.rules, knowledge.setting.seconds(1));
    // The world moves the body before it fires.
    let muzzle = knowledge.place() + knowledge.velocity * tick;
    let distance = muzzle.distance(quarry.place);
    let flight = distance / rules.shot_speed;
    let lead = quarry.lead.unwrap_or(tactics.has(Tactic::LeadTarget).into());
    let mark = quarry.place + quarry.velocity * lead * (flight + tick / 2.0);
    let look = heading(mark - muzzle);
    let is_aimed = quarry.is_on_sight && wrap(look - knowledge.facing).abs() <= rules.turn_rate * tick;
    let is_wasteful =
        tactics.has(Tactic::SaveRounds) && flight > WORTHWHILE_FLIGHT_SECONDS && quarry.velocity != Vec2::ZERO;
    let is_reckless = || tactics.has(Tactic::SpareFriends) && endangers_a_friend(muzzle, mark, knowledge);
    let can_fire = knowledge.ammo > 0 && knowledge.tick >= knowledge.ready_tick;
    let rise = quarry.chest - knowledge.position.y - soldier::chest(intent.crouch);
    Intent {
        look: Some(look),
        pitch: libm::atan2f(rise, distance).to_degrees(),
        shoot: is_aimed && can_fire && distance <= rules.shot_range && !is_wasteful && !is_reckless(),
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
