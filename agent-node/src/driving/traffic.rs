//! Two ways among allies: the thesis's waiting, and flowing with them.

use muss_protocol::{
    Random, Vec2,
    geometry::{direction, heading, right_of},
    tank::{BOX_HALF_WIDTH, EchoKind, Probe, RADIUS, TOP_SPEED},
};

use super::{
    Course, Situation,
    glimpses::{Glimpses, Neighbour, is_in_the_way},
};

/// In metres a second squared.
const BRAKING: f32 = 10.0;
/// In seconds.
const PATIENCE: (f32, f32) = (5.0, 12.0);
/// How long a tank drives on after a deadlock, so that it does not turn straight back into it.
const ESCAPE_SECONDS: f32 = 1.5;
/// Slower than this is standing.
const STANDING_SPEED: f32 = 0.5;

/// The speed at which a tank may touch another, which lets a crush slide apart.
const CREEP: f32 = 0.8;
/// The speed at which it may close in, for each metre of room.
const CLOSING_RATE: f32 = 1.2;
/// An ally that goes the same way at this speed is followed, and a slower one is passed.
const LEADER_SPEED: f32 = 1.5;
const LOOK_AHEAD: f32 = 11.0;
/// In degrees.
const SWERVES: [f32; 6] = [12.0, 24.0, 38.0, 54.0, 72.0, 90.0];

/// Stops for an ally ahead, steers round it if it cannot stop, and turns away from a long deadlock.
#[derive(Default)]
pub(super) struct Wait {
    state: Waiting,
    last_tried: f32,
}

#[derive(Clone, Copy, Default)]
enum Waiting {
    #[default]
    No,
    Until(f32),
    Turning(f32),
    LeavingUntil(f32),
}

impl Wait {
    pub(super) fn is_escaping(&self) -> bool {
        matches!(self.state, Waiting::Turning(_) | Waiting::LeavingUntil(_))
    }

    pub(super) fn steer(&mut self, random: &mut Random, situation: &Situation, course: &mut Course) {
        let (now, velocity) = (situation.now, situation.knowledge.velocity);
        let ally = situation.echo(Probe::Box, EchoKind::Friend);
        let has_lapsed = now - std::mem::replace(&mut self.last_tried, now) > 1.0;
        self.state = match (self.state, ally) {
            (Waiting::Turning(_), None) => Waiting::LeavingUntil(now + ESCAPE_SECONDS),
            (Waiting::LeavingUntil(end), None) if now < end => self.state,
            (_, None) => Waiting::No,
            (Waiting::Turning(_), _) => self.state,
            (Waiting::Until(end), _) if !has_lapsed && velocity.length() < STANDING_SPEED => {
                if now < end {
                    self.state
                } else {
                    Waiting::Turning(random.sign())
                }
            }
            _ => Waiting::Until(now + random.between(PATIENCE.0, PATIENCE.1)),
        };
        match (self.state, ally) {
            (Waiting::Turning(side), _) => course.head(right_of(situation.forward) * side),
            (Waiting::LeavingUntil(_), _) => course.head(situation.forward),
            (_, Some(ally)) => {
                let closing = (ally.velocity - velocity).dot(ally.normal).max(0.0);
                let aside = right_of(ally.normal) * right_of(ally.normal).dot(situation.travel).signum();
                let cannot_stop = closing * closing / (2.0 * BRAKING) > ally.distance;
                (course.way, course.speed, course.is_backing) = (cannot_stop.then_some(aside), 0.0, false);
            }
            (_, None) => {}
        }
    }
}

/// Falls in behind an ally that goes the same way, swerves round any other, and never closes in fast.
#[derive(Default)]
pub(super) struct Follow {
    is_in_traffic: bool,
    /// The side of the swerve that it is in.
    side: Option<f32>,
}

impl Follow {
    pub(super) fn is_in_traffic(&self) -> bool {
        self.is_in_traffic
    }

    pub(super) fn steer(&mut self, glimpses: &Glimpses, situation: &Situation, course: &mut Course) {
        self.is_in_traffic = glimpses.bodies().next().is_some();
        let Some(way) = course.way else { return };
        course.way = Some(self.swerve(way, glimpses, situation));
        let travel = if course.is_backing { -situation.forward } else { situation.forward };
        let safe_speed = |ally: Neighbour| {
            let (towards, distance) = (ally.centre - situation.place).normalize_and_length();
            let closing = CLOSING_RATE * (distance - 2.0 * BOX_HALF_WIDTH).max(0.0) + ally.velocity.dot(towards);
            if travel.dot(towards) > 0.05 { (closing / travel.dot(towards)).max(CREEP) } else { TOP_SPEED }
        };
        course.speed = glimpses.bodies().map(safe_speed).fold(course.speed, f32::min);
    }

    /// The free way that is nearest to the wanted one. The right wins a tie, so two that meet head-on agree.
    fn swerve(&mut self, way: Vec2, glimpses: &Glimpses, situation: &Situation) -> Vec2 {
        let is_free_of_allies = |lane: Vec2| {
            let mut slow = glimpses.bodies().filter(|ally| ally.velocity.dot(way) < LEADER_SPEED);
            !slow.any(|ally| is_in_the_way(ally.centre - situation.place, lane, 2.0 * BOX_HALF_WIDTH, LOOK_AHEAD))
        };
        if is_free_of_allies(way) {
            self.side = None;
            return way;
        }
        let is_free = |lane: Vec2| {
            is_free_of_allies(lane)
                && !glimpses
                    .points()
                    .any(|point| is_in_the_way(point.place - situation.place, lane, RADIUS, 3.0 * RADIUS))
        };
        let wanted = heading(way);
        let swerves = SWERVES.into_iter().flat_map(|angle| [(-1.0, angle), (1.0, angle)]);
        let kept = swerves.filter(|&(side, _)| self.side.is_none_or(|chosen| chosen == side));
        let found = kept.map(|(side, angle)| (side, direction(wanted + side * angle))).find(|&(_, lane)| is_free(lane));
        self.side = found.map(|(side, _)| side).or(self.side);
        found.map_or(way, |(_, lane)| lane)
    }
}
