//! What the probes have met in the last few seconds, so that a tank still minds a thing that is now beside it.

use muss_protocol::{
    Vec2,
    tank::{Echo, EchoKind, PROBE_REACH, Probe, RADIUS},
};

use super::Situation;

const MAX_POINTS: usize = 32;
const MAX_BODIES: usize = 8;
/// Long enough to round the end of a wall, which the probes lose sight of.
const POINT_SECONDS: f32 = 6.0;
const BODY_SECONDS: f32 = 1.5;
/// An echo this near to a remembered point only refreshes it.
const POINT_SPACING: f32 = 1.0;

/// On the face of an obstacle.
#[derive(Clone, Copy)]
pub(super) struct Point {
    pub place: Vec2,
    pub normal: Vec2,
}

/// Another body, taken for a tank.
#[derive(Clone, Copy)]
pub(super) struct Neighbour {
    pub centre: Vec2,
    pub velocity: Vec2,
}

/// Oldest first, each with when it was met.
#[derive(Default)]
pub(super) struct Glimpses {
    points: Vec<(Point, f32)>,
    bodies: Vec<(Neighbour, f32)>,
    updated_at: f32,
}

impl Glimpses {
    pub(super) fn update(&mut self, situation: &Situation) {
        let (now, elapsed) = (situation.now, situation.now - self.updated_at);
        self.updated_at = now;
        self.bodies.iter_mut().for_each(|(body, _)| body.centre += body.velocity * elapsed);
        self.bodies.retain(|&(_, met)| now - met < BODY_SECONDS);
        // A point that the box passes through belonged to something that has been destroyed.
        let clear = situation.echo(Probe::Box, EchoKind::Obstacle).map_or(PROBE_REACH, |echo| echo.distance);
        let is_gone = |point: Vec2| is_in_the_way(point - situation.place, situation.travel, RADIUS - 0.5, clear);
        self.points.retain(|&(point, met)| now - met < POINT_SECONDS && !is_gone(point.place));
        for echo in &situation.instruments.echoes {
            match echo.kind {
                EchoKind::Obstacle => self.note_point(echo, now),
                EchoKind::Friend | EchoKind::Enemy => self.note_body(echo, now),
                EchoKind::Tree => {}
            }
        }
    }

    fn note_point(&mut self, &Echo { place, normal, .. }: &Echo, now: f32) {
        let known = self.points.iter().position(|(point, _)| point.place.distance(place) < POINT_SPACING);
        let point = known.map_or(Point { place, normal }, |index| self.points.remove(index).0);
        self.points.drain(..self.points.len().saturating_sub(MAX_POINTS - 1));
        self.points.push((point, now));
    }

    fn note_body(&mut self, echo: &Echo, now: f32) {
        let centre = echo.place - echo.normal * RADIUS;
        self.bodies.retain(|(body, _)| body.centre.distance(centre) > RADIUS);
        self.bodies.drain(..self.bodies.len().saturating_sub(MAX_BODIES - 1));
        self.bodies.push((Neighbour { centre, velocity: echo.velocity }, now));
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
