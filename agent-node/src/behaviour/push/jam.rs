//! Getting out of a jam of agents who all make for the rear of one object.

use muss_protocol::{Vec2, geometry::direction};

use crate::behaviour::{Context, Intent};

/// An agent is held up when it moves at less than this share of the speed that it wants.
const HELD_SHARE: f32 = 0.15;
/// A smaller stick than this is only a correction.
const LEAST_STICK: f32 = 0.3;
const PATIENCE_SECONDS: f32 = 0.5;
const STEP_ASIDE_SECONDS: f32 = 0.3;

#[derive(Default)]
pub(super) struct Jam {
    held_since: Option<f32>,
    /// The way in which it steps aside, and until when.
    stepping: Option<(Vec2, f32)>,
}

impl Jam {
    /// Lets an intent pass, unless it has got nowhere for a while. Then the agent steps aside at random.
    pub(super) fn ease(&mut self, intent: Intent, context: &mut Context) -> Intent {
        let knowledge = &*context.knowledge;
        let now = knowledge.now;
        if let Some((way, _)) = self.stepping.filter(|&(_, until)| now < until) {
            return Intent { movement: way, step: "making room", ..intent };
        }
        let stick = intent.movement.length();
        let wanted_speed = stick * knowledge.body.top_speed(&knowledge.setting.rules);
        if stick < LEAST_STICK || knowledge.velocity.length() > HELD_SHARE * wanted_speed {
            self.held_since = None;
        } else if now - *self.held_since.get_or_insert(now) > PATIENCE_SECONDS {
            self.held_since = None;
            self.stepping = Some((direction(context.random.between(0.0, 360.0)), now + STEP_ASIDE_SECONDS));
            context.navigator.stop();
        }
        intent
    }
}
