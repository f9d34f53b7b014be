//! Going to a place, circling it in ambush, and firing on it.

use muss_protocol::{
    Random, Task, Vec2,
    geometry::{heading, right_of, wrap},
    instruments::{EchoKind, Probe},
};

use super::{Course, Situation, Subject};
use crate::{memory::Order, tank::levers::ramp};

/// A tank reverses to a place that is this near, and at least 110 degrees from its heading.
const REVERSING_METRES: f32 = 25.0;
const REVERSING_COSINE: f32 = -0.34;
const WAYPOINT_RADIUS: f32 = 10.0;
const PAUSE_SECONDS: f32 = 1.0;
const CIRCLE_RADIUS: f32 = 11.0;
const CIRCLE_SPEED: f32 = 4.0;
/// An ambush that has been interrupted for this long starts again with a pause.
const RESTART_SECONDS: f32 = 4.0;
/// A circling tank turns back when an ally is this near, but at most once in `TURN_BACK_SECONDS`.
const CROWDED_METRES: f32 = 4.0;
const TURN_BACK_SECONDS: f32 = 5.0;

#[derive(Default)]
pub(super) struct Route {
    /// The index of the next place in a patrol.
    leg: usize,
}

impl Route {
    /// An order comes first, then the task, and then the enemy.
    pub(super) fn destination(&mut self, situation: &Situation) -> Option<Subject> {
        let knowledge = situation.knowledge;
        let place = match (knowledge.memory.orders.newest().map(|received| received.value.order), &knowledge.task) {
            (Some(Order::GoTo(place)), _) | (None, &Some(Task::GoTo(place, _))) => place,
            (Some(Order::Hold), _) | (None, Some(Task::Hold)) => return None,
            (None, Some(Task::Patrol(places))) => {
                if situation.place.distance(places[self.leg]) < WAYPOINT_RADIUS {
                    self.leg = (self.leg + 1) % places.len();
                }
                places[self.leg]
            }
            (Some(Order::Attack(_)), _) | (None, None) => situation.instruments.target?.place,
        };
        Some(situation.subject(place, Vec2::ZERO))
    }
}

pub(super) fn go(subject: Subject, situation: &Situation, course: &mut Course) {
    let way = situation.towards(subject.place);
    let share = ramp(subject.distance, 3.0, 2.0);
    if share > 0.0 {
        course.head(way);
        course.goal = Some(subject.place);
        course.speed *= share;
        course.is_reversing = subject.distance < REVERSING_METRES && way.dot(situation.forward) < REVERSING_COSINE;
    }
}

/// Drives into the subject, unless the tank is already on its way somewhere.
pub(super) fn touch(subject: Subject, situation: &Situation, course: &mut Course) {
    if course.way.is_none() {
        course.head(situation.towards(subject.place));
    }
}

/// Pauses, and then circles the subject, which makes room for the tanks behind.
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
        if self.last_tried.replace(now).is_none_or(|last| now - last > RESTART_SECONDS) {
            self.arrived_at = now;
            self.turned_at = now;
            self.side = random.sign();
        }
        let is_crowded =
            situation.echo(Probe::Box, EchoKind::Friend).is_some_and(|ally| ally.distance < CROWDED_METRES);
        if is_crowded && now - self.turned_at > TURN_BACK_SECONDS {
            self.turned_at = now;
            self.side = -self.side;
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
    let flight = subject.distance / situation.knowledge.gun().speed;
    aim(subject.place + subject.velocity * flight, situation, course);
}

/// Fires once the shot would pass within the tank's own radius of the aim point.
pub(super) fn attack(subject: Subject, situation: &Situation, course: &mut Course) {
    let wanted = course.turret.unwrap_or_else(|| heading(situation.towards(subject.place)));
    course.fires |=
        wrap(wanted - situation.instruments.turret).abs().to_radians() * subject.distance < situation.radius;
}
