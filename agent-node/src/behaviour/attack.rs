//! Attacking in the open: closing to a distance, and side-stepping while shooting.

use muss_protocol::{
    Thing, Touched, Vec2,
    geometry::{direction, flat, right_of},
    soldier::RADIUS,
};

use super::{
    Behaviour, Intent, Means, Target,
    gunnery::{Quarry, engage},
    seek::hunt,
};
use crate::decision::Tactic;

/// The distances that each attack tries to keep.
const NEAR_METRES: f32 = 2.5;
const FAR_METRES: f32 = 8.0;
const DODGER_METRES: f32 = 15.0;
/// It keeps up to this much more from a target that is behind another enemy, so as not to walk into that one's fire.
const MAX_RESERVE_METRES: f32 = 2.0;
/// One whose feet are this far above its enemy's chest does not leave its storey to get nearer.
const HIGH_GROUND_METRES: f32 = 1.0;
/// The share of full speed at which a soldier without [`Tactic::Dodge`] side-steps.
const PLAIN_SIDE_STEP: f32 = 0.6;
/// It keeps this far to the side of friends who were this near, this recently.
const ELBOW_METRES: f32 = 4.0;
const NEIGHBOUR_METRES: f32 = 12.0;
const FRIEND_SECONDS: f32 = 2.5;

pub(super) struct Attack {
    target: Target,
    is_near: bool,
    side_step: SideStep,
    footing: Option<Footing>,
}

/// The room that an agent has to fight in. It is judged at each look, since nothing that it knows changes between.
#[derive(Clone, Copy)]
struct Footing {
    looked_at: f32,
    is_blocked: bool,
    /// To the right.
    elbow_push: f32,
}

impl Attack {
    pub(super) fn near(target: Target) -> Self {
        Self { target, is_near: true, side_step: SideStep::default(), footing: None }
    }

    pub(super) fn far(target: Target) -> Self {
        Self { is_near: false, ..Self::near(target) }
    }

    fn distance_to_keep(&self, quarry: Quarry, means: &Means) -> f32 {
        match (means.knowledge.ammo, self.is_near) {
            (0, _) => 0.0,
            (_, true) => NEAR_METRES,
            _ if means.tactics.has(Tactic::Dodge) => DODGER_METRES + quarry.metres_behind.min(MAX_RESERVE_METRES),
            _ => FAR_METRES,
        }
    }

    pub(super) fn fight(&mut self, quarry: Quarry, means: &mut Means) -> Intent {
        let (towards, distance) = (quarry.place - means.knowledge.place()).normalize_and_length();
        let keep = self.distance_to_keep(quarry, means);
        let excess = if quarry.is_on_sight { distance - keep } else { distance };
        let looked_at = means.knowledge.looked_at;
        self.footing.take_if(|footing| footing.looked_at != looked_at);
        let Footing { is_blocked, elbow_push, .. } = *self.footing.get_or_insert_with(|| Footing {
            looked_at,
            is_blocked: excess > 1.0 && !means.has_room(towards, excess.min(3.0)),
            elbow_push: elbow_push(towards, means),
        });
        let is_above =
            quarry.is_on_sight && keep > 0.0 && quarry.chest + HIGH_GROUND_METRES < means.knowledge.position.y;
        let (is_blocked, excess) = if is_blocked && is_above { (false, 0.0) } else { (is_blocked, excess) };
        let advance = match is_blocked.then(|| means.walk(quarry.place, 1.0, "")).flatten() {
            Some(walk) => walk.movement,
            None => {
                means.navigator.stop();
                towards * (excess / 3.0).clamp(-0.6, 1.0)
            }
        };
        let intent = if keep == 0.0 || is_blocked {
            Intent::moving(advance.normalize_or_zero(), "closing in")
        } else {
            let aside = self.side_step.next(towards, means);
            let movement = (aside + advance + right_of(towards) * elbow_push).clamp_length_max(1.0);
            Intent::moving(movement, "side-stepping and shooting")
        };
        engage(intent, quarry, means.tactics, means.knowledge)
    }
}

impl Behaviour for Attack {
    fn act(&mut self, means: &mut Means) -> Intent {
        match means.gunner.choose(self.target, means.tactics, means.knowledge) {
            Some(quarry) => self.fight(quarry, means),
            None => hunt(self.target, means),
        }
    }
}

/// A push across the line of fire, away from friends who stand near that line. Side by side, all can shoot, and a
/// shot that one dodges does not hit the next.
fn elbow_push(towards: Vec2, means: &Means) -> f32 {
    let (knowledge, right) = (&*means.knowledge, right_of(towards));
    let friends = knowledge
        .memory
        .friends
        .since(knowledge.now - FRIEND_SECONDS)
        .filter(|_| means.tactics.has(Tactic::SpareFriends));
    let push = |offset: Vec2| {
        let (across, room) = (offset.dot(right), ELBOW_METRES);
        let push = (1.0 - across.abs() / room).max(0.0).copysign(-across);
        if offset.length_squared() < NEIGHBOUR_METRES * NEIGHBOUR_METRES { push } else { 0.0 }
    };
    friends.map(|friend| push(knowledge.likely_place(friend) - knowledge.place())).sum::<f32>().clamp(-1.0, 1.0)
}

/// Moving across an enemy's line of fire, and turning back at times that it cannot foresee.
#[derive(Default)]
struct SideStep {
    /// 1 is to the right, and -1 to the left.
    side: f32,
    until: f32,
}

impl SideStep {
    fn next(&mut self, towards: Vec2, means: &mut Means) -> Vec2 {
        let (right, now, dodges) = (right_of(towards), means.knowledge.now, means.tactics.has(Tactic::Dodge));
        if self.side == 0.0 {
            self.side = means.random.sign();
        }
        let way = right * self.side;
        let mut contacts = means.knowledge.touches.iter().filter(|touch| touch.touched != Touched::Hit);
        let is_blocked = contacts.any(|touch| direction(touch.heading).dot(way) > 0.5)
            || (means.knowledge.has_just_looked() && !means.has_room(way, 1.0) && means.has_room(-way, 1.0));
        if now >= self.until || is_blocked || (dodges && runs_into_a_shot(way, means)) {
            self.side = -self.side;
            self.until = now + if dodges { means.random.between(0.25, 0.9) } else { means.random.between(0.6, 1.6) };
        }
        right * self.side * if dodges { 1.0 } else { PLAIN_SIDE_STEP }
    }
}

/// Whether a shot that the agent has just seen will hit it if it keeps going this way, with time left to turn back.
fn runs_into_a_shot(way: Vec2, means: &Means) -> bool {
    let knowledge = &*means.knowledge;
    knowledge.velocity.dot(way) > 0.0
        && knowledge.fresh_sightings().iter().any(|sighting| {
            let Thing::Shot { velocity } = sighting.thing else { return false };
            let (offset, closing) = (flat(sighting.position) - knowledge.place(), velocity - knowledge.velocity);
            let arrival = -offset.dot(closing) / closing.length_squared();
            arrival > 0.1 && (offset + closing * arrival).length() < RADIUS + 0.1
        })
}
