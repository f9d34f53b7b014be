//! Attacking in the open: closing to a distance, and side-stepping while shooting.

use muss_protocol::{
    AgentId, Thing, Touched, Vec2,
    geometry::{direction, flat, right_of},
};

use super::{
    Behaviour, Context, Intent,
    gunnery::{Target, engage},
    seek::{attack_status, hunt},
};
use crate::decision::{Status, Tactic};

/// The distances that each attack tries to keep with the standard rifle.
const NEAR_METRES: f32 = 2.5;
const FAR_METRES: f32 = 8.0;
const DODGER_METRES: f32 = 15.0;
/// A gun of longer range is used from further away, but from no more than this share of the agent's range of sight.
const MAX_SHARE_OF_SIGHT: f32 = 0.6;
/// If another enemy is nearer than the target, the agent keeps up to this much further back, to avoid that one's fire.
const MAX_EXTRA_METRES: f32 = 2.0;
/// An agent whose feet are this far above its enemy's chest does not leave its storey to get nearer.
const HIGH_GROUND_METRES: f32 = 1.0;
/// The share of full speed at which a soldier without [`Tactic::Dodge`] side-steps.
const PLAIN_SIDE_STEP: f32 = 0.6;
/// The agent keeps this far to the side of its neighbours.
const FRIEND_SPACING_METRES: f32 = 4.0;
/// A neighbour is a friend that was this near, this recently.
const NEIGHBOUR_METRES: f32 = 12.0;
const NEIGHBOUR_SECONDS: f32 = 2.5;

pub(super) struct Attack {
    /// The enemy that the goal names, if any.
    named: Option<AgentId>,
    is_near: bool,
    side_step: SideStep,
    room: Option<Room>,
}

/// The space around a fighting agent. It is computed once for each look, because only a look changes it.
#[derive(Clone, Copy)]
struct Room {
    looked_at: f32,
    is_blocked: bool,
    friend_push: f32,
}

impl Attack {
    pub(super) fn near(named: Option<AgentId>) -> Self {
        Self { named, is_near: true, side_step: SideStep::default(), room: None }
    }

    pub(super) fn far(named: Option<AgentId>) -> Self {
        Self { is_near: false, ..Self::near(named) }
    }

    fn distance_to_keep(&self, target: Target, context: &Context) -> f32 {
        let knowledge = &*context.knowledge;
        if knowledge.ammo == 0 {
            return 0.0;
        }
        let with_rifle = if self.is_near {
            NEAR_METRES
        } else if context.tactics.has(Tactic::Dodge) {
            DODGER_METRES + target.metres_behind.min(MAX_EXTRA_METRES)
        } else {
            FAR_METRES
        };
        let Some(gun) = &knowledge.body.weapons.gun else { return with_rifle };
        let scaled = with_rifle * gun.range / knowledge.setting.rules.shot_range;
        scaled.min(MAX_SHARE_OF_SIGHT * knowledge.member().sight_range).max(with_rifle)
    }

    /// `excess` is how much further away the target is than it should be.
    fn room(&mut self, towards: Vec2, excess: f32, context: &Context) -> Room {
        let looked_at = context.knowledge.looked_at;
        match self.room {
            Some(room) if room.looked_at == looked_at => room,
            _ => *self.room.insert(Room {
                looked_at,
                is_blocked: excess > 1.0 && !context.has_room(towards, excess.min(3.0)),
                friend_push: friend_push(towards, context),
            }),
        }
    }

    fn fight(&mut self, target: Target, context: &mut Context) -> Intent {
        let (towards, distance) = (target.place - context.knowledge.place()).normalize_and_length();
        let keep = self.distance_to_keep(target, context);
        let mut excess = if target.is_on_sight { distance - keep } else { distance };
        let Room { mut is_blocked, friend_push, .. } = self.room(towards, excess, context);
        let is_above =
            target.is_on_sight && keep > 0.0 && target.chest + HIGH_GROUND_METRES < context.knowledge.position.y;
        if is_blocked && is_above {
            is_blocked = false;
            excess = 0.0;
        }
        let advance = if is_blocked && let Some(walk) = context.walk(target.place, 1.0, "") {
            walk.movement
        } else {
            context.navigator.stop();
            towards * (excess / 3.0).clamp(-0.6, 1.0)
        };
        let intent = if keep == 0.0 || is_blocked {
            Intent::moving(advance.normalize_or_zero(), "closing in")
        } else {
            let aside = self.side_step.next(towards, context);
            let movement = (aside + advance + right_of(towards) * friend_push).clamp_length_max(1.0);
            Intent::moving(movement, "side-stepping and shooting")
        };
        engage(intent, target, context.tactics, context.knowledge)
    }
}

impl Behaviour for Attack {
    fn act(&mut self, context: &mut Context) -> Intent {
        match context.choose_target(self.named) {
            Some(target) => self.fight(target, context),
            None => hunt(self.named, context),
        }
    }

    fn status(&mut self, context: &mut Context) -> Status {
        attack_status(context.knowledge)
    }
}

/// A push to the right, or to the left if negative, away from friends near the line of fire. Friends who stand side by
/// side can all shoot, and a shot that one of them dodges does not hit the next.
fn friend_push(towards: Vec2, context: &Context) -> f32 {
    let knowledge = &*context.knowledge;
    let right = right_of(towards);
    let spares_friends = context.tactics.has(Tactic::SpareFriends);
    let friends = knowledge.memory.friends.since(knowledge.now - NEIGHBOUR_SECONDS).filter(|_| spares_friends);
    let push = |offset: Vec2| {
        let across = offset.dot(right);
        let push = (1.0 - across.abs() / FRIEND_SPACING_METRES).max(0.0).copysign(-across);
        if offset.length_squared() < NEIGHBOUR_METRES * NEIGHBOUR_METRES { push } else { 0.0 }
    };
    friends.map(|friend| push(knowledge.likely_place(friend) - knowledge.place())).sum::<f32>().clamp(-1.0, 1.0)
}

/// Moves across an enemy's line of fire, and turns back at random times.
#[derive(Default)]
pub(super) struct SideStep {
    /// 1 is to the right, and -1 to the left.
    side: f32,
    until: f32,
}

impl SideStep {
    pub(super) fn next(&mut self, towards: Vec2, context: &mut Context) -> Vec2 {
        let right = right_of(towards);
        let now = context.knowledge.now;
        let dodges = context.tactics.has(Tactic::Dodge);
        if self.side == 0.0 {
            self.side = context.random.sign();
        }
        let way = right * self.side;
        let mut contacts = context.knowledge.touches.iter().filter(|touch| touch.touched != Touched::Hit);
        let is_blocked = contacts.any(|touch| direction(touch.heading).dot(way) > 0.5)
            || (context.knowledge.has_just_looked() && !context.has_room(way, 1.0) && context.has_room(-way, 1.0));
        if now >= self.until || is_blocked || (dodges && runs_into_a_shot(way, context)) {
            self.side = -self.side;
            self.until =
                now + if dodges { context.random.between(0.25, 0.9) } else { context.random.between(0.6, 1.6) };
        }
        right * self.side * if dodges { 1.0 } else { PLAIN_SIDE_STEP }
    }
}

/// Whether a shot that the agent has just seen will hit it if it keeps going this way, with time left to turn back.
fn runs_into_a_shot(way: Vec2, context: &Context) -> bool {
    let knowledge = &*context.knowledge;
    knowledge.velocity.dot(way) > 0.0
        && knowledge.fresh_sightings().iter().any(|sighting| {
            let Thing::Shot { velocity } = sighting.thing else { return false };
            let offset = flat(sighting.position) - knowledge.place();
            let closing = velocity - knowledge.velocity;
            let arrival = -offset.dot(closing) / closing.length_squared();
            arrival > 0.1 && (offset + closing * arrival).length() < knowledge.body.shape.radius + 0.1
        })
}
