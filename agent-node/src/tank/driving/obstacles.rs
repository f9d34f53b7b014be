//! Two ways past an obstacle: a simple reflex, and a Bug algorithm.

use muss_protocol::{
    Vec2,
    geometry::{heading, right_of, wrap},
    instruments::{EchoKind, PROBE_REACH, Probe},
    tank,
};

use super::{
    Course, Situation,
    echo_memory::{EchoMemory, Point, is_in_the_way},
};

/// The distance from a standard tank's centre to the face that it drives along.
const STANDOFF: f32 = 4.2;
/// A goal that has moved this far counts as a new goal, so the progress made so far no longer applies.
const NEW_GOAL_METRES: f32 = 30.0;
/// Getting nearer by less than this does not count as progress.
const PROGRESS_METRES: f32 = 1.0;
/// While an outline has turned no more than this many degrees from the goal, the tank is not inside a hollow.
const OPEN_WINDING: f32 = 110.0;

fn standoff(situation: &Situation) -> f32 {
    STANDOFF + (situation.radius - tank::RADIUS)
}

/// The direction along a face, to one `side` of its normal, corrected so that `distance` approaches the standoff.
fn along(normal: Vec2, side: f32, distance: f32, situation: &Situation) -> Vec2 {
    right_of(normal) * side + normal * ((standoff(situation) - distance) / 3.0).clamp(-1.0, 1.0)
}

/// Turns along an obstacle ahead, on the side that suits the heading, until the rays are clear.
#[derive(Default)]
pub(super) struct Detour {
    turned_at: Option<f32>,
}

impl Detour {
    pub(super) fn steer(&mut self, situation: &Situation, course: &mut Course) {
        let (Some(way), Some(goal)) = (course.way, course.goal) else { return };
        let is_turning = self.turned_at.is_some_and(|then| situation.now - then < 0.5);
        let probes = if is_turning { &Probe::ALL[..] } else { &[Probe::Box] };
        let mut echoes = probes.iter().filter_map(|&probe| situation.echo(probe, EchoKind::Obstacle));
        let in_front_of_goal = |place: Vec2| situation.place.distance(place) < situation.place.distance(goal);
        let Some(echo) = echoes.find(|echo| echo.normal.dot(way) < 0.0 && in_front_of_goal(echo.place)) else { return };
        self.turned_at = Some(situation.now);
        let side = right_of(echo.normal).dot(situation.travel).signum();
        course.head(along(
            echo.normal,
            side,
            (situation.place - echo.place).dot(echo.normal).min(standoff(situation)),
            situation,
        ));
    }
}

/// Follows an obstacle's outline. The tank leaves it when the way to the goal is free, and either the outline has not
/// turned away from the goal or the tank is nearer to the goal than ever before. If the first condition has led it to
/// an obstacle that is no nearer than the last one, only the second applies, so that it cannot go round in circles.
#[derive(Default)]
pub(super) struct Skirt {
    trace: Option<Trace>,
    last: Option<Trace>,
}

#[derive(Clone, Copy)]
struct Trace {
    goal: Vec2,
    side: f32,
    /// The least distance to the goal at which the way was blocked.
    nearest: f32,
    /// How far the outline has turned from the goal, in degrees, whole turns included.
    winding: f32,
    /// Only the second condition for leaving applies.
    must_get_nearer: bool,
}

impl Skirt {
    pub(super) fn is_tracing(&self) -> bool {
        self.trace.is_some()
    }

    pub(super) fn steer(&mut self, echoes: &EchoMemory, situation: &Situation, course: &mut Course) {
        let offset = |point: &Point| point.place - situation.place;
        let distance_key = |point: &Point| offset(point).length_squared().to_bits();
        let nearest = echoes.points().min_by_key(distance_key).as_ref().map(offset);
        let (Some(way), Some(goal), Some(nearest)) = (course.way, course.goal, nearest) else {
            return self.leave();
        };
        let reach = (PROBE_REACH + situation.radius).min(situation.place.distance(goal));
        let blocking =
            echoes.points().filter(|point| is_in_the_way(offset(point), way, situation.box_half_width(), reach));
        let block = blocking.min_by_key(distance_key);
        let normal = -nearest.normalize_or(way);
        if self.trace.is_none()
            && let Some(block) = block
        {
            self.trace = Some(self.begin(goal, way, block.normal, situation));
        }
        let Some(trace) = &mut self.trace else { return };
        let turned = trace.side * wrap(heading(right_of(normal) * trace.side) - heading(way));
        trace.winding += wrap(turned - trace.winding);
        let distance = situation.place.distance(trace.goal);
        if block.is_some() {
            trace.nearest = trace.nearest.min(distance);
        } else if distance < trace.nearest - PROGRESS_METRES
            || trace.winding <= OPEN_WINDING && !trace.must_get_nearer
            || trace.goal.distance(goal) > NEW_GOAL_METRES
        {
            return self.leave();
        }
        course.head(along(normal, trace.side, nearest.length(), situation));
    }

    fn begin(&self, goal: Vec2, way: Vec2, normal: Vec2, situation: &Situation) -> Trace {
        let distance = situation.place.distance(goal);
        let last = self.last.filter(|last| last.goal.distance(goal) < PROGRESS_METRES);
        // The side on which the face leads nearer to the goal. The heading settles a tie.
        let side = right_of(normal).dot(way + situation.travel * 0.01).signum();
        let nearest = last.map_or(distance, |last| last.nearest.min(distance));
        Trace { goal, side, nearest, winding: 90.0, must_get_nearer: distance > nearest + PROBE_REACH }
    }

    fn leave(&mut self) {
        self.last = self.trace.take().or(self.last);
    }
}
