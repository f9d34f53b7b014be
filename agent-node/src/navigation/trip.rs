//! A walk to one destination: keeping a route to it, and mending the leg ahead.

use muss_protocol::{
    Touched, Vec2, Vec3,
    geometry::{flat, lift},
    soldier::RADIUS,
};

use super::{
    Budget, Gait,
    mesh::STOREY,
    own_map::OwnMap,
    planner::{Destination, Outlook, Plan},
    route::{LONGEST_SHORT_CUT, Route, Waypoint},
};
use crate::knowledge::Knowledge;

pub(super) const WAYPOINT_RADIUS: f32 = 0.35;
/// Ticks between looks for a short cut, and the waypoints that one look may skip.
const SHORT_CUT_EVERY: u32 = 6;
const MAX_SKIPPED: usize = 4;
/// The times in one tick that a leg may turn out to need another search or detour.
const MAX_MENDS: usize = 3;

/// It is kept from one walk to the next, for the sake of its route's memory.
#[derive(Default)]
pub(super) struct Trip {
    pub route: Route,
    plan: Option<Box<Plan>>,
    needs_a_plan: bool,
    /// The leg to the next waypoint is known to be free.
    pub is_leg_checked: bool,
    /// When the agent set out on that leg.
    pub leg_began: f32,
}

impl Trip {
    /// Drops the route. The next [`Self::prepare`] searches for another.
    pub(super) fn reset(&mut self) {
        self.route.clear();
        self.plan.take().into_iter().for_each(Plan::recycle);
        (self.needs_a_plan, self.is_leg_checked) = (true, false);
    }

    /// Whether the next waypoint can be walked to, or there is none. If not, the search goes on in the next tick.
    pub(super) fn prepare(
        &mut self,
        map: &mut OwnMap,
        knowledge: &Knowledge,
        to: impl Fn() -> Destination,
        budget: &mut Budget,
    ) -> bool {
        let feet = knowledge.position;
        if self.is_leg_checked {
            self.pass_waypoints(map, knowledge);
        }
        for _ in 0..MAX_MENDS {
            if self.is_leg_checked {
                break;
            }
            if std::mem::take(&mut self.needs_a_plan) {
                self.begin(map, feet, to(), u8::MAX);
            }
            if self.plan.as_mut().is_some_and(|plan| !plan.resume(map, feet, budget, &mut self.route)) {
                return false;
            }
            self.plan.take().into_iter().for_each(Plan::recycle);
            (self.is_leg_checked, self.leg_began) = (self.check_leg(map, feet), knowledge.now);
        }
        self.plan.is_none() && !self.needs_a_plan
    }

    fn begin(&mut self, map: &OwnMap, feet: Vec3, to: Destination, levels: u8) {
        match Plan::begin(map, feet, to, levels) {
            Outlook::Straight => self.route.push(Waypoint::walk(lift(to.place, feet.y))),
            Outlook::Hopeless => self.route.clear(),
            Outlook::Search(plan) => self.plan = Some(plan),
        }
    }

    fn pass_waypoints(&mut self, map: &OwnMap, knowledge: &Knowledge) {
        let (feet, has_storeys) = (knowledge.position, map.ground().grid().is_none());
        let looks_ahead = knowledge.turns.is_due(knowledge.tick, SHORT_CUT_EVERY);
        if looks_ahead && knowledge.touches.iter().any(|touch| touch.touched == Touched::Wall) {
            self.doubt_leg(map, feet);
        }
        for _ in 0..MAX_SKIPPED {
            let [.., after, next] = &mut self.route[..] else { return };
            let (metres, rise) = (flat(next.point - feet).length(), (next.point.y - feet.y).abs());
            let is_reached = metres < WAYPOINT_RADIUS && (!has_storeys || rise < STOREY);
            let can_skip = looks_ahead && [next.gait, after.gait] == [Gait::Walk; 2] && metres < LONGEST_SHORT_CUT;
            if can_skip && map.is_short_cut(feet, after.point) {
                after.rough = None;
            } else if is_reached {
                self.is_leg_checked = false;
            } else {
                return;
            }
            self.route.pop();
        }
    }

    /// One who has been jostled off its leg may have a wall between it and its waypoint.
    fn doubt_leg(&mut self, map: &OwnMap, feet: Vec3) {
        let Some(next) = self.route.last_mut().filter(|next| next.gait == Gait::Walk) else { return };
        match map.ground().grid() {
            Some(_) => (next.rough, self.is_leg_checked) = (Some(u8::MAX), false),
            None if map.ground().is_straight_walk(feet, flat(next.point)) => {}
            None => self.reset(),
        }
    }

    /// Whether the leg ahead can be walked as it is. If not, this begins to mend it.
    fn check_leg(&mut self, map: &mut OwnMap, feet: Vec3) -> bool {
        let Some(next) = self.route.last_mut().filter(|next| next.gait == Gait::Walk) else { return true };
        let (place, point) = (flat(next.point), next.point);
        if let Some(levels) = next.rough.take().filter(|_| !map.ground().is_straight_walk(feet, place)) {
            self.route.pop();
            self.begin(map, feet, Destination { place, height: None }, levels);
            return false;
        }
        let distance = |place: Vec2| place.distance_squared(flat(feet)).to_bits();
        let Some(&solid) = map.crates.across(feet, place).min_by_key(|solid| distance(flat(solid.base))) else {
            return true;
        };
        let is_buried = solid.clearance(place).0 < RADIUS;
        let beyond = match self.route[..] {
            [.., after, _] if is_buried => (after.gait == Gait::Walk).then_some(after.point),
            [_] if is_buried => None,
            _ => Some(point),
        };
        if let Some([first, last]) = beyond.and_then(|beyond| map.way_round(&solid, feet, flat(beyond))) {
            self.route.truncate(self.route.len() - usize::from(is_buried));
            self.route.extend([last, first].into_iter().skip((first == last).into()).map(Waypoint::walk));
            return true;
        }
        let is_news = map.add_barrier(&solid);
        if is_news {
            self.reset();
        }
        !is_news
    }
}
