//! The shared map, with what one agent has found out for itself: crates, and walls that have fallen.

use std::sync::Arc;

use muss_paths::{Map, Obstacles, blocks_walk};
use muss_protocol::{
    Level, Solid, Vec2, Vec3,
    geometry::{direction, flat, lift},
    soldier::{self, RADIUS},
};

use super::crates::KnownCrates;
use crate::knowledge::Knowledge;

/// How far from a crate an agent's centre passes when it steps round it.
pub(super) const CLEARANCE: f32 = RADIUS + 0.15;
/// When a crate becomes a barrier, so do up to this many crates within this distance of it.
const MAX_PILE: usize = 8;
const PILE_METRES: f32 = 6.0;
/// After this many changes, an agent starts again from the shared map.
const MAX_CHANGES: usize = 64;

#[derive(Clone)]
pub(super) struct OwnMap {
    shared: Arc<Map>,
    pub crates: KnownCrates,
    changed: Option<Box<ChangedMap>>,
}

/// One agent's copy of the map, and the changes that it has made to it.
#[derive(Clone)]
struct ChangedMap {
    map: Map,
    /// The crates that could not be stepped round, and that searches must therefore avoid.
    barriers: Vec<Solid>,
    /// The indices, among the level's solids, of those that the agent knows to be destroyed.
    fallen: Vec<usize>,
}

impl OwnMap {
    pub(super) fn new(shared: Arc<Map>) -> Self {
        Self { shared, crates: KnownCrates::default(), changed: None }
    }

    /// The map that searches run on. Of the crates, it has only the barriers.
    pub(super) fn terrain(&self) -> &Map {
        self.changed.as_ref().map_or(&self.shared, |changed| &changed.map)
    }

    /// Whether a straight walk is clear of both the terrain and the known crates.
    pub(super) fn is_straight_walk(&self, from: Vec3, to: Vec2) -> bool {
        self.terrain().is_straight_walk(from, to) && self.one_blocking(from, to).is_none()
    }

    /// Whether a straight walk is clear, ends on the storey of `to`, and crosses no ground that costs extra.
    pub(super) fn is_short_cut(&self, from: Vec3, to: Vec3) -> bool {
        self.terrain().is_short_cut(from, to) && self.one_blocking(from, flat(to)).is_none()
    }

    /// The shortest way past a crate by its corners, as the first and the last of them, which may be the same.
    /// Other crates beyond this one are dealt with when the agent gets there.
    pub(super) fn way_round(&self, solid: &Solid, from: Vec3, to: Vec2) -> Option<[Vec3; 2]> {
        let corners = solid.corners(CLEARANCE).map(|corner| lift(corner, from.y));
        // Each corner is paired with the one before it, with itself, and with the one after it.
        let mut ways: [_; 12] = std::array::from_fn(|way| [corners[way / 3], corners[(way / 3 + way % 3 + 3) % 4]]);
        let length = |&[first, last]: &[Vec3; 2]| from.distance(first) + first.distance(last) + flat(last).distance(to);
        ways.sort_by_key(|way| length(way).to_bits());
        ways.into_iter().find(|&[first, last]| {
            !blocks_walk(solid, last, to)
                && self.is_straight_walk(from, flat(first))
                && self.is_straight_walk(first, flat(last))
                && self.terrain().is_straight_walk(last, to)
        })
    }

    /// Puts a crate and its neighbours on the map. Returns `false` if the crate was there already.
    pub(super) fn add_barrier(&mut self, solid: &Solid) -> bool {
        if self.barriers().contains(solid) {
            return false;
        }
        let changed = ChangedMap::for_writing(&mut self.changed, &self.shared);
        let pile = self.crates.near(flat(solid.base), flat(solid.base), PILE_METRES).take(MAX_PILE);
        for solid in std::iter::once(solid).chain(pile) {
            if !changed.barriers.contains(solid) {
                changed.barriers.push(*solid);
                changed.map.block(solid);
            }
        }
        true
    }

    /// Takes solids off the map that searches run on. Returns whether any of them was a barrier.
    pub(super) fn remove_barriers(&mut self, gone: &[Solid], level: &Level) -> bool {
        let Some(changed) = &mut self.changed else { return false };
        let ChangedMap { map, barriers, fallen } = &mut **changed;
        let count = barriers.len();
        barriers.retain(|barrier| !gone.contains(barrier));
        if barriers.len() == count {
            return false;
        }
        // Blocking cells again is much cheaper than opening some, which finds the regions of the whole level anew.
        *map = Map::clone(&self.shared);
        for &index in &*fallen {
            let standing = level.solids.iter().enumerate().filter(|(index, _)| !fallen.contains(index));
            map.clear(&level.solids[index], level, standing.map(|(_, solid)| solid));
        }
        for barrier in barriers {
            map.block(barrier);
        }
        true
    }

    /// If the agent has just seen straight through a solid, this takes that solid off the map and returns `true`.
    pub(super) fn remove_fallen_solid(&mut self, knowledge: &Knowledge) -> bool {
        if self.shared.destructible_solids().is_empty() || !knowledge.has_just_looked() {
            return false;
        }
        let Some(index) = self.solid_seen_through(knowledge) else { return false };
        let level = &knowledge.setting.level;
        let ChangedMap { map, barriers, fallen } = ChangedMap::for_writing(&mut self.changed, &self.shared);
        fallen.push(index);
        let standing = level.solids.iter().enumerate().filter(|(index, _)| !fallen.contains(index));
        map.clear(&level.solids[index], level, standing.map(|(_, solid)| solid).chain(&*barriers));
        true
    }

    /// Whether the agent knows that the level's solid with this index is destroyed.
    pub(super) fn has_fallen(&self, index: usize) -> bool {
        self.changed.as_ref().is_some_and(|changed| changed.fallen.contains(&index))
    }

    /// A solid that is still on the map, although the agent's line of sight passes through it.
    fn solid_seen_through(&self, knowledge: &Knowledge) -> Option<usize> {
        let eye_height = knowledge.position.y + soldier::eye(knowledge.crouching);
        let sight_range = knowledge.member().sight_range * knowledge.setting.rules.senses_boost.min(1.0);
        let clear_metres = knowledge.wall_ahead.unwrap_or(sight_range);
        let forward = direction(knowledge.facing);
        self.shared.destructible_solids().iter().copied().find(|index| {
            let solid = &knowledge.setting.level.solids[*index];
            let along = (flat(solid.base) - knowledge.place()).dot(forward).clamp(0.0, clear_metres);
            solid.clearance(knowledge.place() + forward * along).0 < -0.1
                && (solid.base.y..solid.top()).contains(&eye_height)
                && !self.has_fallen(*index)
        })
    }
}

impl Obstacles for OwnMap {
    fn any_near(&self, feet: Vec3, margin: f32) -> bool {
        self.crates.any_near(feet, margin)
    }

    fn one_blocking(&self, from: Vec3, to: Vec2) -> Option<&Solid> {
        self.crates.blocking(from, to).next()
    }

    fn barriers(&self) -> &[Solid] {
        self.changed.as_ref().map_or(&[], |changed| &changed.barriers)
    }
}

impl ChangedMap {
    /// Makes a fresh copy of the shared map if there is no copy yet, or if the copy has had too many changes.
    fn for_writing<'a>(slot: &'a mut Option<Box<Self>>, shared: &Map) -> &'a mut Self {
        if slot.as_ref().is_some_and(|changed| changed.barriers.len() + changed.fallen.len() >= MAX_CHANGES) {
            *slot = None;
        }
        slot.get_or_insert_with(|| Box::new(Self { map: shared.clone(), barriers: Vec::new(), fallen: Vec::new() }))
    }
}
