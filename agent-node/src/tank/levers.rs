//! The throttle and steering that make a body on tracks go in a direction at a speed.

use muss_protocol::{
    Command, Vec2,
    geometry::{direction, heading, wrap},
};

use crate::knowledge::Knowledge;

/// How strongly the throttle corrects a wrong speed.
const SPEED_GAIN: f32 = 4.0;
/// The hull keeps turning for about this long after the steering is released.
const SPIN_SECONDS: f32 = 0.12;

/// How the hull should move. By default it stops.
#[derive(Clone, Copy, Default)]
pub(super) struct Motion {
    /// A unit vector. With `None` the hull does not turn.
    pub way: Option<Vec2>,
    /// In metres a second.
    pub speed: f32,
    pub is_reversing: bool,
}

impl Motion {
    /// A command with only `forward` and `right` set.
    pub(super) fn command(self, knowledge: &Knowledge) -> Command {
        let top_speed = top_speed(knowledge);
        if top_speed == 0.0 {
            return Command::default();
        }
        let spin = knowledge.instruments.as_ref().map_or(0.0, |instruments| instruments.spin);
        let sign = if self.is_reversing { -1.0 } else { 1.0 };
        let turn = self.way.map_or(0.0, |way| wrap(heading(way * sign) - knowledge.facing));
        let turn_after_coasting = turn - spin * SPIN_SECONDS;
        // It slows down to turn, and turns on the spot if it faces far from its way.
        let wanted = sign * self.speed * (1.0 - ramp(turn.abs(), 15.0, 55.0));
        let shortfall = wanted - knowledge.velocity.dot(direction(knowledge.facing));
        Command {
            forward: ((wanted + SPEED_GAIN * shortfall) / top_speed).clamp(-1.0, 1.0),
            right: -turn_after_coasting.signum() * ramp(turn_after_coasting.abs(), 0.5, 15.0),
            ..Command::default()
        }
    }
}

pub(super) fn top_speed(knowledge: &Knowledge) -> f32 {
    knowledge.body.top_speed(&knowledge.setting.rules)
}

/// Proportional control with a dead zone: 0 for an `error` up to `dead_zone`, rising to 1 over the next `width`.
pub(super) fn ramp(error: f32, dead_zone: f32, width: f32) -> f32 {
    ((error - dead_zone) / width).clamp(0.0, 1.0)
}
