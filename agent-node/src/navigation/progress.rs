//! Whether a walk is getting anywhere, and what to do when it is not.

use muss_protocol::{
    Random, Vec2, Vec3,
    geometry::{direction, flat, heading, lift},
};

use super::{own_map::OwnMap, route::Waypoint};
use crate::knowledge::Knowledge;

/// An agent is held up when it has not gone this far in this time.
const PROGRESS_METRES: f32 = 1.0;
const PROGRESS_SECONDS: f32 = 1.0;
/// Each time in a row that a crowd holds it up, it gives way for longer, up to this many times as long.
const MAX_PATIENCE: u32 = 3;
/// How far out from its destination an agent stops, for each time that other bodies have held it up there.
const CROWD_METRES: f32 = 0.6;
const MAX_CROWD_METRES: f32 = 9.0;
/// It stops further out than this only where the way is this wide to either side, so that it never plugs a door.
const CLOSE_METRES: f32 = 2.5;
const ELBOW_METRES: f32 = 1.5;

pub(super) struct Progress {
    pub destination: Vec2,
    /// Where and when it was last checked.
    mark: (Vec3, f32),
    /// A direction to shake loose in, and until when.
    detour: (Vec2, f32),
    /// The checks in a row at which bodies had held it up, and all such checks near the destination.
    times_stuck: u32,
    times_crowded: u32,
    /// Where it stopped, once it has.
    rest: Option<Vec2>,
}

impl Progress {
    pub(super) fn new(destination: Vec2, knowledge: &Knowledge) -> Self {
        let mark = (knowledge.position, knowledge.now);
        Self { destination, mark, detour: (Vec2::ZERO, 0.0), times_stuck: 0, times_crowded: 0, rest: None }
    }

    /// Whether the walk goes near enough to a destination that has moved.
    pub(super) fn serves(&self, destination: Vec2, place: Vec2) -> bool {
        let moved = self.destination.distance(destination);
        moved <= (0.2 * place.distance(destination)).max(0.5)
            && self.rest.is_none_or(|rest| rest.distance(place) < 1.0 && moved <= 1.0)
    }

    /// Standing still up to now does not count against it.
    pub(super) fn excuse(&mut self, knowledge: &Knowledge) {
        self.mark = (knowledge.position, knowledge.now);
    }

    pub(super) fn detour(&self, now: f32) -> Option<Vec2> {
        (now < self.detour.1).then_some(self.detour.0)
    }

    pub(super) fn is_near_enough(&self, feet: Vec3, end: Vec2, within: f32, map: &OwnMap) -> bool {
        let (way, metres) = (end - flat(feet)).normalize_and_length();
        let has_room = |side: f32| {
            let beside = way.perp() * side;
            map.ground().is_straight_walk(feet + lift(beside - way, 0.0), end + beside - way * CLOSE_METRES)
        };
        metres <= within + (self.times_crowded as f32 * CROWD_METRES).min(MAX_CROWD_METRES)
            && (metres <= within.max(CLOSE_METRES) || (has_room(ELBOW_METRES) && has_room(-ELBOW_METRES)))
    }

    /// Stops here. It gives the way to the destination if that is because of a crowd.
    pub(super) fn rest(&mut self, within: f32, place: Vec2) -> Option<Vec2> {
        self.rest.get_or_insert(place);
        let (way, metres) = (self.destination - place).normalize_and_length();
        (self.times_crowded > 0 && metres > within).then_some(way)
    }

    /// Whether it has just been found to be held up. Then it steps aside: to the right, if bodies are the cause.
    pub(super) fn stalls(
        &mut self,
        route: &[Waypoint],
        last_hindered: f32,
        knowledge: &Knowledge,
        random: &mut Random,
    ) -> bool {
        let (feet, now, rules) = (knowledge.position, knowledge.now, &knowledge.setting.rules);
        let Some(next) = route.last().filter(|_| now - self.mark.1 >= PROGRESS_SECONDS) else { return false };
        let (before, _) = std::mem::replace(&mut self.mark, (feet, now));
        let nearer = flat(next.point - before).length() - flat(next.point - feet).length();
        let gain = if route.len() == 1 { nearer } else { before.distance(feet) };
        let speed = if knowledge.crouching { rules.crouch_speed } else { rules.run_speed };
        if gain >= PROGRESS_METRES.min(0.4 * speed * PROGRESS_SECONDS) {
            self.times_stuck = 0;
            return false;
        }
        let is_jostled = now - last_hindered < PROGRESS_SECONDS;
        let is_near = knowledge.distance(self.destination) < MAX_CROWD_METRES;
        self.times_crowded += u32::from(is_jostled && is_near);
        self.times_stuck += u32::from(is_jostled && !is_near);
        let side = if is_jostled { -1.0 } else { random.sign() };
        let aside = direction(heading(flat(next.point - feet)) + side * random.between(60.0, 150.0));
        self.detour = (aside, now + random.between(0.2, 0.5) * self.times_stuck.clamp(1, MAX_PATIENCE) as f32);
        true
    }
}

/// Whether the agent has just looked this way, and seen nobody close by.
pub(super) fn has_cleared(way: Vec2, knowledge: &Knowledge) -> bool {
    let (memory, now) = (&knowledge.memory, knowledge.now);
    let seen = memory.friends.since(now).chain(memory.enemies.since(now)).filter(|contact| contact.value.seen);
    let mut offsets = seen.map(|contact| contact.value.place() - knowledge.place());
    knowledge.has_just_looked()
        && direction(knowledge.facing).dot(way) > 0.95
        && !offsets.any(|offset| offset.length() < CLOSE_METRES && offset.dot(way) > 0.0)
}
