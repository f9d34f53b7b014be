//! Moving from side to side, so as to be hard to aim at.

use muss_protocol::{
    Touched, Vec2,
    geometry::{direction, right_of},
};

use super::Context;
use crate::decision::Tactic;

/// The share of full speed at which it side-steps. That leaves some to spare, for dodging either way.
const PACE: f32 = 0.6;
/// The least and the most seconds between two turns, without [`Tactic::Dodge`] and with it.
const PLAIN_SECONDS: (f32, f32) = (0.6, 1.6);
const DODGER_SECONDS: (f32, f32) = (0.15, 0.6);

/// Moves across an enemy's line of fire, and turns back at random times.
#[derive(Default)]
pub(super) struct SideStep {
    /// 1 is to the right, and -1 to the left.
    side: f32,
    until: f32,
}

impl SideStep {
    pub(super) fn next(&mut self, towards: Vec2, context: &mut Context) -> Vec2 {
        let right = right_of(towards);
        let now = context.knowledge.now;
        if self.side == 0.0 {
            self.side = context.random.sign();
        }
        let way = right * self.side;
        let mut contacts = context.knowledge.touches.iter().filter(|touch| touch.touched != Touched::Hit);
        let is_blocked = contacts.any(|touch| direction(touch.heading).dot(way) > 0.5)
            || (context.knowledge.has_just_looked() && !context.has_room(way, 1.0) && context.has_room(-way, 1.0));
        if now >= self.until || is_blocked {
            self.side = -self.side;
            let (least, most) = if context.tactics.has(Tactic::Dodge) { DODGER_SECONDS } else { PLAIN_SECONDS };
            self.until = now + context.random.between(least, most);
        }
        right * self.side * PACE
    }
}
