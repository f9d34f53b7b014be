//! Tells a move by the game from travel, for whatever draws a line between two snapshots.

use glam::Vec2;

use crate::wire::{Body, Object};

/// In metres a second: how much faster than at either end a body may have been in between.
const BODY_SPEED_MARGIN: f32 = 8.0;
/// In metres a second. A snapshot does not give an object's speed.
const FASTEST_OBJECT: f32 = 30.0;
/// In metres: a step that is too short to show.
const SLACK: f32 = 0.5;

impl Body {
    /// Whether it came back into play, or was put somewhere else, in the `seconds` until `later`.
    pub fn teleports_to(&self, later: &Self, seconds: f32) -> bool {
        let speed = |body: &Self| Vec2::new(body.velocity_x, body.velocity_z).length();
        let reach = (speed(self).max(speed(later)) + BODY_SPEED_MARGIN) * seconds + SLACK;
        let respawns = self.health <= 0.0 && later.health > 0.0;
        respawns || Vec2::new(later.x - self.x, later.z - self.z).length() > reach
    }
}

impl Object {
    /// Whether it was put somewhere else in the `seconds` until `later`.
    pub fn teleports_to(&self, later: &Self, seconds: f32) -> bool {
        Vec2::new(later.x - self.x, later.z - self.z).length() > FASTEST_OBJECT * seconds + SLACK
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn running_is_travel_and_a_leap_or_a_respawn_is_not() {
        let runner = |x, health| Body { x, health, velocity_x: 20.0, ..Body::default() };
        assert!(!runner(0.0, 1.0).teleports_to(&runner(2.0, 1.0), 0.1));
        assert!(!runner(0.0, 1.0).teleports_to(&runner(2.0, 0.0), 0.1));
        assert!(runner(0.0, 1.0).teleports_to(&runner(5.0, 1.0), 0.1));
        assert!(runner(0.0, 0.0).teleports_to(&runner(0.1, 1.0), 0.1));
    }
}
