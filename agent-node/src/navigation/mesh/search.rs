//! A* from portal to portal, a budget at a time.

use std::{cmp::Reverse, collections::BinaryHeap};

use muss_protocol::{
    Vec2, Vec3,
    geometry::{flat, nearest_on_segment},
};

use super::{Mesh, Portal, Spot, funnel::pull_tight};
use crate::navigation::{Budget, Gait, Search, pages::Pages};

const PAGE: usize = 64;
/// In the place of a portal's number.
const START: u32 = u32::MAX;
const GOAL: u32 = u32::MAX - 1;
/// What looking at all the portals of one polygon costs, in cells.
const POLYGON_WORK: u32 = 2;
/// The metres that a soldier would rather walk than take a link, beyond the link's own length.
const LINK_METRES: f32 = 4.0;
/// And rather than try a way that it knows a crate to be across.
const BLOCKED_METRES: f32 = 500.0;

/// A portal that the search has passed.
#[derive(Clone, Copy)]
struct Node {
    cost: f32,
    parent: u32,
    /// Where it passed.
    place: Vec2,
    is_closed: bool,
}

#[derive(Default)]
pub(crate) struct MeshSearch {
    start: Spot,
    goal: Spot,
    pages: Pages<[Node; PAGE]>,
    /// Each is the bits of an estimated total above a portal's number.
    open: BinaryHeap<Reverse<u64>>,
    /// The cost of the best way to the goal so far, and its last portal.
    best: (f32, u32),
    /// Room to read a path out in.
    passed: Vec<Portal>,
    stretch: Vec<[Vec3; 2]>,
}

impl MeshSearch {
    pub(in crate::navigation) fn begin(&mut self, mesh: &Mesh, start: Spot, goal: Spot) {
        (self.start, self.goal, self.best) = (start, goal, (f32::INFINITY, START));
        self.pages.clear(mesh.portals.len().div_ceil(PAGE));
        self.open.clear();
        self.open.push(Reverse(START.into()));
    }

    /// `is_blocked` tells of what the mesh does not know, between two places at the height of the first.
    pub(in crate::navigation) fn resume(
        &mut self,
        mesh: &Mesh,
        is_blocked: impl Fn(Vec3, Vec2) -> bool,
        budget: &mut Budget,
    ) -> Search {
        while budget.spend(POLYGON_WORK) {
            match self.open.pop().map(|entry| entry.0 as u32) {
                None => return Search::Unreachable,
                Some(GOAL) => return Search::Found,
                Some(START) => self.expand(mesh, START, self.start, 0.0, &is_blocked),
                Some(number) => {
                    let Node { cost, place, is_closed, .. } = *self.node(number);
                    let Portal { to, ends: [_, end], .. } = mesh.portals[number as usize];
                    self.node(number).is_closed = true;
                    if !is_closed {
                        let point = Vec3::new(place.x, end.y, place.y);
                        self.expand(mesh, number, Spot { polygon: to, point }, cost, &is_blocked);
                    }
                }
            }
        }
        Search::Unfinished
    }

    fn node(&mut self, portal: u32) -> &mut Node {
        let unreached = Node { cost: f32::INFINITY, parent: START, place: Vec2::ZERO, is_closed: false };
        &mut self.pages.page(portal as usize / PAGE, || [unreached; _])[portal as usize % PAGE]
    }

    fn expand(&mut self, mesh: &Mesh, parent: u32, at: Spot, cost: f32, is_blocked: &impl Fn(Vec3, Vec2) -> bool) {
        let (here, goal, rate) = (flat(at.point), flat(self.goal.point), mesh.polygons[at.polygon as usize].cost);
        let cost_to =
            |place| cost + here.distance(place) * rate + f32::from(is_blocked(at.point, place)) * BLOCKED_METRES;
        if at.polygon == self.goal.polygon && cost_to(goal) < self.best.0 {
            self.best = (cost_to(goal), parent);
            self.push(self.best.0, GOAL);
        }
        let came_from = mesh.portals.get(parent as usize).map(|portal| portal.from);
        for (number, portal) in mesh.portals_of(at.polygon).filter(|(_, portal)| Some(portal.to) != came_from) {
            let [first, second] = portal.ends;
            let (place, cost) = if portal.gait == Gait::Walk {
                let best = crossing(here, goal, flat(first), flat(second));
                let mut places = [best, flat(first.midpoint(second)), flat(first), flat(second)].into_iter();
                let place = places.find(|&place| !is_blocked(at.point, place)).unwrap_or(best);
                (place, cost_to(place))
            } else {
                let climb = 2.0 * (second.y - first.y).max(0.0);
                (flat(second), cost_to(flat(first)) + flat(second - first).length() + climb + LINK_METRES)
            };
            let node = self.node(number);
            if cost < node.cost && !node.is_closed {
                *node = Node { cost, parent, place, is_closed: false };
                self.push(cost + place.distance(goal), number);
            }
        }
    }

    fn push(&mut self, total: f32, portal: u32) {
        self.open.push(Reverse(u64::from(total.to_bits()) << 32 | u64::from(portal)));
    }

    /// Visits each corner of the path that was found, with the way to get there from the one before.
    pub(in crate::navigation) fn trace(&mut self, mesh: &Mesh, mut visit: impl FnMut(Vec3, Gait)) {
        let (mut number, mut from) = (self.best.1, self.start.point);
        while let Some(&portal) = mesh.portals.get(number as usize) {
            self.passed.push(portal);
            number = self.node(number).parent;
        }
        while let Some(Portal { ends, gait, .. }) = self.passed.pop() {
            if gait == Gait::Walk {
                self.stretch.push(ends);
                continue;
            }
            pull_tight(from, &self.stretch, ends[0], |corner| visit(corner, Gait::Walk));
            visit(ends[1], gait);
            self.stretch.clear();
            from = ends[1];
        }
        pull_tight(from, &self.stretch, self.goal.point, |corner| visit(corner, Gait::Walk));
        self.stretch.clear();
    }

    /// The polygons that it came into, with repeats.
    pub(in crate::navigation) fn searched(&self, mesh: &Mesh) -> impl Iterator<Item = u32> {
        let nodes = self.pages.iter().flat_map(|(page, nodes)| (page * PAGE..).zip(nodes));
        nodes.filter(|(_, node)| node.is_closed).map(|(number, _)| mesh.portals[number].to)
    }
}

/// The point of a portal that makes the way from `here` to `goal` the shortest.
fn crossing(here: Vec2, goal: Vec2, first: Vec2, second: Vec2) -> Vec2 {
    let off_the_line = |place: Vec2| (second - first).perp_dot(place - first).abs();
    let share = off_the_line(here) / (off_the_line(here) + off_the_line(goal)).max(f32::EPSILON);
    nearest_on_segment(here + (goal - here) * share, first, second)
}
