//! Keeping clear of other bodies, by only what the agent itself has seen and felt.
//!
//! It tries a few headings, and takes the one that gets furthest before a collision. Two who meet each count on the
//! other for half of the turn, and both prefer their right, so they agree without a word. In a crowd it turns only to
//! the right. That makes a queue on one side of a door, and leaves the other to those who come the other way.

use muss_protocol::{
    Touched, Vec2,
    geometry::direction,
    soldier::{self, RADIUS},
};

use super::own_map::OwnMap;
use crate::knowledge::Knowledge;

/// Only so many of the bodies within this distance count, which bounds the work in a crush.
const MAX_NEIGHBOURS: usize = 6;
const NEAR_METRES: f32 = 5.0;
/// One who has left the field of view still counts for this long.
const RECALL_SECONDS: f32 = 0.35;
/// With no look in this time, it chooses again by touch.
const STALE_SECONDS: f32 = 0.15;
/// How far ahead a heading is tried.
const HORIZON: f32 = 3.0;
/// Between the centres of two who pass.
const BERTH: f32 = 2.0 * RADIUS + 0.06;
/// An agent keeps this much time between it and a collision.
const HEADWAY_SECONDS: f32 = 0.25;
/// The metres that a square turn to the right is worth, when someone is coming.
const KEEP_RIGHT: f32 = 0.3;
/// It is in a crowd when this many hold it to this share of its speed, and then moves up by gaps of this length.
const CROWD: usize = 3;
const CROWD_PACE: f32 = 0.6;
const GAP: f32 = 0.6;
/// The cosine and sine of every 25 degrees up to 150. Outside a crowd it takes only the first few, to either side.
const TURNS: [Vec2; 6] = [
    Vec2::new(0.906, 0.423),
    Vec2::new(0.643, 0.766),
    Vec2::new(0.259, 0.966),
    Vec2::new(-0.174, 0.985),
    Vec2::new(-0.574, 0.819),
    Vec2::new(-0.866, 0.5),
];
const PASSING_TURNS: usize = 3;
const STRAIGHT_ON: Vec2 = Vec2::X;

#[derive(Clone, Copy, Default)]
struct Neighbour {
    offset: Vec2,
    velocity: Vec2,
}

pub(super) struct Avoidance {
    /// The stick that was last chosen, as shares of the way ahead and of its right.
    swerve: Vec2,
    chosen_at: f32,
    /// When a body last made it turn or slow.
    pub last_hindered: f32,
}

impl Default for Avoidance {
    fn default() -> Self {
        Self { swerve: STRAIGHT_ON, chosen_at: f32::NEG_INFINITY, last_hindered: f32::NEG_INFINITY }
    }
}

impl Avoidance {
    /// The stick for one who means to go so many `metres` this way. It chooses again only when it has news.
    pub(super) fn steer(&mut self, ahead: Vec2, metres: f32, map: &OwnMap, knowledge: &Knowledge) -> Vec2 {
        let has_bumped = self.swerve == STRAIGHT_ON && bumps(knowledge).next().is_some();
        if has_bumped || knowledge.has_just_looked() || knowledge.now - self.chosen_at > STALE_SECONDS {
            let mut nearest = [Neighbour::default(); MAX_NEIGHBOURS];
            let count = gather(knowledge, &mut nearest);
            let choice = Choice { ahead, horizon: metres.min(HORIZON), neighbours: &nearest[..count], map, knowledge };
            (self.swerve, self.chosen_at) = (choice.swerve(), knowledge.now);
            self.last_hindered = if self.swerve == STRAIGHT_ON { self.last_hindered } else { knowledge.now };
        }
        ahead.rotate(self.swerve)
    }
}

/// The headings of the bodies that it touches.
fn bumps(knowledge: &Knowledge) -> impl Iterator<Item = f32> {
    knowledge.touches.iter().filter(|touch| matches!(touch.touched, Touched::Agent(_))).map(|touch| touch.heading)
}

/// Fills in the nearest bodies, and gives how many there are.
fn gather(knowledge: &Knowledge, nearest: &mut [Neighbour; MAX_NEIGHBOURS]) -> usize {
    let (memory, since, mut count) = (&knowledge.memory, knowledge.now - RECALL_SECONDS, 0);
    let mut add = |neighbour: Neighbour| {
        let distance = neighbour.offset.length_squared();
        let farthest = if count == MAX_NEIGHBOURS { nearest[count - 1].offset } else { Vec2::X * NEAR_METRES };
        if distance < farthest.length_squared() {
            let place = nearest[..count].partition_point(|known| known.offset.length_squared() <= distance);
            count = (count + 1).min(MAX_NEIGHBOURS);
            nearest.copy_within(place..count - 1, place + 1);
            nearest[place] = neighbour;
        }
    };
    bumps(knowledge).for_each(|to| add(Neighbour { offset: direction(to) * 2.0 * RADIUS, velocity: Vec2::ZERO }));
    memory.friends.since(since).chain(memory.enemies.since(since)).for_each(|contact| {
        if contact.value.seen && (contact.value.position.y - knowledge.position.y).abs() < soldier::height(false) {
            let offset = knowledge.likely_place(contact) - knowledge.place();
            add(Neighbour { offset, velocity: contact.value.velocity });
        }
    });
    count
}

struct Choice<'a> {
    ahead: Vec2,
    horizon: f32,
    neighbours: &'a [Neighbour],
    map: &'a OwnMap,
    knowledge: &'a Knowledge,
}

impl Choice<'_> {
    fn swerve(&self) -> Vec2 {
        let free = self.free_way(STRAIGHT_ON);
        if free >= self.horizon || self.speed() == 0.0 {
            return STRAIGHT_ON;
        }
        let is_held_up = self.knowledge.velocity.dot(self.ahead) < CROWD_PACE * self.speed();
        match is_held_up && self.neighbours.len() >= CROWD {
            true if free >= GAP => STRAIGHT_ON,
            true => self.queue(),
            false => self.pass(free),
        }
    }

    /// The least turn to the right that finds a gap. With none it waits.
    fn queue(&self) -> Vec2 {
        TURNS.into_iter().find(|&turn| self.free_way(turn) >= GAP && self.has_room(turn, 0.3)).unwrap_or(Vec2::ZERO)
    }

    fn pass(&self, free_ahead: f32) -> Vec2 {
        let is_coming = |neighbour: &Neighbour| neighbour.velocity.dot(self.ahead) < -0.1 * self.speed();
        let bias = if self.neighbours.iter().any(is_coming) { KEEP_RIGHT } else { 0.01 };
        let worth = |(turn, free): (Vec2, f32)| {
            bias * turn.y - (turn * free.min(self.horizon * turn.x)).distance(STRAIGHT_ON * self.horizon)
        };
        let mut best = (STRAIGHT_ON, free_ahead);
        for turn in TURNS[..PASSING_TURNS].iter().flat_map(|&turn| [turn, turn.with_y(-turn.y)]) {
            let could_be_better = worth((turn, self.horizon)) > worth(best);
            let tried = could_be_better.then(|| (turn, self.free_way(turn)));
            best =
                tried.filter(|&tried| worth(tried) > worth(best) && self.has_room(turn, 2.0 * RADIUS)).unwrap_or(best);
        }
        best.0 * (best.1 / (self.speed() * HEADWAY_SECONDS)).min(1.0)
    }

    fn speed(&self) -> f32 {
        self.knowledge.setting.rules.run_speed
    }

    /// The metres that it would run after this turn before it met someone.
    fn free_way(&self, turn: Vec2) -> f32 {
        let (velocity, present) = (self.ahead.rotate(turn) * self.speed(), self.knowledge.velocity);
        let seconds = self.neighbours.iter().map(|neighbour| neighbour.seconds_to_meet(velocity, present));
        seconds.fold(f32::INFINITY, f32::min) * self.speed()
    }

    fn has_room(&self, turn: Vec2, metres: f32) -> bool {
        self.map.is_straight_walk(self.knowledge.position, self.knowledge.place() + self.ahead.rotate(turn) * metres)
    }
}

impl Neighbour {
    /// For one who changes from its `present` velocity to this. One who is coming is expected to change as much.
    fn seconds_to_meet(&self, velocity: Vec2, present: Vec2) -> f32 {
        let is_coming = self.velocity.dot(self.offset) < 0.0;
        let closing = velocity - self.velocity + if is_coming { velocity - present } else { Vec2::ZERO };
        let (towards, gap) = (closing.dot(self.offset), self.offset.length_squared() - BERTH * BERTH);
        let root = towards * towards - closing.length_squared() * gap;
        if towards <= 0.0 || root < 0.0 { f32::INFINITY } else { gap.max(0.0) / (towards + root.sqrt()) }
    }
}
