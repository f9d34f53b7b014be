//! One agent's way to its destination, tick by tick.

use std::sync::Arc;

use muss_protocol::{
    Command, Random, Solid, Task, Thing, Touched, Vec2, Vec3,
    geometry::{direction, flat, heading, lift},
};

use super::{
    Budget, Gait, Map, SEARCH_BUDGET,
    avoidance::Avoidance,
    own_map::OwnMap,
    planner::Destination,
    route::Waypoint,
    trip::{Trip, WAYPOINT_RADIUS},
};
use crate::knowledge::Knowledge;

/// An agent is held up when it has not gone this far in this time.
const PROGRESS_METRES: f32 = 1.0;
const PROGRESS_SECONDS: f32 = 1.0;
/// How far out from its destination an agent stops, for each time that other bodies have held it up.
const CROWD_METRES: f32 = 0.6;
const MAX_CROWD_METRES: f32 = 9.0;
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
    walk: Option<Walk>,
    avoidance: Avoidance,
    /// These are for this tick: the height of the feet, the work left, and the buttons that the way calls for.
    height: f32,
    budget: Budget,
    jumps: bool,
    crouches: bool,
}

struct Walk {
    destination: Vec2,
    /// Where and when it last made progress.
    progress: (Vec3, f32),
    /// A direction to shake loose in, and until when.
    detour: (Vec2, f32),
    times_jostled: u32,
    /// Where it stopped, once it has.
    rest: Option<Vec2>,
}

impl Navigator {
    pub(crate) fn new(map: Arc<Map>) -> Self {
        let (trip, walk, avoidance, height, jumps, crouches) = Default::default();
        Self { map: OwnMap::new(map), trip, walk, avoidance, height, budget: Budget(SEARCH_BUDGET), jumps, crouches }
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
        (self.jumps, self.crouches) = (false, false);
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

    /// Adds the jump or the crouch that this tick's way calls for.
    pub(crate) fn assist(&self, command: Command) -> Command {
        Command { jump: command.jump || self.jumps, crouch: command.crouch || self.crouches, ..command }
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
        let mut walk =
            self.walk.take().filter(|walk| walk.serves(destination, knowledge.place())).unwrap_or_else(|| {
                self.trip.reset();
                let progress = (knowledge.position, knowledge.now);
                Walk { destination, progress, detour: (Vec2::ZERO, 0.0), times_jostled: 0, rest: None }
            });
        let to = || Destination { place: walk.destination, height: height_of(walk.destination, knowledge) };
        let way = if self.trip.prepare(&mut self.map, knowledge, to, &mut self.budget) {
            self.follow(&mut walk, within, knowledge, random)
        } else {
            walk.progress = (knowledge.position, knowledge.now);
            Way::Go(Vec2::ZERO)
        };
        // A walk that ends where the destination was a while ago has not arrived.
        let is_stale = way == Way::Arrived && walk.destination.distance(destination) > 1.0;
        self.walk = (!is_stale).then_some(walk);
        if is_stale { Way::Go(Vec2::ZERO) } else { way }
    }

    fn follow(&mut self, walk: &mut Walk, within: f32, knowledge: &Knowledge, random: &mut Random) -> Way {
        let (place, now) = (knowledge.place(), knowledge.now);
        let within = within.max(WAYPOINT_RADIUS) + (walk.times_jostled as f32 * CROWD_METRES).min(MAX_CROWD_METRES);
        let next = match self.trip.route[..] {
            [last] if flat(last.point).distance(place) <= within && last.gait == Gait::Walk => None,
            _ => self.trip.route.last().copied(),
        };
        let Some(next) = next else {
            self.trip.route.clear();
            walk.rest.get_or_insert(place);
            return Way::Arrived;
        };
        let (ahead, metres) = (flat(next.point) - place).normalize_and_length();
        self.check_progress(walk, next, knowledge, random);
        self.jumps = next.gait == Gait::Jump && self.trip.leg_began == now;
        let movement = match next.gait {
            Gait::Walk if now < walk.detour.1 => walk.detour.0,
            Gait::Walk => self.avoidance.steer(ahead, metres, &self.map, knowledge),
            _ => ahead,
        };
        self.crouches =
            next.gait == Gait::Walk && self.map.ground().is_low(knowledge.position + lift(movement * DUCK_METRES, 0.0));
        Way::Go(movement)
    }

    fn check_progress(&mut self, walk: &mut Walk, next: Waypoint, knowledge: &Knowledge, random: &mut Random) {
        let (feet, now, rules) = (knowledge.position, knowledge.now, &knowledge.setting.rules);
        if now - walk.progress.1 < PROGRESS_SECONDS {
            return;
        }
        let (before, _) = std::mem::replace(&mut walk.progress, (feet, now));
        let gain = match self.trip.route[..] {
            [last] => flat(last.point - before).length() - flat(last.point - feet).length(),
            _ => before.distance(feet),
        };
        let speed = if knowledge.crouching { rules.crouch_speed } else { rules.run_speed };
        if gain >= PROGRESS_METRES.min(0.4 * speed * PROGRESS_SECONDS) {
            return;
        }
        let is_jostled = now - self.avoidance.last_hindered < PROGRESS_SECONDS;
        walk.times_jostled += u32::from(is_jostled && knowledge.distance(walk.destination) < MAX_CROWD_METRES);
        let side = if is_jostled { -1.0 } else { random.sign() };
        let aside = heading(flat(next.point - feet)) + side * random.between(60.0, 150.0);
        walk.detour = (direction(aside), now + random.between(0.2, 0.5));
        self.trip.reset();
    }
}

impl Walk {
    /// Whether it goes near enough to a destination that has moved.
    fn serves(&self, destination: Vec2, place: Vec2) -> bool {
        let moved = self.destination.distance(destination);
        moved <= (0.2 * place.distance(destination)).max(0.5)
            && self.rest.is_none_or(|rest| rest.distance(place) < 1.0 && moved <= 1.0)
    }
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
