//! A search that is not spread over ticks, for one who wants to know a path and not to walk it.

use muss_protocol::{
    Vec3,
    geometry::{flat, lift},
};

use super::{Beginning, Destination, PathSearch};
use crate::{
    budget::Budget,
    map::Map,
    obstacles::Obstacles,
    route::{Route, Waypoint},
};

/// Enough for the first step of a search through clusters.
const SLICE: u32 = 600;
/// The work of beginning a search, or of checking one leg, in cells.
const OVERHEAD: u32 = 16;
/// A straight line crosses this many cells for the work of searching one.
const CROSSED_PER_SEARCHED: u32 = 8;
/// A short cut may end at up to this many points of each leg.
const MAX_PIECES: f32 = 8.0;

/// A route whose every leg is refined. It may fall short of a destination that is blocked. `None` if no place near the
/// destination can be reached, or if the budget runs out.
pub fn whole_route(
    map: &Map,
    obstacles: &dyn Obstacles,
    feet: Vec3,
    to: Destination,
    budget: &mut Budget,
) -> Option<Route> {
    let mut ahead = Route::new();
    search(map, obstacles, feet, to, budget, &mut ahead)?;
    let mut route = Route::new();
    let mut at = feet;
    while let Some(next) = ahead.pop() {
        match next.unrefined {
            Some(levels) if !map.is_straight_walk(at, flat(next.point)) => {
                let leg = Destination::new(flat(next.point), None).with_max_levels(levels);
                search(map, obstacles, at, leg, budget, &mut ahead)?;
            }
            _ => {
                budget.spend(OVERHEAD).then_some(())?;
                route.push(Waypoint { unrefined: None, ..next });
                at = next.point;
            }
        }
    }
    if let Some(cell) = map.cell_size() {
        let points: Vec<_> = [feet].into_iter().chain(route.iter().map(|waypoint| waypoint.point)).collect();
        let backwards = straighten(&points, map, cell, budget)?;
        route = straighten(&backwards, map, cell, budget)?[1..].iter().copied().map(Waypoint::walk).collect();
    }
    route.reverse();
    Some(route)
}

/// Cuts the corners of a path on a grid, as a walker does on its way, and gives the path reversed. A cut may end past
/// a corner, which doing it again from the other end mends.
fn straighten(path: &[Vec3], map: &Map, cell: f32, budget: &mut Budget) -> Option<Vec<Vec3>> {
    let mut corner = *path.first()?;
    let mut previous = corner;
    let mut corners = vec![corner];
    for leg in path.windows(2) {
        let pieces = (leg[0].distance(leg[1]) / cell).ceil().clamp(1.0, MAX_PIECES) as u8;
        for point in (0..pieces).rev().map(|left| leg[1].lerp(leg[0], f32::from(left) / f32::from(pieces))) {
            budget.spend(1 + (corner.distance(point) / cell) as u32 / CROSSED_PER_SEARCHED).then_some(())?;
            if previous != corner && !map.is_short_cut(corner, point) {
                corner = previous;
                corners.push(corner);
            }
            previous = point;
        }
    }
    corners.push(previous);
    corners.reverse();
    Some(corners)
}

/// Runs one search to its end, and pushes its waypoints on `route`.
fn search(
    map: &Map,
    obstacles: &dyn Obstacles,
    feet: Vec3,
    to: Destination,
    budget: &mut Budget,
    route: &mut Route,
) -> Option<()> {
    budget.spend(OVERHEAD).then_some(())?;
    match PathSearch::begin(map, obstacles, feet, to) {
        Beginning::Straight => route.push(Waypoint::walk(lift(to.place, feet.y))),
        Beginning::Unreachable => return None,
        Beginning::Search(mut search) => {
            let mut has_ended = false;
            while !has_ended {
                let mut slice = Budget::new(SLICE);
                has_ended = search.resume(map, obstacles, feet, &mut slice, route);
                budget.spend(SLICE - slice.left()).then_some(())?;
            }
            search.recycle();
        }
    }
    Some(())
}
