//! How far it is to walk to a place, round the crates that the agent knows.

use std::borrow::Cow;

use muss_paths::{Budget, Destination, Gait, Obstacles, Route, whole_route};
use muss_protocol::{
    Solid, Vec2, Vec3,
    geometry::{flat, lift},
    soldier::RADIUS,
};

use super::{
    navigator::height_of,
    objects::without_old_objects,
    own_map::{CLEARANCE, OwnMap},
    survey::Survey,
};

/// A question that has done this much work gives up, and answers that there is no way.
const MAX_WORK: u64 = 20_000_000;
/// The work of searching one cell, of trying a straight walk, and of putting a pile of crates on the map.
const CELL_WORK: u64 = 50;
const WALK_WORK: u64 = 200;
const BARRIER_WORK: u64 = 400_000;
/// A mesh cannot hold crates, so there a way past one may also go round this many others that are this near.
const MAX_NEIGHBOURS: usize = 32;
const NEIGHBOUR_METRES: f32 = 12.0;

impl Survey<'_> {
    /// With no other way, it counts on objects that it has not seen for a while to have gone, as a walk does.
    pub(super) fn path_length(&self, place: Vec2) -> Option<f32> {
        if self.obstacle(place).is_some() {
            return None;
        }
        self.path_length_on(self.map, place).or_else(|| {
            let hoped_for = without_old_objects(self.map, self.knowledge)?;
            self.add_work(BARRIER_WORK);
            self.path_length_on(&hoped_for, place)
        })
    }

    fn path_length_on(&self, map: &OwnMap, place: Vec2) -> Option<f32> {
        let feet =
            self.own_ground.map_or(self.knowledge.position, |ground| self.knowledge.position.with_y(ground.point.y));
        // Crates that close a way go on a copy of the map, so that asking does not change how the agent walks.
        let mut map = Cow::Borrowed(map);
        loop {
            let route = self.route(&map, feet, place)?;
            let shortfall = flat(route.first().map_or(feet, |end| end.point)).distance(place);
            if shortfall > self.reach() {
                return None;
            }
            match self.length_of(&route, &map, feet) {
                Ok(metres) => return Some(metres + shortfall),
                Err(solid) => {
                    self.add_work(BARRIER_WORK);
                    if !map.to_mut().add_barrier(&solid) {
                        return None;
                    }
                }
            }
        }
    }

    fn route(&self, map: &OwnMap, feet: Vec3, place: Vec2) -> Option<Route> {
        let cells = (MAX_WORK.checked_sub(self.work())? / CELL_WORK) as u32;
        let mut budget = Budget::new(cells);
        let destination = Destination::new(place, height_of(place, self.knowledge));
        let route = whole_route(map.terrain(), map, feet, destination, &mut budget);
        self.add_work(u64::from(cells - budget.left()) * CELL_WORK);
        route
    }

    /// The length of a route with its detours round crates, or else a crate that has no detour.
    fn length_of(&self, route: &Route, map: &OwnMap, feet: Vec3) -> Result<f32, Solid> {
        let mut metres = 0.0;
        let mut at = feet;
        let mut in_the_way = None;
        for (index, next) in route.iter().enumerate().rev() {
            if next.gait == Gait::Walk && in_the_way.is_none() {
                self.add_work(WALK_WORK);
                // A route on a grid already goes round the barriers, though it may brush them.
                let counts = |solid: &&Solid| map.terrain().is_mesh() || !map.barriers().contains(solid);
                in_the_way = map.crates.blocking(at, flat(next.point)).find(counts).copied();
            }
            let walks_on = route[..index].last().is_some_and(|after_next| after_next.gait == Gait::Walk);
            if in_the_way.is_some() && walks_on && map.any_near(next.point, RADIUS) {
                continue;
            }
            metres += match in_the_way.take() {
                Some(solid) => self.detour(&solid, map, at, next.point).ok_or(solid)?,
                None => at.distance(next.point),
            };
            at = next.point;
        }
        Ok(metres)
    }

    fn detour(&self, solid: &Solid, map: &OwnMap, from: Vec3, to: Vec3) -> Option<f32> {
        let round = |crates: &[&Solid]| {
            self.shortest_by(crates.iter().flat_map(|solid| solid.corners(CLEARANCE)), map, from, flat(to))
        };
        let round_it_alone = round(&[solid]);
        if round_it_alone.is_some() || !map.terrain().is_mesh() {
            return round_it_alone;
        }
        let mut crates: Vec<_> = map.crates.near(flat(solid.base), flat(solid.base), NEIGHBOUR_METRES).collect();
        crates.sort_by_key(|other| other.base.distance_squared(solid.base).to_bits());
        crates.truncate(MAX_NEIGHBOURS);
        round(&crates)
    }

    /// The length of the shortest way that turns only at these corners, by A*.
    fn shortest_by(&self, corners: impl Iterator<Item = Vec2>, map: &OwnMap, from: Vec3, to: Vec2) -> Option<f32> {
        let mut open: Vec<_> = corners.chain([to]).map(|place| (place, f32::INFINITY)).collect();
        let mut at = flat(from);
        let mut walked = 0.0;
        while at != to {
            for (place, metres) in &mut open {
                let by_here = walked + at.distance(*place);
                if by_here < *metres {
                    self.add_work(WALK_WORK);
                    if map.is_straight_walk(lift(at, from.y), *place) {
                        *metres = by_here;
                    }
                }
            }
            let best = (0..open.len()).min_by_key(|&index| (open[index].1 + open[index].0.distance(to)).to_bits())?;
            (at, walked) = open.swap_remove(best);
            if walked.is_infinite() || self.work() > MAX_WORK {
                return None;
            }
        }
        Some(walked)
    }
}
