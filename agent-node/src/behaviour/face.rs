//! Turning on the spot.

use muss_protocol::{
    Vec2,
    geometry::{heading, wrap},
};

use super::{Behaviour, Context, Intent};
use crate::{decision::Status, knowledge::Knowledge};

/// An agent faces a place when it is within this angle of it.
const TOLERANCE_DEGREES: f32 = 2.0;
/// A place this near is the agent's own, and lies in no direction.
const OWN_PLACE_METRES: f32 = 0.01;

pub(super) struct Face(pub Vec2);

impl Face {
    fn heading(&self, knowledge: &Knowledge) -> Option<f32> {
        (knowledge.distance(self.0) > OWN_PLACE_METRES).then(|| heading(self.0 - knowledge.place()))
    }
}

impl Behaviour for Face {
    fn act(&mut self, context: &mut Context) -> Intent {
        let look = self.heading(context.knowledge);
        Intent { look, turns_body: true, step: "facing a place", ..Intent::default() }
    }

    fn status(&mut self, context: &mut Context) -> Status {
        let knowledge = &*context.knowledge;
        let is_right = |facing| self.heading(knowledge).is_none_or(|way| wrap(way - facing).abs() <= TOLERANCE_DEGREES);
        // A body that cannot move turns only its turret.
        let is_fixed = knowledge.body.top_speed(&knowledge.setting.rules) == 0.0;
        Status::done_if(is_right(knowledge.facing) && (is_fixed || is_right(context.body_heading)))
    }
}
