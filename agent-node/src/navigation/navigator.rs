//! One agent's way to a place: planning it, following it, and getting loose when something is in the way.

use std::sync::Arc;

use muss_protocol::{
    Random, Solid, Thing, Touched, Vec2,
    geometry::{direction, flat, heading, nearest_on_segment, right_of},
    soldier::{RADIUS, STEP},
};

use super::{
    astar::{AStar, Search},
    grid::Grid,
};
use crate::knowledge::Knowledge;

/// The cells that a search may visit in one tick.
const SEARCH_BUDGET: usize = 1500;
/// Beyond this the first crates found are forgotten.
const MAX_CRATES: usize = 128;
/// How far from a blocked destination an agent will settle for.
const NEAR_ENOUGH: f32 = 12.0;
const WAYPOINT_RADIUS: f32 = 0.35;
/// Ticks between looks for a short cut.
const SHORT_CUT_EVERY: u32 = 6;
/// An agent is held up when it has not gone this far in this time.
const PROGRESS_METRES: f32 = 1.0;
const PROGRESS_SECONDS: f32 = 1.0;
/// How far out from its destination an agent stops, for each time that other bodies have held it up.
const CROWD_METRES: f32 = 1.5;
const MAX_CROWD_METRES: f32 = 9.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Way {
    /// The move stick in the world's axes, which is zero while the path is being searched.
    Go(Vec2),
    /// It is as near as it can get.
    Arrived,
}

pub(crate) struct Navigator {
    grid: Arc<Grid>,
    crates: Vec<Solid>,
    trip: Option<Trip>,
}

struct Trip {
    destination: Vec2,
    search: Option<AStar>,
    /// Last first.
    waypoints: Vec<Vec2>,
    /// Where and when it last made progress.
    progress: (Vec2, f32),
    /// A direction to shake loose in, and until when.
    detour: (Vec2, f32),
    times_jostled: u32,
    last_jostled: f32,
    /// Where it stopped, once it has.
    rest: Option<Vec2>,
}

impl Navigator {
    pub(crate) fn new(grid: Arc<Grid>) -> Self {
        Self { grid, crates: Vec::new(), trip: None }
    }

    pub(crate) fn crates(&self) -> &[Solid] {
        &self.crates
    }

    pub(crate) fn destination(&self) -> Option<Vec2> {
        self.trip.as_ref().map(|trip| trip.destination)
    }

    pub(crate) fn path(&self) -> impl Iterator<Item = Vec2> {
        self.trip.iter().flat_map(|trip| trip.waypoints.iter().rev().copied())
    }

    pub(crate) fn stop(&mut self) {
        self.trip = None;
    }

    /// Notes the crates that the agent has just seen or touched, and plans again if one is in its way.
    pub(crate) fn discover(&mut self, knowledge: &Knowledge) {
        let seen = knowledge.fresh_sightings().iter().filter_map(|sighting| match sighting.thing {
            Thing::Crate { solid, .. } => Some(solid),
            _ => None,
        });
        let touched = knowledge.touches.iter().filter_map(|touch| match touch.touched {
            Touched::Crate { solid, .. } => Some(solid),
            _ => None,
        });
        for solid in seen.chain(touched) {
            if solid.top() <= knowledge.position.y + STEP || self.crates.iter().any(|known| known.base == solid.base) {
                continue;
            }
            if self.crates.len() == MAX_CRATES {
                self.crates.remove(0);
            }
            self.crates.push(solid);
            let starts = std::iter::once(knowledge.place()).chain(self.path());
            if starts.zip(self.path()).any(|(from, to)| crosses(&solid, from, to)) {
                self.stop();
            }
        }
    }

    pub(crate) fn is_straight_walk(&self, from: Vec2, to: Vec2) -> bool {
        self.grid.is_straight_walk(from, to) && !self.crates.iter().any(|solid| crosses(solid, from, to))
    }

    fn is_under_a_crate(&self, cell: usize) -> bool {
        let (centre, margin) = (self.grid.frame.centre(cell), self.grid.frame.margin());
        self.crates.iter().any(|solid| solid.clearance(centre).0 < margin)
    }

    /// This tick's move towards a place, until the agent is `within` that distance of it.
    pub(crate) fn towards(
        &mut self,
        destination: Vec2,
        within: f32,
        knowledge: &Knowledge,
        random: &mut Random,
    ) -> Way {
        let place = knowledge.place();
        let slack = (0.2 * place.distance(destination)).max(0.5);
        let is_current = |trip: &Trip| {
            trip.destination.distance(destination) <= slack
                && trip
                    .rest
                    .is_none_or(|rest| rest.distance(place) < 1.0 && trip.destination.distance(destination) <= 1.0)
        };
        let mut trip = self.trip.take().filter(is_current).unwrap_or_else(|| self.plan(destination, knowledge));
        self.resume_search(&mut trip, knowledge);
        let way =
            if trip.search.is_some() { Way::Go(Vec2::ZERO) } else { self.follow(&mut trip, within, knowledge, random) };
        // A trip that ends where the destination was a while ago has not arrived.
        let is_stale = way == Way::Arrived && trip.destination.distance(destination) > 1.0;
        self.trip = (!is_stale).then_some(trip);
        if is_stale { Way::Go(Vec2::ZERO) } else { way }
    }

    fn plan(&self, destination: Vec2, knowledge: &Knowledge) -> Trip {
        let (place, now) = (knowledge.place(), knowledge.now);
        let mut trip = Trip {
            destination,
            search: None,
            waypoints: Vec::new(),
            progress: (place, now),
            detour: (Vec2::ZERO, 0.0),
            times_jostled: 0,
            last_jostled: f32::NEG_INFINITY,
            rest: None,
        };
        self.route(&mut trip, knowledge);
        trip
    }

    fn route(&self, trip: &mut Trip, knowledge: &Knowledge) {
        let (grid, place) = (&self.grid, knowledge.place());
        trip.waypoints.clear();
        let is_level =
            |cell| (grid.ground(cell) - knowledge.position.y).abs() <= 2.0 * STEP && !self.is_under_a_crate(cell);
        let start = grid.nearest(place, 2.0 * grid.frame.margin(), is_level);
        let Some(start) = start.filter(|_| !self.is_straight_walk(place, trip.destination)) else {
            return trip.waypoints.push(trip.destination);
        };
        let is_reachable = |cell| grid.are_connected(start, cell) && !self.is_under_a_crate(cell);
        trip.search =
            grid.nearest(trip.destination, NEAR_ENOUGH, is_reachable).map(|goal| AStar::new(grid, start, goal));
    }

    fn resume_search(&self, trip: &mut Trip, knowledge: &Knowledge) {
        let Some(search) = &mut trip.search else { return };
        trip.progress = (knowledge.place(), knowledge.now);
        if let Search::Found(turns) = search.resume(&self.grid, &self.crates, SEARCH_BUDGET) {
            trip.search = None;
            trip.waypoints = self.smooth(turns.into_iter().map(|cell| self.grid.frame.centre(cell)));
            if self.grid.frame.centre(self.grid.frame.cell(trip.destination)) == trip.waypoints[0] {
                trip.waypoints[0] = trip.destination;
            }
        }
    }

    /// Drops each turn that a straight walk can skip.
    fn smooth(&self, turns: impl Iterator<Item = Vec2>) -> Vec<Vec2> {
        let mut kept: Vec<Vec2> = Vec::new();
        for turn in turns {
            if matches!(kept[..], [.., before, _] if self.is_straight_walk(turn, before)) {
                kept.pop();
            }
            kept.push(turn);
        }
        kept
    }

    fn follow(&self, trip: &mut Trip, within: f32, knowledge: &Knowledge, random: &mut Random) -> Way {
        let (place, now) = (knowledge.place(), knowledge.now);
        let looks_ahead = knowledge.turns.is_due(knowledge.tick, SHORT_CUT_EVERY);
        while let [.., after, next] = trip.waypoints[..]
            && (next.distance(place) < WAYPOINT_RADIUS || (looks_ahead && self.is_straight_walk(place, after)))
        {
            trip.waypoints.pop();
        }
        let within = within.max(WAYPOINT_RADIUS) + (trip.times_jostled as f32 * CROWD_METRES).min(MAX_CROWD_METRES);
        let next = match trip.waypoints[..] {
            [last] if last.distance(place) <= within => None,
            _ => trip.waypoints.last().copied(),
        };
        let Some(next) = next else {
            trip.waypoints.clear();
            trip.rest.get_or_insert(place);
            return Way::Arrived;
        };
        let ahead = (next - place).normalize_or_zero();
        let body = knowledge.touches.iter().find(|touch| matches!(touch.touched, Touched::Agent(_)));
        if let Some(touch) = body.filter(|_| now >= trip.detour.1) {
            // Passing head-on bodies on the right lets two who meet choose opposite sides.
            let side = if direction(touch.heading).dot(right_of(ahead)) > 0.3 { -1.0 } else { 1.0 };
            trip.detour = ((right_of(direction(touch.heading)) * side + ahead * 0.4).normalize_or_zero(), now + 0.15);
        }
        trip.last_jostled = if body.is_some() { now } else { trip.last_jostled };
        self.check_progress(trip, ahead, knowledge, random);
        Way::Go(if now < trip.detour.1 { trip.detour.0 } else { ahead })
    }

    fn check_progress(&self, trip: &mut Trip, ahead: Vec2, knowledge: &Knowledge, random: &mut Random) {
        let (place, now) = (knowledge.place(), knowledge.now);
        let usual = PROGRESS_METRES.min(0.4 * knowledge.setting.rules.run_speed * PROGRESS_SECONDS);
        if now - trip.progress.1 < PROGRESS_SECONDS {
            return;
        }
        let (before, is_jostled) = (trip.progress.0, now - trip.last_jostled < PROGRESS_SECONDS);
        let gain = match trip.waypoints[..] {
            [last] => last.distance(before) - last.distance(place),
            _ => before.distance(place),
        };
        trip.progress = (place, now);
        if gain >= usual {
            return;
        }
        trip.times_jostled += u32::from(is_jostled && trip.destination.distance(place) < MAX_CROWD_METRES);
        let aside = heading(ahead) + random.sign() * random.between(60.0, 150.0);
        trip.detour = (direction(aside), now + random.between(0.2, 0.5));
        self.route(trip, knowledge);
    }
}

/// Whether a soldier who walks the segment brushes the solid. One who already touches it may walk away.
fn crosses(solid: &Solid, from: Vec2, to: Vec2) -> bool {
    let (centre, reach) = (flat(solid.base), solid.reach().length() + RADIUS);
    let nearest = nearest_on_segment(centre, from, to);
    if nearest.distance_squared(centre) > reach * reach {
        return false;
    }
    let (way, length) = (to - from).normalize_and_length();
    let middle = nearest.distance(from);
    let (mut along, end) = ((middle - reach).max(0.0), (middle + reach).min(length));
    while along <= end {
        let clearance = solid.clearance(from + way * along).0;
        if clearance < RADIUS - 0.1 {
            return true;
        }
        along += (clearance - RADIUS).max(0.15);
    }
    false
}
