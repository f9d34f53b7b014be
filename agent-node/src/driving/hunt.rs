//! Going to a place, lying in wait round it, and firing on it.

use muss_protocol::{
    Random, Task, Vec2,
    geometry::{heading, right_of, wrap},
    tank::{EchoKind, Probe, RADIUS},
};

use super::{Course, Situation, Subject, ramp};
use crate::memory::Errand;

/// Reversing is easier than turning for a place that is this near, and at least 110 degrees round.
const BACKING_DISTANCE: f32 = 25.0;
const BACKING_COSINE: f32 = -0.34;
const WAYPOINT_RADIUS: f32 = 10.0;
const PAUSE_SECONDS: f32 = 1.0;
const CIRCLE_RADIUS: f32 = 11.0;
const CIRCLE_SPEED: f32 = 4.0;
/// An ambush that has been left for this long starts again with a pause.
const LAPSE_SECONDS: f32 = 4.0;
/// A circling tank turns back from an ally this near, but no more often than this.
const CROWDED_METRES: f32 = 4.0;
const TURN_BACK_SECONDS: f32 = 5.0;

#[derive(Default)]
pub(super) struct Route {
    leg: usize,
}

impl Route {
    /// An order comes first, then the task, and then the enemy.
    pub(super) fn destination(&mut self, situation: &Situation) -> Option<Subject> {
        let knowledge = situation.knowledge;
        let place = match (knowledge.memory.orders.newest().map(|order| order.value.errand), &knowledge.task) {
            (Some(Errand::GoTo(place)), _) | (None, &Some(Task::GoTo(place, _))) => place,
            (Some(Errand::Hold), _) | (None, Some(Task::Hold)) => return None,
            (None, Some(Task::Patrol(places))) => {
                if situation.place.distance(places[self.leg]) < WAYPOINT_RADIUS {
                    self.leg = (self.leg + 1) % places.len();
                }
                places[self.leg]
            }
            (Some(Errand::Attack(_)), _) | (None, None) => situation.instruments.target?.place,
        };
        Some(situation.subject(place, Vec2::ZERO))
    }
}

pub(super) fn go(subject: Subject, situation: &Situation, course: &mut Course) {
    let (way, share) = (situation.towards(subject.place), ramp(subject.distance, 3.0, 2.0));
    if share > 0.0 {
        course.head(way);
        course.goal = Some(subject.place);
        course.speed *= share;
        course.is_backing = subject.distance < BACKING_DISTANCE && way.dot(situation.forward) < BACKING_COSINE;
    }
}

/// Runs into it, unless the tank is already on its way somewhere.
pub(super) fn touch(subject: Subject, situation: &Situation, course: &mut Course) {
    if course.way.is_none() {
        course.head(situation.towards(subject.place));
    }
}

/// A pause, and then round the subject, which makes room for those behind.
#[derive(Default)]
pub(super) struct Ambush {
    last_tried: Option<f32>,
    arrived_at: f32,
    turned_at: f32,
    side: f32,
}

impl Ambush {
    pub(super) fn steer(&mut self, subject: Subject, random: &mut Random, situation: &Situation, course: &mut Course) {
        let now = situation.now;
        if self.last_tried.replace(now).is_none_or(|last| now - last > LAPSE_SECONDS) {
            (self.arrived_at, self.turned_at, self.side) = (now, now, random.sign());
        }
        let is_crowded =
            situation.echo(Probe::Box, EchoKind::Friend).is_some_and(|ally| ally.distance < CROWDED_METRES);
        if is_crowded && now - self.turned_at > TURN_BACK_SECONDS {
            (self.turned_at, self.side) = (now, -self.side);
        }
        let inwards = situation.towards(subject.place);
        course.head(right_of(inwards) * self.side + inwards * ((subject.distance - CIRCLE_RADIUS) / 4.0).min(1.0));
        course.goal = Some(subject.place);
        course.speed = if now - self.arrived_at < PAUSE_SECONDS { 0.0 } else { CIRCLE_SPEED };
    }
}

pub(super) fn aim(place: Vec2, situation: &Situation, course: &mut Course) {
    course.turret = Some(heading(situation.towards(place)));
}

/// Aims where the subject will be when a shell gets there.
pub(super) fn lead(subject: Subject, situation: &Situation, course: &mut Course) {
    let flight = situation.knowledge.member().body.gun().map_or(0.0, |gun| subject.distance / gun.speed);
    aim(subject.place + subject.velocity * flight, situation, course);
}

/// Fires once the gun is within a hull's half-width of where it is aimed.
pub(super) fn attack(subject: Subject, situation: &Situation, course: &mut Course) {
    let wanted = course.turret.unwrap_or_else(|| heading(situation.towards(subject.place)));
    course.fires |= wrap(wanted - situation.instruments.turret).abs().to_radians() * subject.distance < RADIUS;
}
