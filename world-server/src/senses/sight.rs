//! Sight: a range, a field of view, and a ray from eye to eye.

use muss_protocol::{
    AgentId, Level, Member, Sight, Sighting, SolidKind, Thing, Vec2, Vec3,
    geometry::{direction, flat, lift},
};

use super::{
    View,
    cone::{Cone, nearest_edge},
    nearest::{Ring, SearchRadius},
};
use crate::{
    body::Body,
    items::Item,
    placement::SenseOptions,
    point_grid::{Candidates, FourPoints, PointGrid},
    terrain::RayCaster,
    weapons::Shot,
};

/// A shot is noticed only if it will pass this near. Others would crowd the enemy out of a look.
const NEAR_MISS: f32 = 2.0;
/// How far above the floor an item shows.
const ITEM_HEIGHT: f32 = 0.5;

/// Agents, items, crates and shots share one range of numbers. Agents start at 0, and each other kind here.
const FIRST_ITEM: u32 = 1 << 30;
const FIRST_CRATE: u32 = 2 << 30;
const FIRST_SHOT: u32 = 3 << 30;

/// Where everything but the agents is.
pub(super) struct Scene {
    items_and_crates: PointGrid,
    /// Each with its direction.
    shots: PointGrid<2>,
}

impl Scene {
    pub(super) fn new(level: &Level, items: &[Item]) -> Self {
        let items = items.iter().zip(FIRST_ITEM..).map(|(item, number)| (number, flat(item.position)));
        let crates = level.solids.iter().zip(FIRST_CRATE..).filter(|(solid, _)| solid.kind == SolidKind::Crate);
        let mut items_and_crates = PointGrid::default();
        items_and_crates.rebuild(items.chain(crates.map(|(solid, number)| (number, flat(solid.base)))));
        Self { items_and_crates, shots: PointGrid::default() }
    }

    pub(super) fn index_shots(&mut self, shots: &[Shot]) {
        let shots = shots.iter().zip(FIRST_SHOT..);
        self.shots.rebuild_with(shots.map(|(shot, number)| (number, flat(shot.position), shot.direction.to_array())));
    }

    fn gather(&self, cone: &Cone, ring: Ring, crowd: &PointGrid, candidates: &mut Candidates) {
        let bounds = cone.bounds(ring);
        crowd.find(cone.tip, bounds, candidates, |four| cone.contains(ring, four));
        self.items_and_crates.find(cone.tip, bounds, candidates, |four| cone.contains(ring, four));
        self.shots.find(cone.tip, bounds, candidates, |four @ &FourPoints { x, z, extras: [way_x, way_z], .. }| {
            let is_coming = (x * way_x + z * way_z).simd_lt(0.0);
            cone.contains(ring, four) & is_coming & (x * way_z - z * way_x).abs().simd_lt(NEAR_MISS)
        });
    }
}

pub(super) struct Eye {
    pub every: u32,
    memory: usize,
    range: f32,
    /// The sine and cosine of half the field of view.
    edge: Vec2,
    search_radius: SearchRadius,
    pub sees: Vec<AgentId>,
}

impl Eye {
    pub(super) fn new(member: &Member, SenseOptions { memory, every }: SenseOptions) -> Self {
        let range = member.sight_range;
        let edge = direction(member.sight_fov / 2.0);
        Self { every, memory: memory as usize, range, edge, search_radius: SearchRadius::default(), sees: Vec::new() }
    }

    pub(super) fn look(&mut self, body: &Body, scene: &Scene, view: &View, candidates: &mut Candidates) -> Sight {
        let eye = body.eye();
        let terrain = view.context.terrain;
        let range = self.range * body.senses_boost.factor;
        let cone = Cone::new(body, self.edge);
        let mut sightings = Vec::with_capacity(self.memory);
        self.sees.clear();
        let gather = |ring: Ring, candidates: &mut Candidates| {
            scene.gather(&cone, ring, view.context.crowd, candidates);
            terrain.ray_caster(eye, cone.bounds(ring), candidates.count())
        };
        self.search_radius.search(range, self.memory, candidates, gather, |number, ray_caster: &RayCaster| {
            let Some((sighting, shows_at)) = describe(number, body, view) else { return false };
            let is_visible = ray_caster.is_clear(shows_at);
            if is_visible {
                sightings.push(sighting);
                if number < FIRST_ITEM {
                    self.sees.push(AgentId(number));
                }
            }
            is_visible
        });
        let wall = terrain.first_hit(eye, eye + lift(cone.forward * range, 0.0));
        Sight { sightings, wall_ahead: wall.map(|share| share * range) }
    }
}

/// The sighting of a thing, and the point on it that a ray must reach. `None` for the viewer itself or a taken item.
#[inline]
fn describe(number: u32, viewer: &Body, view: &View) -> Option<(Sighting, Vec3)> {
    let (thing, position, shows_at) = match number {
        ..FIRST_ITEM => {
            let body @ &Body { agent: id, velocity, facing, crouching, .. } = &view.bodies[number as usize];
            (id != viewer.agent)
                .then(|| (Thing::Agent { id, velocity, facing, crouching }, body.position, body.eye()))?
        }
        FIRST_ITEM..FIRST_CRATE => {
            let id = number - FIRST_ITEM;
            let item @ &Item { kind, position, .. } = &view.items[id as usize];
            let shows_at = position + Vec3::Y * ITEM_HEIGHT;
            item.is_there(view.context.tick).then_some((Thing::Item { id, kind }, position, shows_at))?
        }
        FIRST_CRATE..FIRST_SHOT => {
            let id = number - FIRST_CRATE;
            let solid = view.context.setting.level.solids[id as usize];
            (Thing::Crate { id, solid }, solid.base, nearest_edge(&solid, viewer.eye()))
        }
        FIRST_SHOT.. => {
            let Shot { position, velocity, .. } = view.shots[(number - FIRST_SHOT) as usize];
            (Thing::Shot { velocity: flat(velocity) }, position, position)
        }
    };
    Some((Sighting { thing, position }, shows_at))
}
