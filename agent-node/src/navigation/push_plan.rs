//! Plans how to push an object to a place.
//!
//! Agents can keep their places at the rear of a box only while they push it along one of its own axes. So a plan is
//! a few straight legs, found by A* on a grid in those axes. Each leg needs room behind the object to start.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BinaryHeap},
};

use muss_protocol::{
    IVec2, Solid, SolidKind, Vec2,
    geometry::{flat, lift},
};

use super::{navigator::Navigator, survey::Survey};
use crate::knowledge::Knowledge;

/// Cells grow on a long way, so that it is no more than this many.
const SMALLEST_CELL_METRES: f32 = 0.5;
const MAX_CELLS_AWAY: f32 = 120.0;
const STEPS_PER_TICK: u32 = 300;
/// After this many steps it settles for the place that is nearest so far.
const MAX_STEPS: u32 = 20_000;
/// Costs are in cells. At a turn the pushers must walk round to another side.
const TURN_COST: u32 = 8;
const TIGHT_COST: u32 = 4;
/// The room that it likes to leave around the object. Where there is less, it may still scrape by.
const MARGIN_METRES: f32 = 0.35;
const SCRAPING_METRES: f32 = -0.04;
/// An object does not climb, so anything at this height stops it.
const SKIRT_METRES: f32 = 0.1;
const WAYS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

#[derive(Clone, Copy)]
pub(crate) struct Leg {
    /// A unit vector.
    pub way: Vec2,
    pub end: Vec2,
}

pub(crate) struct PushPlan {
    /// The next comes last.
    pub legs: Vec<Leg>,
    /// Where it leaves the object, which is as near to the place as it can.
    pub end: Vec2,
}

/// A cell, and the index of the way in which the object came into it. The first may have none.
type State = ([i32; 2], Option<usize>);

/// A search that goes on over several ticks.
pub(crate) struct PushSearch {
    solid: Solid,
    cell: f32,
    goal: IVec2,
    /// By estimated total cost, and then by the estimate of what is left.
    open: BinaryHeap<Reverse<(u32, u32, State)>>,
    /// The least cost of each state, and the state before it.
    reached: BTreeMap<State, (u32, Option<State>)>,
    nearest: State,
    steps: u32,
}

impl PushSearch {
    /// `under_way` is the way in which it is being pushed already, which costs no turn.
    pub(crate) fn new(solid: Solid, place: Vec2, under_way: Option<Vec2>) -> Self {
        let in_own_axes = |offset: Vec2| Vec2::new(offset.dot(-solid.forward().perp()), offset.dot(solid.forward()));
        let offset = in_own_axes(place - flat(solid.base));
        let cell = SMALLEST_CELL_METRES.max(offset.abs().max_element() / MAX_CELLS_AWAY);
        let is_like = |way: &IVec2, other: Vec2| way.as_vec2().dot(in_own_axes(other)) > 0.95;
        let start = ([0, 0], under_way.and_then(|other| WAYS.iter().position(|way| is_like(way, other))));
        Self {
            solid,
            cell,
            goal: (offset / cell).round().as_ivec2(),
            open: [Reverse((0, 0, start))].into(),
            reached: [(start, (0, None))].into(),
            nearest: start,
            steps: 0,
        }
    }

    /// `now_at` is the object as it is on the agent's map by now. `None` until the search has ended.
    pub(crate) fn resume(&mut self, now_at: Solid, navigator: &Navigator, knowledge: &Knowledge) -> Option<PushPlan> {
        let survey = Survey::new(navigator, knowledge).ignoring(Some(now_at));
        for _ in 0..STEPS_PER_TICK {
            let Some(Reverse((total, left, state))) = self.open.pop() else { return Some(self.plan()) };
            let cost = self.reached[&state].0;
            if total > cost + left {
                continue;
            }
            if self.cells_left(state) < self.cells_left(self.nearest) {
                self.nearest = state;
            }
            self.steps += 1;
            if self.cells_left(state) == 0 || self.steps == MAX_STEPS {
                return Some(self.plan());
            }
            self.expand(state, cost, &survey);
        }
        None
    }

    fn expand(&mut self, state @ (cell, came_by): State, cost: u32, survey: &Survey) {
        let from = self.centre(cell);
        for (index, way) in WAYS.into_iter().enumerate() {
            let next = ((IVec2::from(cell) + way).to_array(), Some(index));
            let turns = came_by != Some(index);
            let least = cost + 1 + if turns { TURN_COST } else { 0 };
            let best = self.reached.get(&next).map_or(u32::MAX, |&(best, _)| best);
            let way = self.in_world(way);
            if least >= best || (turns && !has_room_behind(&self.solid, from, way, survey)) {
                continue;
            }
            let fits = |margin| can_slide(&self.solid, from, way * self.cell, margin, survey);
            let cost = if fits(MARGIN_METRES) {
                least
            } else if fits(SCRAPING_METRES) {
                least + TIGHT_COST
            } else {
                continue;
            };
            if cost < best {
                self.reached.insert(next, (cost, Some(state)));
                let left = self.estimate(next);
                self.open.push(Reverse((cost + left, left, next)));
            }
        }
    }

    fn cells_left(&self, (cell, _): State) -> u32 {
        self.goal.manhattan_distance(cell.into())
    }

    /// Each way that it must still go, but for the one that it is going, takes a turn.
    fn estimate(&self, state @ (cell, came_by): State) -> u32 {
        let offset = self.goal - IVec2::from(cell);
        let turns = (0..WAYS.len()).filter(|&index| WAYS[index].dot(offset) > 0 && came_by != Some(index)).count();
        self.cells_left(state) + TURN_COST * turns as u32
    }

    fn in_world(&self, cells: IVec2) -> Vec2 {
        -self.solid.forward().perp() * cells.x as f32 + self.solid.forward() * cells.y as f32
    }

    fn centre(&self, cell: [i32; 2]) -> Vec2 {
        flat(self.solid.base) + self.in_world(cell.into()) * self.cell
    }

    fn plan(&self) -> PushPlan {
        let mut legs = Vec::new();
        let mut state = self.nearest;
        let mut later_way = None;
        while let ((cell, Some(index)), Some(before)) = (state, self.reached[&state].1) {
            if later_way.replace(index) != Some(index) {
                legs.push(Leg { way: self.in_world(WAYS[index]), end: self.centre(cell) });
            }
            state = before;
        }
        PushPlan { legs, end: self.centre(self.nearest.0) }
    }
}

impl Leg {
    /// An offset with x along this leg, and y across it.
    pub(crate) fn in_own_axes(&self, offset: Vec2) -> Vec2 {
        Vec2::new(offset.dot(self.way), offset.dot(self.way.perp()))
    }

    /// Half of an object's length along this leg, and half of its width across it.
    pub(crate) fn half_size(&self, solid: &Solid) -> Vec2 {
        half_size(solid, self.way)
    }
}

fn half_size(solid: &Solid, way: Vec2) -> Vec2 {
    let half = flat(solid.size) / 2.0;
    let goes_forward = solid.kind != SolidKind::Pillar && way.dot(solid.forward()).abs() > way.length() * 0.7;
    if goes_forward { Vec2::new(half.y, half.x) } else { half }
}

/// Whether the ground that the front of an object sweeps is free.
fn can_slide(solid: &Solid, from: Vec2, step: Vec2, margin: f32, survey: &Survey) -> bool {
    let way = step.normalize_or_zero();
    let half = half_size(solid, way);
    let across = way.perp() * (half.y + margin);
    let front = from + way * (half.x + SCRAPING_METRES);
    let end = from + step + way * (half.x + margin);
    let lines = [[end - across, end + across], [front - across, end - across], [front + across, end + across]];
    lines.into_iter().chain([[front, end]]).all(|line| is_free(line, solid, survey))
}

fn has_room_behind(solid: &Solid, at: Vec2, way: Vec2, survey: &Survey) -> bool {
    let radius = survey.knowledge.body.shape.radius;
    let pusher = at - way * (half_size(solid, way).x + radius);
    let across = way.perp() * radius;
    let lines = [[at, pusher - way * (radius + MARGIN_METRES)], [pusher - across, pusher + across]];
    lines.into_iter().all(|line| is_free(line, solid, survey))
}

fn is_free(line: [Vec2; 2], solid: &Solid, survey: &Survey) -> bool {
    line.iter().all(|&end| survey.is_in_level(end))
        && survey.is_clear(line.map(|end| lift(end, solid.base.y + SKIRT_METRES)), |_| true)
}

impl Navigator {
    /// Whether an object can go straight to a place from where it is, with room behind it for a pusher.
    pub(crate) fn can_push_straight(&self, solid: &Solid, to: Vec2, knowledge: &Knowledge) -> bool {
        let survey = Survey::new(self, knowledge).ignoring(Some(*solid));
        let from = flat(solid.base);
        can_slide(solid, from, to - from, SCRAPING_METRES, &survey)
            && has_room_behind(solid, from, (to - from).normalize_or_zero(), &survey)
    }
}
