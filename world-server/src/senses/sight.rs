//! Sight: a range, a field of view, and a ray from eye to eye.

use muss_protocol::{
    Level, Member, Sight, Sighting, Solid, SolidKind, Thing, Vec2, Vec3,
    geometry::{flat, lift},
};

use super::{by_distance, split_nearest};
use crate::{
    body::Body,
    items::Item,
    point_grid::PointGrid,
    weapons::{Field, Shot},
};

/// A shot is noticed only if it will pass this near. Others would crowd the enemy out of a look.
const NEAR_MISS: f32 = 2.0;
/// How far above the floor an item shows.
const ITEM_HEIGHT: f32 = 0.5;

/// What can be seen during one tick.
pub(crate) struct View<'a> {
    pub field: &'a Field<'a>,
    pub bodies: &'a [Body],
    pub items: &'a [Item],
    pub shots: &'a [Shot],
}

#[derive(Clone, Copy)]
enum Candidate {
    Agent(u32),
    Item(u32),
    Crate(u32),
    Shot(u32),
}

#[derive(Default)]
pub(crate) struct Eyes {
    items: PointGrid,
    crates: PointGrid,
    shots: PointGrid,
    candidates: Vec<Candidate>,
    keys: Vec<u64>,
}

impl Eyes {
    pub(crate) fn new(level: &Level, items: &[Item]) -> Self {
        let mut eyes = Self::default();
        eyes.items.rebuild(items.iter().zip(0..).map(|(item, id)| (id, flat(item.position))));
        let crates = level.solids.iter().zip(0..).filter(|(solid, _)| solid.kind == SolidKind::Crate);
        eyes.crates.rebuild(crates.map(|(solid, id)| (id, flat(solid.base))));
        eyes
    }

    pub(crate) fn follow_shots(&mut self, shots: &[Shot]) {
        self.shots.rebuild(shots.iter().zip(0..).map(|(shot, id)| (id, flat(shot.position))));
    }

    pub(crate) fn look(&mut self, body: &Body, memory: usize, view: &View) -> Sight {
        let member = &view.field.setting.society[body.agent];
        self.gather(body, member, view);
        let (eye, terrain) = (body.eye(), view.field.terrain);
        let mut sightings = Vec::with_capacity(memory.min(self.keys.len()));
        let mut unchecked = &mut self.keys[..];
        while sightings.len() < memory && !unchecked.is_empty() {
            let (nearest, rest) = split_nearest(unchecked, 2 * memory);
            let described = nearest.iter().map(|&key| describe(self.candidates[key as u32 as usize], eye, view));
            let visible = described.filter(|&(_, shows_at)| terrain.is_clear(eye, shows_at));
            sightings.extend(visible.map(|(sighting, _)| sighting).take(memory - sightings.len()));
            unchecked = rest;
        }
        let range = member.sight_range * body.senses.factor;
        let wall = terrain.first_hit(eye, eye + lift(body.forward * range, 0.0));
        Sight { sightings, wall_ahead: wall.map(|share| share * range) }
    }

    /// Lists what is in range and in the field of view.
    fn gather(&mut self, body: &Body, member: &Member, view: &View) {
        self.candidates.clear();
        self.keys.clear();
        let (place, range) = (body.place(), member.sight_range * body.senses.factor);
        // The slack keeps what stands exactly on the edge in view, whatever the rounding.
        let widest = libm::cosf(member.sight_fov.to_radians() / 2.0) - 1e-5;
        let mut consider = |candidate, offset: Vec2| {
            if offset.dot(body.forward) >= widest * offset.length() {
                self.keys.push(by_distance(offset.length_squared(), self.candidates.len() as u32));
                self.candidates.push(candidate);
            }
        };
        view.field.crowd.near(place, range, |agent, offset| {
            if agent != body.agent.0 && view.bodies[agent as usize].is_alive() {
                consider(Candidate::Agent(agent), offset);
            }
        });
        self.items.near(place, range, |item, offset| {
            if view.items[item as usize].is_there(view.field.tick) {
                consider(Candidate::Item(item), offset);
            }
        });
        self.crates.near(place, range, |solid, offset| consider(Candidate::Crate(solid), offset));
        self.shots.near(place, range, |shot, offset| {
            let velocity = flat(view.shots[shot as usize].velocity);
            if offset.dot(velocity) < 0.0 && offset.perp_dot(velocity).abs() < NEAR_MISS * velocity.length() {
                consider(Candidate::Shot(shot), offset);
            }
        });
    }
}

/// How it would be reported, and the point of it that must be in plain view.
fn describe(candidate: Candidate, eye: Vec3, view: &View) -> (Sighting, Vec3) {
    let (thing, position, shows_at) = match candidate {
        Candidate::Agent(agent) => {
            let body @ &Body { agent: id, velocity, facing, crouching, .. } = &view.bodies[agent as usize];
            (Thing::Agent { id, velocity, facing, crouching }, body.position, body.eye())
        }
        Candidate::Item(id) => {
            let Item { kind, position, .. } = view.items[id as usize];
            (Thing::Item { id, kind }, position, position + Vec3::Y * ITEM_HEIGHT)
        }
        Candidate::Crate(id) => {
            let solid = view.field.setting.level.solids[id as usize];
            (Thing::Crate { id, solid }, solid.base, nearest_edge(&solid, eye))
        }
        Candidate::Shot(shot) => {
            let Shot { position, velocity, .. } = view.shots[shot as usize];
            (Thing::Shot { velocity: flat(velocity) }, position, position)
        }
    };
    (Sighting { thing, position }, shows_at)
}

/// Just outside the solid, so that it does not hide itself.
fn nearest_edge(solid: &Solid, eye: Vec3) -> Vec3 {
    let (distance, out) = solid.clearance(flat(eye));
    lift(flat(eye) - out * (distance - 0.05).max(0.0), solid.top().min(eye.y))
}
