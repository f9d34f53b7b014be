//! Takes out of a level those solids that give way, where they would be in the way of what the scenario puts there.

use std::collections::BTreeSet;

use muss_protocol::{Solid, Vec2};
use muss_sandbox::{Field, Table};

use super::{level::COORDINATE, things::read_pair};
use crate::{objects::MAX_OBJECTS, point_grid::PointGrid};

/// The room that is left around an agent, an object or the middle of a zone.
const ROOM: f32 = 2.0;
/// A group of agents spreads over this many metres for the square root of its count.
const GROUP_SPREAD: f32 = 0.85;
const MAX_ROOM: f32 = 200.0;

/// Each of the `solids` comes with its `gives_way`. Those with one number go together, so a symmetric level stays so.
pub(super) fn keep_clear(scenario: &Table, solids: Vec<(Solid, Option<u32>)>) -> Vec<Solid> {
    let mut in_the_way = BTreeSet::new();
    if solids.iter().any(|(_, group)| group.is_some()) {
        let clearings = clearings(scenario);
        let widest = clearings.iter().map(|&(_, radius)| radius).fold(0.0, f32::max);
        let mut grid = PointGrid::default();
        grid.rebuild(clearings.iter().zip(0..).map(|(&(place, _), index)| (index, place)));
        for (solid, group) in solids.iter().filter_map(|(solid, group)| Some((solid, (*group)?))) {
            grid.near(Vec2::new(solid.base.x, solid.base.z), solid.reach().length() + widest, |index, _| {
                let (place, radius) = clearings[index as usize];
                if solid.clearance(place).0 < radius {
                    in_the_way.insert(group);
                }
            });
        }
    }
    solids
        .into_iter()
        .filter(|(_, group)| group.is_none_or(|group| !in_the_way.contains(&group)))
        .map(|(solid, _)| solid)
        .collect()
}

/// Places, each with the radius to keep free. A mistake in these tables is reported when they are read in full.
fn clearings(scenario: &Table) -> Vec<(Vec2, f32)> {
    let entries = |key| scenario.list(key, MAX_OBJECTS).unwrap_or_default();
    let number = |field: Option<Field>| field.and_then(|field| field.number(0.0..=f32::MAX).ok()).unwrap_or(0.0);
    let mut clearings = Vec::new();
    let mut add = |at: Option<Field>, spread: f32| {
        let place = at.map_or(Ok(Vec2::ZERO), |at| read_pair(&at, COORDINATE));
        clearings.extend(place.ok().map(|place| (place, (ROOM + spread).min(MAX_ROOM))));
    };
    for agent in entries("agents") {
        let of_role = || scenario.get("roles")?.key(&agent.key("role")?.text().ok()?)?.key("at");
        add(agent.key("at").or_else(of_role), GROUP_SPREAD * number(agent.key("count")).sqrt());
    }
    for object in entries("objects") {
        let size = object.key("size").and_then(|size| size.numbers(COORDINATE).ok());
        add(object.key("at"), size.map_or(number(object.key("radius")), |[x, _, z]| Vec2::new(x, z).length() / 2.0));
    }
    // A clearing would give a hidden zone away.
    let is_hidden = |zone: &Field| zone.key("hidden").is_some_and(|hidden| hidden.boolean() == Ok(true));
    for zone in entries("zones").iter().filter(|zone| !is_hidden(zone)) {
        add(zone.key("at"), 0.0);
    }
    clearings
}
