//! The route to one destination: searching for it, passing its waypoints, and repairing the leg ahead.

use muss_paths::{Beginning, Budget, Destination, Gait, LONGEST_SHORT_CUT, PathSearch, Route, STOREY, Waypoint};
use muss_protocol::{
    Solid, Touched, Vec2, Vec3,
    geometry::{flat, lift},
    soldier::RADIUS,
};

use super::own_map::OwnMap;
use crate::knowledge::Knowledge;

/// A waypoint counts as reached within this distance.
pub(super) const WAYPOINT_RADIUS: f32 = 0.35;
/// The ticks between looks for a short cut.
const SHORT_CUT_EVERY: u32 = 6;
/// The most waypoints that are passed in one tick.
const MAX_PASSED: usize = 4;
/// How many times in one tick a leg may turn out to need another search.
const MAX_REPAIRS: usize = 3;

/// An agent uses the same one for every walk, so that the route's allocation is reused.
#[derive(Default)]
pub(super) struct Trip {
    pub route: Route,
    search: Option<PathSearch>,
    needs_search: bool,
    /// Whether the leg to the next waypoint is known to be free.
    pub is_leg_checked: bool,
    /// The time at which the agent set out on that leg.
    pub leg_began: f32,
}

impl Trip {
    /// Drops the route. The next [`Self::prepare`] searches for another.
    pub(super) fn reset(&mut self) {
        self.route.clear();
        self.end_search();
        self.needs_search = true;
        self.is_leg_checked = false;
    }

    /// Returns `true` if the next waypoint can be walked to, or if there is none. Otherwise the search goes on in the
    /// next tick.
    pub(super) fn prepare(
        &mut self,
        map: &mut OwnMap,
        knowledge: &Knowledge,
        destination: impl Fn() -> Destination,
        budget: &mut Budget,
    ) -> bool {
        let feet = knowledge.position;
        if self.is_leg_checked {
            self.pass_waypoints(map, knowledge);
        }
        for _ in 0..MAX_REPAIRS {
            if self.is_leg_checked {
                break;
            }
            if self.needs_search {
                self.needs_search = false;
                self.begin_search(map, feet, destination());
            }
            if let Some(search) = &mut self.search
                && !search.resume(map.terrain(), map, feet, budget, &mut self.route)
            {
                return false;
            }
            self.end_search();
            self.is_leg_checked = self.check_leg(map, feet);
            self.leg_began = knowledge.now;
        }
        !self.is_searching()
    }

    pub(super) fn is_searching(&self) -> bool {
        self.search.is_some() || self.needs_search
    }

    fn begin_search(&mut self, map: &OwnMap, feet: Vec3, to: Destination) {
        match PathSearch::begin(map.terrain(), map, feet, to) {
            Beginning::Straight => self.route.push(Waypoint::walk(lift(to.place, feet.y))),
            Beginning::Unreachable => self.route.clear(),
            Beginning::Search(search) => self.search = Some(search),
        }
    }

    fn end_search(&mut self) {
        if let Some(search) = self.search.take() {
            search.recycle();
        }
    }

    /// Drops the waypoints that have been reached, and every few ticks those that a short cut can skip.
    fn pass_waypoints(&mut self, map: &OwnMap, knowledge: &Knowledge) {
        let feet = knowledge.position;
        let has_storeys = map.terrain().is_mesh();
        let looks_ahead = knowledge.turns.is_due(knowledge.tick, SHORT_CUT_EVERY);
        if looks_ahead && knowledge.touches.iter().any(|touch| touch.touched == Touched::Wall) {
            self.recheck_leg(map, feet);
        }
        for _ in 0..MAX_PASSED {
            let [.., after_next, next] = &mut self.route[..] else { return };
            let metres = flat(next.point - feet).length();
            let is_reached = metres < WAYPOINT_RADIUS && (!has_storeys || (next.point.y - feet.y).abs() < STOREY);
            let are_both_walks = next.gait == Gait::Walk && after_next.gait == Gait::Walk;
            if looks_ahead && are_both_walks && metres < LONGEST_SHORT_CUT && map.is_short_cut(feet, after_next.point) {
                after_next.unrefined = None;
            } else if is_reached {
                self.is_leg_checked = false;
            } else {
                return;
            }
            self.route.pop();
        }
    }

    /// An agent that has been pushed off its leg may now have a wall between itself and its waypoint.
    fn recheck_leg(&mut self, map: &OwnMap, feet: Vec3) {
        let Some(next) = self.route.last_mut().filter(|next| next.gait == Gait::Walk) else { return };
        if !map.terrain().is_mesh() {
            next.unrefined = Some(u8::MAX);
            self.is_leg_checked = false;
        } else if !map.terrain().is_straight_walk(feet, flat(next.point)) {
            self.reset();
        }
    }

    /// Returns whether the leg ahead can now be walked. If not, a search to repair it has begun or is due.
    fn check_leg(&mut self, map: &mut OwnMap, feet: Vec3) -> bool {
        let Some(next) = self.route.last_mut().filter(|next| next.gait == Gait::Walk) else { return true };
        let place = flat(next.point);
        if let Some(levels) = next.unrefined.take()
            && !map.terrain().is_straight_walk(feet, place)
        {
            self.route.pop();
            self.begin_search(map, feet, Destination::new(place, None).with_max_levels(levels));
            return false;
        }
        let distance = |place: Vec2| place.distance_squared(flat(feet)).to_bits();
        let Some(&solid) = map.crates.blocking(feet, place).min_by_key(|solid| distance(flat(solid.base))) else {
            return true;
        };
        if self.step_round(map, &solid, feet) {
            return true;
        }
        let is_new_barrier = map.add_barrier(&solid);
        if is_new_barrier {
            self.reset();
        }
        !is_new_barrier
    }

    /// Adds waypoints at the corners of a crate that blocks the leg ahead. Returns `false` if no such way is free.
    fn step_round(&mut self, map: &OwnMap, solid: &Solid, feet: Vec3) -> bool {
        // A waypoint that is inside the crate is skipped, and the way round leads to the one after it.
        let is_inside = |waypoint: Waypoint| solid.clearance(flat(waypoint.point)).0 < RADIUS;
        let (target, skips_next) = match self.route[..] {
            [.., next] if !is_inside(next) => (next, false),
            [.., after_next, _] if after_next.gait == Gait::Walk => (after_next, true),
            _ => return false,
        };
        let Some([first, last]) = map.way_round(solid, feet, flat(target.point)) else { return false };
        if skips_next {
            self.route.pop();
        }
        if last != first {
            self.route.push(Waypoint::walk(last));
        }
        self.route.push(Waypoint::walk(first));
        true
    }
}
