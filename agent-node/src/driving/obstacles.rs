//! Two ways past an obstacle: the thesis's reflex, and a Bug algorithm.

use muss_protocol::{
    Vec2,
    geometry::{heading, right_of, wrap},
    tank::{BOX_HALF_WIDTH, EchoKind, PROBE_REACH, Probe, RADIUS},
};

use super::{
    Course, Situation,
    glimpses::{Glimpses, Point, is_in_the_way},
};

/// From a tank's centre to the face that it drives along.
const STANDOFF: f32 = 4.2;
/// A goal that has moved this far is a new one, of which the way so far tells nothing.
const NEW_GOAL_METRES: f32 = 30.0;
/// Less than this is no progress.
const PROGRESS_METRES: f32 = 1.0;
/// An outline that has turned no further than this from the goal does not hold a tank in a hollow.
const OPEN_WINDING: f32 = 110.0;

/// Along a face, on that `side` of its normal, and towards the standoff.
fn along(normal: Vec2, side: f32, distance: f32) -> Vec2 {
    right_of(normal) * side + normal * ((STANDOFF - distance) / 3.0).clamp(-1.0, 1.0)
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
        course.head(along(echo.normal, side, (situation.place - echo.place).dot(echo.normal).min(STANDOFF)));
    }
}

/// Follows an obstacle's outline until leaving it is progress. It leaves when the way is free and either the
/// outline has not turned its back on the goal or the tank is nearer than ever. If that first rule has led to an
/// obstacle that is no nearer than the last, only the second counts, so that it cannot go round in circles.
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
    is_wary: bool,
}

impl Skirt {
    pub(super) fn is_tracing(&self) -> bool {
        self.trace.is_some()
    }

    pub(super) fn steer(&mut self, glimpses: &Glimpses, situation: &Situation, course: &mut Course) {
        let offset = |point: &Point| point.place - situation.place;
        let remoteness = |point: &Point| offset(point).length_squared().to_bits();
        let nearest = glimpses.points().min_by_key(remoteness).as_ref().map(offset);
        let (Some(way), Some(goal), Some(nearest)) = (course.way, course.goal, nearest) else {
            return self.leave();
        };
        let reach = (PROBE_REACH + RADIUS).min(situation.place.distance(goal));
        let blocking = glimpses.points().filter(|point| is_in_the_way(offset(point), way, BOX_HALF_WIDTH, reach));
        let block = blocking.min_by_key(remoteness);
        let normal = -nearest.normalize_or(way);
        self.trace = self.trace.or_else(|| Some(self.begin(goal, way, block?.normal, situation)));
        let Some(trace) = &mut self.trace else { return };
        let turned = trace.side * wrap(heading(right_of(normal) * trace.side) - heading(way));
        trace.winding += wrap(turned - trace.winding);
        let distance = situation.place.distance(trace.goal);
        if block.is_some() {
            trace.nearest = trace.nearest.min(distance);
        } else if distance < trace.nearest - PROGRESS_METRES
            || trace.winding <= OPEN_WINDING && !trace.is_wary
            || trace.goal.distance(goal) > NEW_GOAL_METRES
        {
            return self.leave();
        }
        course.head(along(normal, trace.side, nearest.length()));
    }

    fn begin(&self, goal: Vec2, way: Vec2, normal: Vec2, situation: &Situation) -> Trace {
        let distance = situation.place.distance(goal);
        let last = self.last.filter(|last| last.goal.distance(goal) < PROGRESS_METRES);
        // The side on which the face leads nearer to the goal. The heading settles a tie.
        let side = right_of(normal).dot(way + situation.travel * 0.01).signum();
        let nearest = last.map_or(distance, |last| last.nearest.min(distance));
        Trace { goal, side, nearest, winding: 90.0, is_wary: distance > nearest + PROBE_REACH }
    }

    fn leave(&mut self) {
        self.last = self.trace.take().or(self.last);
    }
}
