//! Steering round other bodies, by only what the agent itself has seen and felt.
//!
//! An agent tries a few headings, and takes the one that gets furthest before a collision. Two who meet each expect the
//! other to make half of the turn, and both prefer their right, so they agree without a message. In a crowd an agent
//! turns only to the right. That forms a queue in one half of a door, and leaves the other half to those who come the
//! other way.

use muss_protocol::{
    Touched, Vec2,
    geometry::direction,
    soldier::{self, RADIUS},
};

use super::own_map::OwnMap;
use crate::knowledge::Knowledge;

/// Only the nearest few bodies within this distance count, which bounds the work in a dense crowd.
const MAX_NEIGHBOURS: usize = 6;
const NEAR_METRES: f32 = 5.0;
/// A body that has left the field of view still counts for this long.
const RECALL_SECONDS: f32 = 0.35;
/// If its sight has not run for this long, an agent chooses again by touch alone.
const STALE_SECONDS: f32 = 0.15;
/// How many metres ahead a heading is tried.
const HORIZON: f32 = 3.0;
/// The distance between the centres of two who pass each other.
const PASSING_DISTANCE: f32 = 2.0 * RADIUS + 0.06;
/// An agent slows so as to keep this much time between itself and a collision.
const HEADWAY_SECONDS: f32 = 0.25;
/// When someone is coming, a turn of 90 degrees to the right scores as this many metres of progress.
const KEEP_RIGHT: f32 = 0.3;
/// An agent is in a crowd when it has this many neighbours and moves at less than this share of its speed.
const CROWD_NEIGHBOURS: usize = 3;
const CROWD_SPEED_SHARE: f32 = 0.6;
/// In a crowd an agent moves only into a gap of this many metres.
const GAP: f32 = 0.6;
/// Turns to the right, as the cosine and sine of every 25 degrees up to 150.
const TURNS: [Vec2; 6] = [
    Vec2::new(0.906, 0.423),
    Vec2::new(0.643, 0.766),
    Vec2::new(0.259, 0.966),
    Vec2::new(-0.174, 0.985),
    Vec2::new(-0.574, 0.819),
    Vec2::new(-0.866, 0.5),
];
/// Outside a crowd only the first few turns are tried, but to the left as well.
const PASSING_TURNS: usize = 3;
const STRAIGHT_ON: Vec2 = Vec2::X;

#[derive(Clone, Copy, Default)]
struct Neighbour {
    offset: Vec2,
    velocity: Vec2,
}

pub(super) struct Avoidance {
    /// The move stick that was last chosen. Its x points along the route, and its y to the right of that.
    stick: Vec2,
    chosen_at: f32,
    /// The time at which a body last made the agent turn or slow down.
    pub last_hindered: f32,
}

impl Default for Avoidance {
    fn default() -> Self {
        Self { stick: STRAIGHT_ON, chosen_at: f32::NEG_INFINITY, last_hindered: f32::NEG_INFINITY }
    }
}

impl Avoidance {
    /// The move stick for an agent that wants to go so many `metres` in the direction `ahead`. It keeps its last choice
    /// until it has sensed something new.
    pub(super) fn steer(&mut self, ahead: Vec2, metres: f32, map: &OwnMap, knowledge: &Knowledge) -> Vec2 {
        let has_bumped = self.stick == STRAIGHT_ON && touched_headings(knowledge).next().is_some();
        if has_bumped || knowledge.has_just_looked() || knowledge.now - self.chosen_at > STALE_SECONDS {
            let nearest = NearestBodies::of(knowledge);
            let neighbours = &nearest.sorted[..nearest.count];
            self.stick = Steering { ahead, horizon: metres.min(HORIZON), neighbours, map, knowledge }.choose_stick();
            self.chosen_at = knowledge.now;
            if self.stick != STRAIGHT_ON {
                self.last_hindered = knowledge.now;
            }
        }
        ahead.rotate(self.stick)
    }
}

/// The headings of the bodies that the agent touches.
fn touched_headings(knowledge: &Knowledge) -> impl Iterator<Item = f32> {
    knowledge.touches.iter().filter(|touch| matches!(touch.touched, Touched::Agent(_))).map(|touch| touch.heading)
}

#[derive(Default)]
struct NearestBodies {
    /// The first `count` are in use, nearest first.
    sorted: [Neighbour; MAX_NEIGHBOURS],
    count: usize,
}

impl NearestBodies {
    fn of(knowledge: &Knowledge) -> Self {
        let mut nearest = Self::default();
        for heading in touched_headings(knowledge) {
            nearest.insert(Neighbour { offset: direction(heading) * 2.0 * RADIUS, velocity: Vec2::ZERO });
        }
        for contacts in [&knowledge.memory.friends, &knowledge.memory.enemies, &knowledge.memory.neutrals] {
            for contact in contacts.since(knowledge.now - RECALL_SECONDS) {
                let body = &contact.value;
                if body.seen && (body.position.y - knowledge.position.y).abs() < soldier::height(false) {
                    let offset = knowledge.likely_place(contact) - knowledge.place();
                    nearest.insert(Neighbour { offset, velocity: body.velocity });
                }
            }
        }
        nearest
    }

    #[inline]
    fn insert(&mut self, neighbour: Neighbour) {
        let distance = neighbour.offset.length_squared();
        let limit = match self.count {
            MAX_NEIGHBOURS => self.sorted[MAX_NEIGHBOURS - 1].offset.length_squared(),
            _ => NEAR_METRES * NEAR_METRES,
        };
        if distance < limit {
            let index = self.sorted[..self.count].partition_point(|known| known.offset.length_squared() <= distance);
            self.count = (self.count + 1).min(MAX_NEIGHBOURS);
            self.sorted.copy_within(index..self.count - 1, index + 1);
            self.sorted[index] = neighbour;
        }
    }
}

/// One choice of a move stick.
struct Steering<'a> {
    ahead: Vec2,
    horizon: f32,
    neighbours: &'a [Neighbour],
    map: &'a OwnMap,
    knowledge: &'a Knowledge,
}

impl Steering<'_> {
    fn choose_stick(&self) -> Vec2 {
        let free_ahead = self.free_metres(STRAIGHT_ON);
        if free_ahead >= self.horizon || self.speed() == 0.0 {
            return STRAIGHT_ON;
        }
        let is_slowed = self.knowledge.velocity.dot(self.ahead) < CROWD_SPEED_SHARE * self.speed();
        let is_in_crowd = is_slowed && self.neighbours.len() >= CROWD_NEIGHBOURS;
        if !is_in_crowd {
            self.pass(free_ahead)
        } else if free_ahead >= GAP {
            STRAIGHT_ON
        } else {
            self.queue()
        }
    }

    /// The smallest turn to the right that finds a gap. If there is none, the agent waits.
    fn queue(&self) -> Vec2 {
        TURNS.into_iter().find(|&turn| self.free_metres(turn) >= GAP && self.has_room(turn, 0.3)).unwrap_or(Vec2::ZERO)
    }

    /// The turn that would end nearest to the horizon straight ahead, slowed if a collision on it is close.
    fn pass(&self, free_ahead: f32) -> Vec2 {
        let is_coming = |neighbour: &Neighbour| neighbour.velocity.dot(self.ahead) < -0.1 * self.speed();
        let right_bias = if self.neighbours.iter().any(is_coming) { KEEP_RIGHT } else { 0.01 };
        let score = |turn: Vec2, free: f32| {
            right_bias * turn.y - (turn * free.min(self.horizon * turn.x)).distance(STRAIGHT_ON * self.horizon)
        };
        let mut best_turn = STRAIGHT_ON;
        let mut best_free = free_ahead;
        for turn in TURNS[..PASSING_TURNS].iter().flat_map(|&turn| [turn, turn.with_y(-turn.y)]) {
            let best_score = score(best_turn, best_free);
            // A turn that would lose even if it were quite free is not tried.
            if score(turn, self.horizon) > best_score {
                let free = self.free_metres(turn);
                if score(turn, free) > best_score && self.has_room(turn, 2.0 * RADIUS) {
                    best_turn = turn;
                    best_free = free;
                }
            }
        }
        best_turn * (best_free / (self.speed() * HEADWAY_SECONDS)).min(1.0)
    }

    fn speed(&self) -> f32 {
        self.knowledge.rules().run_speed
    }

    /// How far the agent would run after this turn before it met someone.
    fn free_metres(&self, turn: Vec2) -> f32 {
        let velocity = self.ahead.rotate(turn) * self.speed();
        let seconds = self.neighbours.iter().map(|other| other.seconds_to_collision(velocity, self.knowledge.velocity));
        seconds.fold(f32::INFINITY, f32::min) * self.speed()
    }

    /// Whether walls and crates leave so many metres free after this turn.
    fn has_room(&self, turn: Vec2, metres: f32) -> bool {
        self.map.is_straight_walk(self.knowledge.position, self.knowledge.place() + self.ahead.rotate(turn) * metres)
    }
}

impl Neighbour {
    /// The time until the agent meets this neighbour, if it changes from its `present` velocity to `velocity`.
    /// A neighbour who is coming towards it is expected to make the opposite change.
    fn seconds_to_collision(&self, velocity: Vec2, present: Vec2) -> f32 {
        let is_coming = self.velocity.dot(self.offset) < 0.0;
        let closing = velocity - self.velocity + if is_coming { velocity - present } else { Vec2::ZERO };
        // The earlier root of |offset - closing * t| = PASSING_DISTANCE.
        let towards = closing.dot(self.offset);
        let gap = self.offset.length_squared() - PASSING_DISTANCE * PASSING_DISTANCE;
        let discriminant = towards * towards - closing.length_squared() * gap;
        if towards <= 0.0 || discriminant < 0.0 {
            f32::INFINITY
        } else {
            gap.max(0.0) / (towards + discriminant.sqrt())
        }
    }
}
