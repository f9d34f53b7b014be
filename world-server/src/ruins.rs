//! What has been destroyed, and the debris that tanks push about. No sense reports debris.

use std::{collections::BTreeMap, sync::Arc};

use muss_protocol::{
    Random, Setting, Solid, SolidKind, Vec2,
    geometry::{flat, heading},
    tank, wire,
};

use crate::{body::Body, physics::Terrain, point_grid::PointGrid};

/// Beyond this, what falls leaves nothing.
pub(crate) const MAX_DEBRIS: usize = 20_000;
const PIECES_PER_RUIN: usize = 12;
const PIECE_RADIUS: f32 = 0.4;
/// The share of its speed that a tank loses for each metre that it pushes a piece.
const PIECE_DRAG: f32 = 0.004;

/// Damage to a solid.
pub(crate) struct Breach {
    pub solid: u32,
    pub damage: f32,
    /// The way that the blow went.
    pub way: Vec2,
}

pub(crate) struct Ruins {
    pub fallen: Vec<wire::Ruin>,
    pub debris: Vec<Vec2>,
    damage: BTreeMap<u32, f32>,
    grid: PointGrid,
    has_moved: bool,
    random: Random,
}

impl Ruins {
    pub(crate) fn new(debris: Vec<Vec2>, seed: u64) -> Self {
        let (fallen, damage, grid) = Default::default();
        Self { fallen, debris, damage, grid, has_moved: true, random: Random::new(Random::derive_seed(seed, ":ruins")) }
    }

    /// The terrain is shared with the plan until the first solid falls.
    pub(crate) fn suffer(&mut self, breach: &Breach, tick: u32, setting: &Setting, terrain: &mut Arc<Terrain>) {
        let Some(solid) = setting.level.solids.get(breach.solid as usize).filter(|solid| solid.can_fall()) else {
            return;
        };
        let damage = self.damage.entry(breach.solid).or_default();
        let stood = *damage < solid.health;
        *damage += breach.damage;
        if stood && *damage >= solid.health {
            Arc::make_mut(terrain).remove(breach.solid);
            self.fallen.push(wire::Ruin { solid: breach.solid, tick, heading: heading(breach.way) });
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

    /// Moving tanks push pieces aside, and drive over those that have nowhere to go.
    pub(crate) fn push_debris(&mut self, bodies: &mut [Body], terrain: &Terrain) {
        if std::mem::take(&mut self.has_moved) {
            self.grid.rebuild((0..).zip(self.debris.iter().copied()));
        }
        let reach = tank::RADIUS + PIECE_RADIUS;
        for tank in bodies.iter_mut().filter(|body| body.hull.is_some() && body.velocity != Vec2::ZERO) {
            let place = tank.place();
            self.grid.near(place, reach, |piece, offset| {
                let pushed = place + offset.normalize_or(Vec2::X) * reach;
                if terrain.has_room_for_debris(pushed) {
                    self.debris[piece as usize] = pushed;
                    tank.velocity *= 1.0 - PIECE_DRAG * (reach - offset.length());
                    self.has_moved = true;
                }
            });
        }
    }
}
