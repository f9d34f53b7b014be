//! Sight: a range, a field of view, and a ray from eye to eye.

use muss_protocol::{
    AgentId, Level, Member, Sight, Sighting, Solid, SolidKind, Thing, Vec2, Vec3,
    geometry::{direction, flat, lift},
};
use wide::f32x4;

use super::{
    View,
    nearest::{Horizon, Ring},
};
use crate::{
    body::Body,
    items::Item,
    physics::Outlook,
    point_grid::{Finds, Four, PointGrid},
    scenario::Sense,
    weapons::Shot,
};

/// A shot is noticed only if it will pass this near. Others would crowd the enemy out of a look.
const NEAR_MISS: f32 = 2.0;
/// How far above the floor an item shows.
const ITEM_HEIGHT: f32 = 0.5;

/// Agents, items, crates and shots are numbered together, each kind from one of these.
const FIRST_ITEM: u32 = 1 << 30;
const FIRST_CRATE: u32 = 2 << 30;
const FIRST_SHOT: u32 = 3 << 30;

/// Where everything but the agents is.
pub(super) struct Scene {
    items_and_crates: PointGrid,
    /// Each with the way that it flies.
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

    pub(super) fn follow_shots(&mut self, shots: &[Shot]) {
        let shots = shots.iter().zip(FIRST_SHOT..);
        self.shots.rebuild_with(shots.map(|(shot, number)| (number, flat(shot.position), shot.way.to_array())));
    }
}

pub(super) struct Eye {
    pub every: u32,
    memory: usize,
    range: f32,
    /// The sine and cosine of half the field of view.
    edge: Vec2,
    horizon: Horizon,
    pub sees: Vec<AgentId>,
}

impl Eye {
    pub(super) fn new(member: &Member, Sense { memory, every }: Sense) -> Self {
        let (range, edge) = (member.sight_range, direction(member.sight_fov / 2.0));
        Self { every, memory: memory as usize, range, edge, horizon: Horizon::default(), sees: Vec::new() }
    }

    pub(super) fn look(&mut self, body: &Body, scene: &Scene, view: &View, finds: &mut Finds) -> Sight {
        let (eye, terrain, range) = (body.eye(), view.field.terrain, self.range * body.senses.factor);
        let cone = Cone::new(body, self.edge);
        let mut sightings = Vec::with_capacity(self.memory);
        self.sees.clear();
        let gather = |ring: Ring, finds: &mut Finds| {
            cone.gather(ring, scene, view.field.crowd, finds);
            terrain.outlook(eye, cone.bounds(ring), finds.count())
        };
        self.horizon.search((range, self.memory), finds, gather, |number, outlook: &Outlook| {
            let Some((sighting, shows_at)) = describe(number, body, view) else { return false };
            let is_visible = outlook.is_clear(shows_at);
            if is_visible {
                sightings.push(sighting);
                self.sees.extend((number < FIRST_ITEM).then_some(AgentId(number)));
            }
            is_visible
        });
        let wall = terrain.first_hit(eye, eye + lift(body.forward * range, 0.0));
        Sight { sightings, wall_ahead: wall.map(|share| share * range) }
    }
}

/// A field of view.
struct Cone {
    tip: Vec2,
    forward: Vec2,
    /// The cosine of the widest angle in view.
    widest: f32,
    /// The rectangle around it, if its range were 1.
    bounds: [Vec2; 2],
}

impl Cone {
    fn new(body: &Body, edge: Vec2) -> Self {
        // The slack keeps what stands exactly on the edge in view, whatever the rounding.
        const SLACK: f32 = 1e-5;
        const BOUNDS_SLACK: f32 = 0.01;
        let (forward, widest) = (body.forward, edge.y - SLACK);
        let edges = [1.0, -1.0].map(|side| forward * edge.y + forward.perp() * (edge.x * side));
        let reach = |axis: Vec2| match forward.dot(axis) >= widest {
            true => 1.0 + BOUNDS_SLACK,
            false => edges[0].dot(axis).max(edges[1].dot(axis)).max(0.0) + BOUNDS_SLACK,
        };
        let bounds = [-Vec2::new(reach(Vec2::NEG_X), reach(Vec2::NEG_Y)), Vec2::new(reach(Vec2::X), reach(Vec2::Y))];
        Self { tip: body.place(), forward, widest, bounds }
    }

    fn bounds(&self, ring: Ring) -> [Vec2; 2] {
        self.bounds.map(|corner| corner * ring.outer)
    }

    fn gather(&self, ring: Ring, scene: &Scene, crowd: &PointGrid, finds: &mut Finds) {
        let bounds = self.bounds(ring);
        crowd.sift(self.tip, bounds, finds, |four| self.holds(ring, four));
        scene.items_and_crates.sift(self.tip, bounds, finds, |four| self.holds(ring, four));
        scene.shots.sift(self.tip, bounds, finds, |four @ &Four { x, z, extras: [way_x, way_z], .. }| {
            let is_coming = (x * way_x + z * way_z).simd_lt(0.0);
            self.holds(ring, four) & is_coming & (x * way_z - z * way_x).abs().simd_lt(NEAR_MISS)
        });
    }

    /// Both sides of the comparison are squared, with their signs kept, which spares a root.
    #[inline]
    fn holds<const EXTRAS: usize>(&self, ring: Ring, four: &Four<EXTRAS>) -> f32x4 {
        let ahead = four.x * self.forward.x + four.z * self.forward.y;
        let is_inside = (ahead * ahead.abs()).simd_ge(four.distance_squared * (self.widest * self.widest.abs()));
        is_inside & ring.holds(four.distance_squared)
    }
}

/// How a thing would be reported to `viewer`, if it is there to be seen, and the point of it that must be in plain view.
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
            item.is_there(view.field.tick).then_some((Thing::Item { id, kind }, position, shows_at))?
        }
        FIRST_CRATE..FIRST_SHOT => {
            let id = number - FIRST_CRATE;
            let solid = view.field.setting.level.solids[id as usize];
            (Thing::Crate { id, solid }, solid.base, nearest_edge(&solid, viewer.eye()))
        }
        FIRST_SHOT.. => {
            let Shot { position, velocity, .. } = view.shots[(number - FIRST_SHOT) as usize];
            (Thing::Shot { velocity: flat(velocity) }, position, position)
        }
    };
    Some((Sighting { thing, position }, shows_at))
}

/// Just outside the solid, so that it does not hide itself.
fn nearest_edge(solid: &Solid, eye: Vec3) -> Vec3 {
    let (distance, out) = solid.clearance(flat(eye));
    lift(flat(eye) - out * (distance - 0.05).max(0.0), solid.top().min(eye.y))
}
