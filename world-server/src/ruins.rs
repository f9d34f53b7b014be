//! The solids that have been destroyed, and the debris that vehicles push about. No sense reports debris.

use std::{collections::BTreeMap, sync::Arc};

use muss_protocol::{
    Random, Setting, Solid, SolidKind, Vec2,
    geometry::{flat, heading},
    wire,
};

use crate::{
    body::Body,
    point_grid::PointGrid,
    state_hash::{State, StateHash},
    terrain::Terrain,
};

/// Once there are this many pieces, a solid that falls leaves none.
pub(crate) const MAX_DEBRIS: usize = 20_000;
const PIECES_PER_RUIN: usize = 12;
const PIECE_RADIUS: f32 = 0.4;
/// The share of its speed that a vehicle loses for each metre that it pushes a piece.
const PIECE_DRAG: f32 = 0.004;

pub(crate) struct SolidDamage {
    pub solid: u32,
    pub damage: f32,
    /// The direction of the shot or of the vehicle, in which the solid falls.
    pub direction: Vec2,
}

pub(crate) struct Ruins {
    pub fallen: Vec<wire::Ruin>,
    pub debris: Vec<Vec2>,
    /// The damage so far, by solid.
    damage: BTreeMap<u32, f32>,
    grid: PointGrid,
    /// Whether debris has moved since `grid` was built.
    has_moved: bool,
    random: Random,
}

impl Ruins {
    pub(crate) fn new(debris: Vec<Vec2>, seed: u64) -> Self {
        Self {
            fallen: Vec::new(),
            debris,
            damage: BTreeMap::new(),
            grid: PointGrid::default(),
            has_moved: true,
            random: Random::new(Random::derive_seed(seed, ":ruins")),
        }
    }

    /// The terrain is shared with the plan until the first solid falls.
    pub(crate) fn apply_damage(&mut self, hit: &SolidDamage, tick: u32, setting: &Setting, terrain: &mut Arc<Terrain>) {
        let Some(solid) = setting.level.solids.get(hit.solid as usize).filter(|solid| solid.can_fall()) else {
            return;
        };
        let damage = self.damage.entry(hit.solid).or_default();
        let was_standing = *damage < solid.health;
        *damage += hit.damage;
        if was_standing && *damage >= solid.health {
            Arc::make_mut(terrain).remove(hit.solid);
            self.fallen.push(wire::Ruin { solid: hit.solid, tick, heading: heading(hit.direction) });
            if solid.kind != SolidKind::Tree {
                self.scatter(solid, setting.level.size / 2.0);
            }
        }
    }

    fn scatter(&mut self, solid: &Solid, fence: Vec2) {
        for _ in 0..PIECES_PER_RUIN.min(MAX_DEBRIS.saturating_sub(self.debris.len())) {
            let share = Vec2::new(self.random.between(-1.0, 1.0), self.random.between(-1.0, 1.0));
            let place = flat(solid.base) + solid.reach() * share;
            let (clearance, out) = solid.clearance(place);
            self.debris.push((place - out * clearance.max(0.0)).clamp(-fence, fence));
        }
        self.has_moved = true;
    }

    /// Moving vehicles push pieces aside, and drive over those that have nowhere to go.
    pub(crate) fn push_debris(&mut self, bodies: &mut [Body], terrain: &Terrain) {
        if std::mem::take(&mut self.has_moved) {
            self.grid.rebuild((0..).zip(self.debris.iter().copied()));
        }
        for vehicle in bodies.iter_mut().filter(|body| body.hull.is_some() && body.velocity != Vec2::ZERO) {
            let place = vehicle.place();
            let reach = vehicle.radius() + PIECE_RADIUS;
            self.grid.near(place, reach, |piece, offset| {
                let pushed = place + offset.normalize_or(Vec2::X) * reach;
                if terrain.has_room_for_debris(pushed) {
                    self.debris[piece as usize] = pushed;
                    vehicle.velocity *= 1.0 - PIECE_DRAG * (reach - offset.length());
                    self.has_moved = true;
                }
            });
        }
    }
}

impl State for Ruins {
    fn add_to(&self, hash: &mut StateHash) {
        // What has fallen follows from the damage, and the grid from the debris.
        let Self { debris, damage, random, fallen: _, grid: _, has_moved: _ } = self;
        hash.add(debris).add_all(damage.keys()).add_all(damage.values()).add(random);
    }
}
