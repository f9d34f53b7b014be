//! One agent's way to its destination, tick by tick.

use std::sync::Arc;

use muss_protocol::{
    Command, Random, Solid, Task, Thing, Touched, Vec2,
    geometry::{direction, flat, heading, lift},
};

use super::{
    Budget, Gait, Map, SEARCH_BUDGET,
    avoidance::Avoidance,
    own_map::OwnMap,
    planner::Destination,
    progress::{Progress, has_cleared},
    trip::{Trip, WAYPOINT_RADIUS},
};
use crate::knowledge::Knowledge;

/// How far ahead of a low ceiling it crouches.
const DUCK_METRES: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Way {
    /// The move stick in the world's axes, which is zero while the path is being searched.
    Go(Vec2),
    /// It is as near as it can get.
    Arrived,
}

pub(crate) struct Navigator {
    map: OwnMap,
    trip: Trip,
    walk: Option<Progress>,
    avoidance: Avoidance,
    /// These are for this tick: the height of the feet, the work left, and what else the way calls for.
    height: f32,
    budget: Budget,
    jumps: bool,
    crouches: bool,
    looks: Option<f32>,
}

impl Navigator {
    pub(crate) fn new(map: Arc<Map>) -> Self {
        let (trip, walk, avoidance, height, jumps, crouches, looks) = Default::default();
        Self {
            map: OwnMap::new(map),
            trip,
            walk,
            avoidance,
            height,
            budget: Budget(SEARCH_BUDGET),
            jumps,
            crouches,
            looks,
        }
    }

    pub(crate) fn crates(&self) -> &[Solid] {
        &self.map.crates.solids
    }

    pub(crate) fn destination(&self) -> Option<Vec2> {
        self.walk.as_ref().map(|walk| walk.destination)
    }

    pub(crate) fn path(&self) -> impl Iterator<Item = Vec2> {
        self.trip.route.iter().rev().map(|waypoint| flat(waypoint.point))
    }

    /// What its searches have done in this tick.
    pub(crate) fn work(&self) -> u32 {
        SEARCH_BUDGET - self.budget.0
    }

    pub(crate) fn stop(&mut self) {
        self.walk = None;
        self.trip.reset();
    }

    /// Begins a tick, and notes what the agent has just found to be other than the map says.
    pub(crate) fn discover(&mut self, knowledge: &Knowledge) {
        (self.height, self.budget) = (knowledge.position.y, Budget(SEARCH_BUDGET));
        (self.jumps, self.crouches, self.looks) = (false, false, None);
        for sighting in knowledge.fresh_sightings() {
            if let Thing::Crate { id, solid } = &sighting.thing {
                self.trip.is_leg_checked &= !self.map.crates.note(*id, solid);
            }
        }
        for touch in &knowledge.touches {
            if let Touched::Crate { id, solid } = &touch.touched {
                self.trip.is_leg_checked &= !self.map.crates.note(*id, solid);
            }
        }
        if self.map.notice_a_ruin(knowledge) {
            self.stop();
        }
    }

    /// Adds the jump, the crouch or the look that this tick's way calls for.
    pub(crate) fn assist(&self, command: Command) -> Command {
        let (jump, crouch) = (command.jump || self.jumps, command.crouch || self.crouches);
        Command { jump, crouch, look: command.look.or(self.looks), ..command }
    }

    /// On the storey that the agent is on.
    pub(crate) fn is_straight_walk(&self, from: Vec2, to: Vec2) -> bool {
        self.map.is_straight_walk(lift(from, self.height), to)
    }

    /// This tick's move towards a place, until the agent is `within` that distance of it.
    pub(crate) fn towards(
        &mut self,
        destination: Vec2,
        within: f32,
        knowledge: &Knowledge,
        random: &mut Random,
    ) -> Way {
        let current = self.walk.take().filter(|walk| walk.serves(destination, knowledge.place()));
        let mut walk = current.unwrap_or_else(|| {
            self.trip.reset();
            Progress::new(destination, knowledge)
        });
        let to = || Destination { place: walk.destination, height: height_of(walk.destination, knowledge) };
        let way = if self.trip.prepare(&mut self.map, knowledge, to, &mut self.budget) {
            self.follow(&mut walk, within.max(WAYPOINT_RADIUS), knowledge, random)
        } else {
            walk.excuse(knowledge);
            Way::Go(Vec2::ZERO)
        };
        // A walk that ends where the destination was a while ago has not arrived.
        let is_stale = way == Way::Arrived && walk.destination.distance(destination) > 1.0;
        self.walk = (!is_stale).then_some(walk);
        if is_stale { Way::Go(Vec2::ZERO) } else { way }
    }

    fn follow(&mut self, walk: &mut Progress, within: f32, knowledge: &Knowledge, random: &mut Random) -> Way {
        let (feet, now) = (knowledge.position, knowledge.now);
        let next = match self.trip.route[..] {
            [last] if last.gait == Gait::Walk && walk.is_near_enough(feet, flat(last.point), within, &self.map) => None,
            _ => self.trip.route.last().copied(),
        };
        let Some(next) = next else { return self.rest(walk, within, knowledge) };
        if walk.stalls(&self.trip.route, self.avoidance.last_hindered, knowledge, random) {
            self.trip.reset();
        }
        let (ahead, metres) = flat(next.point - feet).normalize_and_length();
        if next.gait != Gait::Walk {
            self.jumps = next.gait == Gait::Jump && self.trip.leg_began == now;
            return Way::Go(ahead);
        }
        let movement = walk.detour(now).unwrap_or_else(|| self.avoidance.steer(ahead, metres, &self.map, knowledge));
        self.crouches = self.map.ground().is_low(feet + lift(movement * DUCK_METRES, 0.0));
        // A mesh measures heights in voxels, and so may take a low ledge for a step.
        self.jumps = self.map.ground().grid().is_none() && movement == ahead && is_stopped_by_a_wall(ahead, knowledge);
        Way::Go(movement)
    }

    /// One whom a crowd has stopped short watches for it to clear.
    fn rest(&mut self, walk: &mut Progress, within: f32, knowledge: &Knowledge) -> Way {
        self.trip.route.clear();
        let way = walk.rest(within, knowledge.place());
        self.looks = way.map(heading);
        if way.is_some_and(|way| has_cleared(way, knowledge)) {
            *walk = Progress::new(walk.destination, knowledge);
            self.trip.reset();
        }
        Way::Arrived
    }
}

fn is_stopped_by_a_wall(ahead: Vec2, knowledge: &Knowledge) -> bool {
    knowledge.velocity.dot(ahead) < 0.2 * knowledge.setting.rules.run_speed
        && knowledge
            .touches
            .iter()
            .any(|touch| touch.touched == Touched::Wall && direction(touch.heading).dot(ahead) > 0.5)
}

/// The storey of a destination, if the agent's task gives it or the agent has seen something there.
fn height_of(destination: Vec2, knowledge: &Knowledge) -> Option<f32> {
    if let Some(Task::GoTo(place, height)) = knowledge.task
        && place == destination
    {
        return height;
    }
    let contacts = knowledge.memory.enemies.iter().chain(knowledge.memory.friends.iter());
    let seen = contacts.filter(|contact| contact.value.seen).map(|contact| contact.value.position);
    let mut points = knowledge.sightings.iter().map(|sighting| sighting.position).chain(seen);
    points.find(|&point| flat(point).distance_squared(destination) < 1.0).map(|point| point.y)
}
