//! Whether a walk is getting anywhere, and what to do when it is not.

use muss_paths::Waypoint;
use muss_protocol::{
    Random, Vec2, Vec3,
    geometry::{direction, flat, heading, lift},
};

use super::own_map::OwnMap;
use crate::knowledge::Knowledge;

/// An agent is stuck when it has not gone this far in this time.
const PROGRESS_METRES: f32 = 1.0;
const PROGRESS_SECONDS: f32 = 1.0;
/// Each time in a row that a crowd holds an agent up, it steps aside for longer, up to this many times as long.
const MAX_BACKOFF: u32 = 3;
/// How much further from its destination an agent may stop, for each time that a crowd has held it up there.
const CROWD_METRES: f32 = 0.6;
const MAX_CROWD_METRES: f32 = 9.0;
/// An agent stops further out than `CLOSE_METRES` only where it has `ROOM_METRES` to its left and to its right, so that
/// it never blocks a door.
pub(super) const CLOSE_METRES: f32 = 2.5;
const ROOM_METRES: f32 = 1.5;

pub(super) struct Progress {
    pub destination: Vec2,
    /// Where and when progress was last checked.
    checked_position: Vec3,
    checked_at: f32,
    /// The direction in which a stuck agent steps aside, and until when.
    sidestep: Vec2,
    sidestep_until: f32,
    /// The checks in a row at which other bodies had held it up, far from the destination.
    times_stuck: u32,
    /// All the checks at which other bodies had held it up near the destination.
    times_crowded: u32,
    stopped_at: Option<Vec2>,
}

impl Progress {
    pub(super) fn new(destination: Vec2, knowledge: &Knowledge) -> Self {
        Self {
            destination,
            checked_position: knowledge.position,
            checked_at: knowledge.now,
            sidestep: Vec2::ZERO,
            sidestep_until: 0.0,
            times_stuck: 0,
            times_crowded: 0,
            stopped_at: None,
        }
    }

    /// Whether this walk is still good enough for a destination that has moved. `place` is where the agent is.
    pub(super) fn still_leads_to(&self, destination: Vec2, place: Vec2) -> bool {
        let moved = self.destination.distance(destination);
        moved <= (0.2 * place.distance(destination)).max(0.5)
            && self.stopped_at.is_none_or(|stopped_at| stopped_at.distance(place) < 1.0 && moved <= 1.0)
    }

    /// Measures progress from here and now, so that time spent waiting for a search does not count as being stuck.
    pub(super) fn restart_check(&mut self, knowledge: &Knowledge) {
        self.checked_position = knowledge.position;
        self.checked_at = knowledge.now;
    }

    /// Whether other bodies have held the agent up near its destination.
    pub(super) fn is_crowded(&self) -> bool {
        self.times_crowded > 0
    }

    /// The direction in which the agent is stepping aside, if it is.
    pub(super) fn sidestep(&self, now: f32) -> Option<Vec2> {
        (now < self.sidestep_until).then_some(self.sidestep)
    }

    pub(super) fn is_near_enough(&self, feet: Vec3, end: Vec2, within: f32, map: &OwnMap) -> bool {
        let (ahead, metres) = (end - flat(feet)).normalize_and_length();
        let has_room = |sideways: f32| {
            let beside = ahead.perp() * sideways;
            map.terrain().is_straight_walk(feet + lift(beside - ahead, 0.0), end + beside - ahead * CLOSE_METRES)
        };
        metres <= within + (self.times_crowded as f32 * CROWD_METRES).min(MAX_CROWD_METRES)
            && (metres <= within.max(CLOSE_METRES) || (has_room(ROOM_METRES) && has_room(-ROOM_METRES)))
    }

    /// Notes that the agent has stopped. If a crowd made it stop short, this returns the direction of the destination.
    pub(super) fn stop(&mut self, within: f32, place: Vec2) -> Option<Vec2> {
        self.stopped_at.get_or_insert(place);
        let (ahead, metres) = (self.destination - place).normalize_and_length();
        (self.times_crowded > 0 && metres > within).then_some(ahead)
    }

    /// Checks progress when that is due, and returns `true` if the agent is stuck. It then begins to step aside: to
    /// the right, if other bodies are the cause.
    pub(super) fn check_stuck(
        &mut self,
        route: &[Waypoint],
        last_hindered: f32,
        knowledge: &Knowledge,
        random: &mut Random,
    ) -> bool {
        let now = knowledge.now;
        let Some(next) = route.last() else { return false };
        if now - self.checked_at < PROGRESS_SECONDS {
            return false;
        }
        let feet = knowledge.position;
        let before = self.checked_position;
        self.restart_check(knowledge);
        // On the last leg only getting nearer counts, and not milling about.
        let gain = if route.len() == 1 {
            flat(next.point - before).length() - flat(next.point - feet).length()
        } else {
            before.distance(feet)
        };
        let rules = knowledge.rules();
        let speed = if knowledge.crouching { rules.crouch_speed } else { rules.run_speed };
        if gain >= PROGRESS_METRES.min(0.4 * speed * PROGRESS_SECONDS) {
            self.times_stuck = 0;
            return false;
        }
        let is_hindered_by_bodies = now - last_hindered < PROGRESS_SECONDS;
        if is_hindered_by_bodies {
            if knowledge.distance(self.destination) < MAX_CROWD_METRES {
                self.times_crowded += 1;
            } else {
                self.times_stuck += 1;
            }
        }
        let turn_sign = if is_hindered_by_bodies { -1.0 } else { random.sign() };
        self.sidestep = direction(heading(flat(next.point - feet)) + turn_sign * random.between(60.0, 150.0));
        self.sidestep_until = now + random.between(0.2, 0.5) * self.times_stuck.clamp(1, MAX_BACKOFF) as f32;
        true
    }
}

/// Whether the agent has just looked in the direction `ahead`, and seen nobody close by.
pub(super) fn crowd_has_cleared(ahead: Vec2, knowledge: &Knowledge) -> bool {
    let memory = &knowledge.memory;
    let contacts = memory.contacts().filter(|contact| contact.time >= knowledge.now);
    let mut offsets =
        contacts.filter(|contact| contact.value.seen).map(|contact| contact.value.place() - knowledge.place());
    knowledge.has_just_looked()
        && direction(knowledge.facing).dot(ahead) > 0.95
        && !offsets.any(|offset| offset.length() < CLOSE_METRES && offset.dot(ahead) > 0.0)
}
