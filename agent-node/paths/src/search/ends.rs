//! Choosing the cells, or the points of a mesh, between which a search runs.

use muss_protocol::{
    IVec2, Vec2, Vec3,
    geometry::{flat, lift},
    soldier::{RADIUS, STEP},
};

use crate::{
    grid::Grid,
    mesh::{Mesh, MeshPoint, STOREY},
    obstacles::Obstacles,
};

/// If a destination cannot be reached, a place up to this many metres from it is taken instead.
const NEAR_ENOUGH: f32 = 12.0;

pub(super) enum Ends<P> {
    Between {
        start: P,
        goal: P,
    },
    /// No search is needed, or the walker is off the map.
    Straight,
    Unreachable,
}

pub(super) fn on_grid(grid: &Grid, obstacles: &dyn Obstacles, feet: Vec3, place: Vec2) -> Ends<IVec2> {
    if grid.is_straight_walk(flat(feet), place) && !obstacles.any_near(lift(place, feet.y), RADIUS) {
        return Ends::Straight;
    }
    let margin = grid.layout.margin();
    let is_free = |cell, ground| !obstacles.any_near(lift(grid.layout.centre(cell), ground), margin);
    let can_start = |cell, ground: f32| (ground - feet.y).abs() <= 2.0 * STEP && is_free(cell, ground);
    let Some(start) = grid.nearest_cell(flat(feet), 2.0 * margin, can_start) else { return Ends::Straight };
    let can_end = |cell, ground| grid.are_connected(start, cell) && is_free(cell, ground);
    match grid.nearest_cell(place, NEAR_ENOUGH, can_end) {
        Some(goal) => Ends::Between { start, goal },
        None => Ends::Unreachable,
    }
}

pub(super) fn on_mesh(
    mesh: &Mesh,
    obstacles: &dyn Obstacles,
    feet: Vec3,
    place: Vec2,
    height: Option<f32>,
) -> Ends<MeshPoint> {
    let Some(start) = mesh.locate(feet) else { return Ends::Straight };
    let is_reachable = |goal: &MeshPoint| mesh.can_reach(start.polygon, goal.polygon);
    let storeys_off = |goal: &MeshPoint| (goal.point.y - height.unwrap_or(0.0)).abs() / STOREY;
    // With a height given, the right storey matters most. With none, the lower storey only breaks near ties.
    let penalty = |goal: &MeshPoint| {
        let for_height = match height {
            Some(_) => storeys_off(goal).floor() * NEAR_ENOUGH,
            None => storeys_off(goal) / 8.0,
        };
        (flat(goal.point).distance(place) + for_height).to_bits()
    };
    let best_within = |metres| mesh.points_near(place, metres).filter(is_reachable).min_by_key(penalty);
    let close_by = best_within(2.0 * RADIUS).filter(|goal| height.is_none() || storeys_off(goal) < 1.0);
    let Some(mut goal) = close_by.or_else(|| best_within(NEAR_ENOUGH)) else { return Ends::Unreachable };
    if let Some(solid) = obstacles.one_blocking(goal.point, flat(goal.point)) {
        let (clearance, outwards) = solid.clearance(flat(goal.point));
        let beside_it = goal.point + lift(outwards * (RADIUS + 0.1 - clearance), 0.0);
        goal = mesh.locate(beside_it).filter(is_reachable).unwrap_or(goal);
    }
    Ends::Between { start, goal }
}
