//! Going to a place, patrolling, and standing still.

use muss_protocol::{Task, Vec2, geometry::direction};

use super::{Behaviour, Context, Intent, pace::Pace};
use crate::{decision::Status, knowledge::Knowledge};

/// The radius of a patrol that has no route.
const CIRCUIT_METRES: f32 = 6.0;

pub(super) struct GoTo {
    place: Vec2,
    pace: Pace,
}

impl GoTo {
    pub(super) fn new(place: Vec2) -> Self {
        Self { place, pace: Pace::default() }
    }
}

impl Behaviour for GoTo {
    fn act(&mut self, context: &mut Context) -> Intent {
        match context.walk(self.place, 0.5, "walking") {
            Some(walk) => self.pace.keep_together(walk, self.place, context.tactics, context.knowledge),
            None => Intent::moving(Vec2::ZERO, "arrived"),
        }
    }

    fn status(&mut self, context: &mut Context) -> Status {
        context.walk_status()
    }
}

pub(super) struct Patrol {
    /// Never empty.
    route: Vec<Vec2>,
    next: usize,
}

impl Patrol {
    /// It joins its route at the nearest point.
    pub(super) fn new(knowledge: &Knowledge) -> Self {
        let Some(Task::Patrol(route)) = &knowledge.task else {
            let corner = |turn| knowledge.place() + direction(knowledge.facing + turn) * CIRCUIT_METRES;
            return Self { route: [0.0, 90.0, 180.0, 270.0].map(corner).into(), next: 0 };
        };
        let next = (0..route.len()).min_by_key(|&index| knowledge.distance(route[index]).to_bits()).unwrap_or(0);
        Self { route: route.clone(), next }
    }
}

impl Behaviour for Patrol {
    fn act(&mut self, context: &mut Context) -> Intent {
        context.walk(self.route[self.next], 1.0, "on its round").unwrap_or_else(|| {
            self.next = (self.next + 1) % self.route.len();
            Intent::moving(Vec2::ZERO, "on its round")
        })
    }
}

pub(super) struct Hold;

impl Behaviour for Hold {
    fn act(&mut self, _: &mut Context) -> Intent {
        Intent::moving(Vec2::ZERO, "standing")
    }
}
