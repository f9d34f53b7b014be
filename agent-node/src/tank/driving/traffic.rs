//! Two ways to drive among allies: waiting for them, and moving with them.

use muss_protocol::{
    Random, Vec2,
    geometry::{direction, heading, right_of},
    instruments::{EchoKind, Probe},
};

use super::{
    Course, Situation,
    echo_memory::{EchoMemory, Neighbour, is_in_the_way},
};

/// How hard a tank can brake, in metres a second squared.
const BRAKING: f32 = 10.0;
/// The shortest and longest time that a tank waits before it turns away.
const WAIT_SECONDS: (f32, f32) = (5.0, 12.0);
/// How long a tank drives on after a deadlock, so that it does not turn straight back into it.
const ESCAPE_SECONDS: f32 = 1.5;
/// A tank that is slower than this counts as standing still.
const STANDING_SPEED: f32 = 0.5;

/// The speed at which a tank may touch another, so that tanks in a jam can slide apart.
const CREEP: f32 = 0.8;
/// The speed at which it may close in, for each metre of room.
const CLOSING_RATE: f32 = 1.2;
/// An ally that goes the same way at this speed is followed, and a slower one is passed.
const LEADER_SPEED: f32 = 1.5;
const LOOK_AHEAD: f32 = 11.0;
/// The turns that it tries, in degrees to either side.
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
        let now = situation.now;
        let velocity = situation.knowledge.velocity;
        let ally = situation.echo(Probe::Box, EchoKind::Friend);
        let was_interrupted = now - self.last_tried > 1.0;
        self.last_tried = now;
        self.state = match (self.state, ally) {
            (Waiting::Turning(_), None) => Waiting::LeavingUntil(now + ESCAPE_SECONDS),
            (Waiting::LeavingUntil(end), None) if now < end => self.state,
            (_, None) => Waiting::No,
            (Waiting::Turning(_), _) => self.state,
            (Waiting::Until(end), _) if !was_interrupted && velocity.length() < STANDING_SPEED => {
                if now < end {
                    self.state
                } else {
                    Waiting::Turning(random.sign())
                }
            }
            _ => Waiting::Until(now + random.between(WAIT_SECONDS.0, WAIT_SECONDS.1)),
        };
        match (self.state, ally) {
            (Waiting::Turning(side), _) => course.head(right_of(situation.forward) * side),
            (Waiting::LeavingUntil(_), _) => course.head(situation.forward),
            (_, Some(ally)) => {
                let closing = (ally.velocity - velocity).dot(ally.normal).max(0.0);
                let aside = right_of(ally.normal) * right_of(ally.normal).dot(situation.travel).signum();
                let cannot_stop = closing * closing / (2.0 * BRAKING) > ally.distance;
                course.way = cannot_stop.then_some(aside);
                course.speed = 0.0;
                course.is_reversing = false;
            }
            (_, None) => {}
        }
    }
}

/// Falls in behind an ally that goes the same way, swerves round any other, and never closes in fast.
#[derive(Default)]
pub(super) struct Follow {
    is_in_traffic: bool,
    /// The side to which it is swerving, if it is.
    side: Option<f32>,
}

impl Follow {
    pub(super) fn is_in_traffic(&self) -> bool {
        self.is_in_traffic
    }

    pub(super) fn steer(&mut self, echoes: &EchoMemory, situation: &Situation, course: &mut Course) {
        self.is_in_traffic = echoes.bodies().next().is_some();
        let Some(way) = course.way else { return };
        course.way = Some(self.swerve(way, echoes, situation));
        let travel = if course.is_reversing { -situation.forward } else { situation.forward };
        let safe_speed = |ally: Neighbour| {
            let (towards, distance) = (ally.centre - situation.place).normalize_and_length();
            let closing =
                CLOSING_RATE * (distance - 2.0 * situation.box_half_width()).max(0.0) + ally.velocity.dot(towards);
            if travel.dot(towards) > 0.05 { (closing / travel.dot(towards)).max(CREEP) } else { course.top_speed }
        };
        course.speed = echoes.bodies().map(safe_speed).fold(course.speed, f32::min);
    }

    /// The free way that is nearest to the wanted one. It prefers the right, so two that meet head-on pass.
    fn swerve(&mut self, way: Vec2, echoes: &EchoMemory, situation: &Situation) -> Vec2 {
        let is_free_of_allies = |lane: Vec2| {
            let mut slow = echoes.bodies().filter(|ally| ally.velocity.dot(way) < LEADER_SPEED);
            !slow.any(|ally| {
                is_in_the_way(ally.centre - situation.place, lane, 2.0 * situation.box_half_width(), LOOK_AHEAD)
            })
        };
        if is_free_of_allies(way) {
            self.side = None;
            return way;
        }
        let is_free = |lane: Vec2| {
            is_free_of_allies(lane)
                && !echoes.points().any(|point| {
                    is_in_the_way(point.place - situation.place, lane, situation.radius, 3.0 * situation.radius)
                })
        };
        let wanted = heading(way);
        let swerves = SWERVES.into_iter().flat_map(|angle| [(-1.0, angle), (1.0, angle)]);
        let kept = swerves.filter(|&(side, _)| self.side.is_none_or(|chosen| chosen == side));
        let found = kept.map(|(side, angle)| (side, direction(wanted + side * angle))).find(|&(_, lane)| is_free(lane));
        self.side = found.map(|(side, _)| side).or(self.side);
        found.map_or(way, |(_, lane)| lane)
    }
}
