//! The rapier world in which objects with a mass meet the level, each other and the bodies.
//!
//! The objects are the truth, and this world follows them before each step. Bodies are as firm as walls in it, because
//! what they push with is already in the objects' velocities.

use std::collections::BTreeMap;

use muss_protocol::{
    AgentId, Solid, SolidKind, Vec2, Vec3,
    geometry::{flat, lift},
};
use rapier3d::{
    glamx::Quat,
    prelude::{
        CoefficientCombineRule, ColliderBuilder, ColliderHandle, PhysicsWorld, Pose, RigidBodyBuilder, RigidBodyHandle,
    },
};

use super::{Object, ObjectId, pushing::bodies_near};
use crate::{body::Body, context::Context};

/// An object rides this far above its base, so that the seams of a model's floor do not catch it.
const CLEARANCE: f32 = 0.05;
const FENCE_THICKNESS: f32 = 10.0;
/// Bodies this near to where an object may get in a tick are put in the world.
const MARGIN: f32 = 0.5;

pub(super) struct RigidWorld {
    physics: PhysicsWorld,
    /// Each solid object, with the shape that it had after the last step.
    objects: BTreeMap<ObjectId, (RigidBodyHandle, Solid)>,
    bodies: BTreeMap<AgentId, ColliderHandle>,
}

impl RigidWorld {
    pub(super) fn new(context: &Context) -> Self {
        let mut physics = PhysicsWorld::new();
        physics.gravity = Vec3::ZERO;
        physics.integration_parameters.dt = context.setting.seconds(1);
        for (shape, pose) in context.terrain.colliders() {
            physics.insert_collider(ColliderBuilder::new(shape.clone()).position(pose), None);
        }
        let half = context.terrain.size() / 2.0;
        for side in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
            let extent = side.abs() * FENCE_THICKNESS + side.perp().abs() * (half + FENCE_THICKNESS);
            let fence = ColliderBuilder::cuboid(extent.x, half.max_element().max(100.0), extent.y);
            physics.insert_collider(fence.translation(lift(side * (half + FENCE_THICKNESS), 0.0)), None);
        }
        Self { physics, objects: BTreeMap::new(), bodies: BTreeMap::new() }
    }

    pub(super) fn step(&mut self, objects: &mut [Object], bodies: &[Body], context: &Context) {
        self.follow_objects(objects);
        self.follow_bodies(objects, bodies, context);
        self.physics.step();
        let half = context.terrain.size() / 2.0;
        for object in objects.iter_mut().filter(|object| object.is_rigid()) {
            let Some((handle, shape)) = self.objects.get_mut(&object.id) else { continue };
            let rigid_body = &self.physics.bodies[*handle];
            let place = flat(rigid_body.translation());
            let velocity = flat(rigid_body.linvel());
            if place.is_finite() && velocity.is_finite() {
                object.put_at(lift(place.clamp(-half, half), object.shape.base.y));
                object.velocity = velocity;
            }
            shape.base = rigid_body.translation();
        }
    }

    /// An object that the game has moved or turned is made anew.
    fn follow_objects(&mut self, objects: &[Object]) {
        let mut stale = std::mem::take(&mut self.objects);
        for object in objects.iter().filter(|object| object.blocks()) {
            let handle = match stale.get(&object.id) {
                Some(&(handle, shape)) if shape == object.shape => {
                    stale.remove(&object.id);
                    handle
                }
                _ => self.insert(object),
            };
            if object.is_rigid() {
                self.physics.bodies[handle].set_linvel(lift(object.velocity, 0.0), true);
            }
            self.objects.insert(object.id, (handle, object.shape));
        }
        for (handle, _) in stale.into_values() {
            self.physics.remove_body(handle);
        }
    }

    fn insert(&mut self, object: &Object) -> RigidBodyHandle {
        let half = object.shape.size / 2.0;
        let collider = match object.shape.kind {
            SolidKind::Pillar => ColliderBuilder::cylinder(half.y, half.x),
            _ => ColliderBuilder::cuboid(half.x, half.y, half.z),
        };
        let (sin, cos) = libm::sincosf(object.shape.facing().to_radians() / 2.0);
        let pose = Pose::from_parts(Vec3::Y * (half.y + CLEARANCE), Quat::from_xyzw(0.0, sin, 0.0, cos));
        let collider = collider
            .position(pose)
            .mass(object.identity.mass)
            .friction(0.0)
            .friction_combine_rule(CoefficientCombineRule::Min)
            .restitution(object.bounce)
            .restitution_combine_rule(CoefficientCombineRule::Max);
        let rigid_body = if object.is_rigid() {
            RigidBodyBuilder::dynamic().lock_rotations().enabled_translations(true, false, true).can_sleep(false)
        } else {
            RigidBodyBuilder::fixed()
        };
        self.physics.insert(rigid_body.translation(object.shape.base), collider).0
    }

    fn follow_bodies(&mut self, objects: &[Object], bodies: &[Body], context: &Context) {
        let mut stale = std::mem::take(&mut self.bodies);
        for object in objects.iter().filter(|object| object.is_rigid() && object.velocity != Vec2::ZERO) {
            let gap = object.velocity.length() * context.setting.seconds(1) + MARGIN;
            for body in bodies_near(object, gap, bodies, context) {
                let half_height = body.shape.standing.height / 2.0;
                let handle = *self.bodies.entry(body.agent).or_insert_with(|| {
                    let insert =
                        || self.physics.insert_collider(ColliderBuilder::cylinder(half_height, body.radius()), None);
                    stale.remove(&body.agent).unwrap_or_else(insert)
                });
                self.physics.colliders[handle].set_translation(body.position + Vec3::Y * half_height);
            }
        }
        for handle in stale.into_values() {
            self.physics.remove_collider(handle);
        }
    }
}
