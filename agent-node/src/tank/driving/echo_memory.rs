//! What the probes have met in the last few seconds, so that a tank still avoids a thing that is now beside it.

use muss_protocol::{
    Vec2,
    instruments::{Echo, EchoKind, PROBE_REACH, Probe},
};

use super::Situation;

const MAX_POINTS: usize = 32;
const MAX_BODIES: usize = 8;
/// Long enough to drive round the end of a wall, which the probes no longer meet.
const POINT_SECONDS: f32 = 6.0;
const BODY_SECONDS: f32 = 1.5;
/// An echo this near to a remembered point only refreshes it.
const POINT_SPACING: f32 = 1.0;

/// A point on the face of an obstacle.
#[derive(Clone, Copy)]
pub(super) struct Point {
    pub place: Vec2,
    pub normal: Vec2,
}

/// Another body, which is assumed to be of the tank's own size.
#[derive(Clone, Copy)]
pub(super) struct Neighbour {
    pub centre: Vec2,
    pub velocity: Vec2,
}

/// Each list has the oldest first, with the time at which a probe met it.
#[derive(Default)]
pub(super) struct EchoMemory {
    points: Vec<(Point, f32)>,
    bodies: Vec<(Neighbour, f32)>,
    updated_at: f32,
}

impl EchoMemory {
    pub(super) fn update(&mut self, situation: &Situation) {
        let now = situation.now;
        let elapsed = now - self.updated_at;
        self.updated_at = now;
        for (body, _) in &mut self.bodies {
            body.centre += body.velocity * elapsed;
        }
        self.bodies.retain(|&(_, met)| now - met < BODY_SECONDS);
        // A point that the box passes through belonged to something that has been destroyed.
        let clear = situation.echo(Probe::Box, EchoKind::Obstacle).map_or(PROBE_REACH, |echo| echo.distance);
        let is_gone =
            |point: Vec2| is_in_the_way(point - situation.place, situation.travel, situation.radius - 0.5, clear);
        self.points.retain(|&(point, met)| now - met < POINT_SECONDS && !is_gone(point.place));
        for echo in &situation.instruments.echoes {
            match echo.kind {
                EchoKind::Obstacle => self.add_point(echo, now),
                EchoKind::Friend | EchoKind::Enemy => self.add_body(echo, situation),
                EchoKind::Tree => {}
            }
        }
    }

    fn add_point(&mut self, &Echo { place, normal, .. }: &Echo, now: f32) {
        let known = self.points.iter().position(|(point, _)| point.place.distance(place) < POINT_SPACING);
        let point = match known {
            Some(index) => self.points.remove(index).0,
            None => Point { place, normal },
        };
        self.points.drain(..self.points.len().saturating_sub(MAX_POINTS - 1));
        self.points.push((point, now));
    }

    fn add_body(&mut self, echo: &Echo, situation: &Situation) {
        let centre = echo.place - echo.normal * situation.radius;
        self.bodies.retain(|(body, _)| body.centre.distance(centre) > situation.radius);
        self.bodies.drain(..self.bodies.len().saturating_sub(MAX_BODIES - 1));
        self.bodies.push((Neighbour { centre, velocity: echo.velocity }, situation.now));
    }

    pub(super) fn points(&self) -> impl Iterator<Item = Point> {
        self.points.iter().map(|&(point, _)| point)
    }

    pub(super) fn bodies(&self) -> impl Iterator<Item = Neighbour> {
        self.bodies.iter().map(|&(body, _)| body)
    }
}

/// Whether an offset lies in the lane that runs for `length` along the unit vector `way`.
pub(super) fn is_in_the_way(offset: Vec2, way: Vec2, half_width: f32, length: f32) -> bool {
    (0.0..length).contains(&offset.dot(way)) && offset.perp_dot(way).abs() < half_width
}
