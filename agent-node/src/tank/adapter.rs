//! Lets the ordinary behaviours drive a body on tracks: a movement becomes throttle and steering, and a look turns the
//! turret.

use muss_protocol::{
    Command, Touched, Vec2,
    body::BodySpec,
    geometry::{direction, heading, right_of, wrap},
};

use super::levers::{Motion, top_speed};
use crate::{
    behaviour::{BodyAdapter, Intent},
    decision::Goal,
    knowledge::Knowledge,
    navigation::Navigator,
};

/// It passes a waypoint at this speed, and may go faster by `BRAKING_RATE` for each metre that it is away from it.
const WAYPOINT_SPEED: f32 = 1.5;
const BRAKING_RATE: f32 = 1.5;
/// It is stuck when it has pushed against something for this long, at less than this share of the speed it wants.
const STUCK_SECONDS: f32 = 1.0;
const STUCK_SHARE_OF_SPEED: f32 = 0.2;
/// It then drives off to its right for this long. Two that have met head-on both do so, and pass each other.
const ESCAPE_SECONDS: f32 = 2.0;
/// It fires when the turret is within the angle that it surely turns in one tick, at this many degrees a second.
const AIMING_RATE: f32 = 90.0;

pub(super) struct TracksAdapter {
    has_eyes: bool,
    pushing_since: Option<f32>,
    /// The way out of a place where it was stuck, and until when to follow it.
    escape: Option<(Vec2, f32)>,
}

impl BodyAdapter for TracksAdapter {
    /// Released matches play this way: for the older goals, a blind body takes a walker's commands as its levers.
    fn serves(&self, goal: Goal) -> bool {
        self.has_eyes || matches!(goal, Goal::Follow(_) | Goal::Guard(_) | Goal::Face(_))
    }

    fn view_heading(&self, knowledge: &Knowledge) -> f32 {
        knowledge.instruments.as_ref().map_or(knowledge.facing, |instruments| instruments.turret)
    }

    fn command(&mut self, intent: &Intent, navigator: &Navigator, knowledge: &Knowledge) -> Command {
        let wanted = wanted_motion(intent, navigator, knowledge);
        let look = intent.look.or(wanted.way.map(heading));
        let tolerance = AIMING_RATE * knowledge.setting.seconds(1);
        let is_aimed = look.is_some_and(|look| wrap(look - self.view_heading(knowledge)).abs() <= tolerance);
        Command {
            look,
            pitch: intent.pitch,
            shoot: intent.shoot && is_aimed,
            strike: intent.strike,
            ..self.unless_stuck(wanted, knowledge).command(knowledge)
        }
    }
}

impl TracksAdapter {
    pub(super) fn new(body: &BodySpec) -> Self {
        Self { has_eyes: body.senses.sight, pushing_since: None, escape: None }
    }

    /// The `wanted` motion, or else a way out of a place where the body is stuck.
    fn unless_stuck(&mut self, wanted: Motion, knowledge: &Knowledge) -> Motion {
        let now = knowledge.now;
        let is_touching = knowledge.touches.iter().any(|touch| touch.touched != Touched::Hit);
        if is_touching && knowledge.velocity.length() < STUCK_SHARE_OF_SPEED * wanted.speed {
            if now - *self.pushing_since.get_or_insert(now) >= STUCK_SECONDS {
                self.escape = Some((right_of(direction(knowledge.facing)), now + ESCAPE_SECONDS));
                self.pushing_since = None;
            }
        } else {
            self.pushing_since = None;
        }
        match self.escape {
            Some((way, until)) if now < until => Motion { way: Some(way), is_reversing: false, ..wanted },
            _ => wanted,
        }
    }
}

fn wanted_motion(intent: &Intent, navigator: &Navigator, knowledge: &Knowledge) -> Motion {
    if intent.turns_body {
        return Motion { way: intent.look.map(direction), ..Motion::default() };
    }
    let Some(way) = intent.movement.try_normalize() else { return Motion::default() };
    let speed = intent.movement.length() * top_speed(knowledge);
    let Some(waypoint) = navigator.path().next() else {
        // With no route it is fighting or fleeing, and reversing is quicker than turning round.
        return Motion { way: Some(way), speed, is_reversing: way.dot(direction(knowledge.facing)) < 0.0 };
    };
    // The movement includes a walker's quick side-steps, which tracks cannot follow, so it heads for the waypoint.
    let offset = waypoint - knowledge.place();
    let speed = speed.min(WAYPOINT_SPEED + BRAKING_RATE * offset.length());
    Motion { way: offset.try_normalize(), speed, is_reversing: false }
}
