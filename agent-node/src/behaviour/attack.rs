//! Attacking in the open: closing to a distance, and side-stepping while shooting.

use muss_protocol::{AgentId, Vec2};

use super::{
    Behaviour, Context, Intent,
    gunnery::{Target, engage, is_wasteful, range_factor},
    seek::{attack_status, hunt},
    side_step::SideStep,
    teamwork::{Stance, flanking_place, heading_to_watch, is_in_a_crowd, stance},
};
use crate::decision::{Status, Tactic};

/// The distances that each attack tries to keep with the standard rifle.
const NEAR_METRES: f32 = 2.5;
const FAR_METRES: f32 = 8.0;
const DODGER_METRES: f32 = 11.5;
/// A gun of longer range is used from further away, but from no more than this share of the agent's range of sight.
const MAX_SHARE_OF_SIGHT: f32 = 0.6;
/// If another enemy is nearer than the target, the agent keeps up to this much further back, to avoid that one's fire.
const MAX_EXTRA_METRES: f32 = 6.0;
/// A dodger advances at no more than this share of its speed, and keeps the rest for stepping aside.
const DODGER_ADVANCE: f32 = 0.7;
/// An agent whose feet are this far above its enemy's chest does not leave its storey to get nearer.
const HIGH_GROUND_METRES: f32 = 1.0;
/// A flanker keeps to one detour for this long, and goes this near to its end.
const DETOUR_SECONDS: f32 = 2.0;
const DETOUR_END_METRES: f32 = 3.0;

pub(super) struct Attack {
    /// The enemy that the goal names, if any.
    named: Option<AgentId>,
    is_near: bool,
    side_step: SideStep,
    room: Option<Room>,
    /// Where it is going to join a friend's fight from the side, and until when.
    detour: Option<(Vec2, f32)>,
}

/// The space around a fighting agent. It is computed once for each look, because only a look changes it.
#[derive(Clone, Copy)]
struct Room {
    looked_at: f32,
    is_blocked: bool,
    stance: Stance,
    /// Where it looks while it holds its fire, once that has been needed.
    watch: Option<f32>,
}

impl Attack {
    pub(super) fn near(named: Option<AgentId>) -> Self {
        Self { named, is_near: true, side_step: SideStep::default(), room: None, detour: None }
    }

    pub(super) fn far(named: Option<AgentId>) -> Self {
        Self { is_near: false, ..Self::near(named) }
    }

    fn distance_to_keep(&self, target: Target, stance: Stance, context: &Context) -> f32 {
        let knowledge = &*context.knowledge;
        if knowledge.ammo == 0 {
            return 0.0;
        }
        let with_rifle = if self.is_near {
            NEAR_METRES
        } else if context.tactics.has(Tactic::Dodge) {
            DODGER_METRES + stance.extra_metres + target.metres_behind.min(MAX_EXTRA_METRES)
        } else {
            FAR_METRES + stance.extra_metres
        };
        let scaled = with_rifle * range_factor(knowledge);
        scaled.min(MAX_SHARE_OF_SIGHT * knowledge.member().sight_range).max(with_rifle)
    }

    fn room(&mut self, target: Target, context: &Context) -> Room {
        let knowledge = &*context.knowledge;
        if let Some(room) = self.room.filter(|room| room.looked_at == knowledge.looked_at) {
            return room;
        }
        let stance = stance(target.place, context.tactics, knowledge);
        let (towards, distance) = (target.place - knowledge.place()).normalize_and_length();
        let excess = excess(target, distance, self.distance_to_keep(target, stance, context));
        let is_blocked = excess > 1.0 && !context.has_room(towards, excess.min(3.0));
        *self.room.insert(Room { looked_at: knowledge.looked_at, is_blocked, stance, watch: None })
    }

    fn fight(&mut self, target: Target, context: &mut Context) -> Intent {
        let (towards, distance) = (target.place - context.knowledge.place()).normalize_and_length();
        let Room { mut is_blocked, stance, .. } = self.room(target, context);
        let keep = self.distance_to_keep(target, stance, context);
        let mut excess = excess(target, distance, keep);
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
            let is_wary = context.tactics.has(Tactic::Dodge) && !self.is_near;
            towards * (excess / 3.0).clamp(-0.6, if is_wary { DODGER_ADVANCE } else { 1.0 })
        };
        let intent = if keep == 0.0 || is_blocked {
            Intent::moving(advance.normalize_or_zero(), "closing in")
        } else {
            let aside = self.side_step.next(towards, context);
            Intent::moving((aside + advance + stance.pull).clamp_length_max(1.0), "side-stepping and shooting")
        };
        match self.watch(target, context) {
            Some(heading) => Intent { look: Some(heading), ..intent },
            None => engage(intent, target, context.tactics, context.knowledge),
        }
    }

    /// Where an agent that keeps watch looks while it holds its fire. `None` if it is to face its target.
    fn watch(&mut self, target: Target, context: &Context) -> Option<f32> {
        let Context { tactics, ref knowledge, .. } = *context;
        let is_free =
            target.shot.is_some() && tactics.has(Tactic::KeepWatch) && is_wasteful(target, tactics, knowledge);
        let room = self.room.as_mut().filter(|_| is_free)?;
        Some(*room.watch.get_or_insert_with(|| heading_to_watch(target.place, knowledge)))
    }

    /// The walk to the side of a friend's fight, for a flanker with no enemy on sight.
    fn go_round(&mut self, context: &mut Context) -> Option<Intent> {
        let knowledge = &*context.knowledge;
        if !context.tactics.has(Tactic::Flank) || is_in_a_crowd(knowledge) {
            return None;
        }
        if self.detour.is_none_or(|(_, until)| knowledge.now > until) && knowledge.has_just_looked() {
            self.detour = flanking_place(knowledge).map(|place| (place, knowledge.now + DETOUR_SECONDS));
        }
        context.walk(self.detour?.0, DETOUR_END_METRES, "going round")
    }
}

/// How much further away the target is than it should be.
fn excess(target: Target, distance: f32, keep: f32) -> f32 {
    if target.is_on_sight { distance - keep } else { distance }
}

impl Behaviour for Attack {
    fn act(&mut self, context: &mut Context) -> Intent {
        match context.choose_target(self.named) {
            Some(target) => self.fight(target, context),
            None => self.go_round(context).unwrap_or_else(|| hunt(self.named, context)),
        }
    }

    fn status(&mut self, context: &mut Context) -> Status {
        attack_status(context.knowledge)
    }
}
