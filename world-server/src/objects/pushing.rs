//! The forces on an object with a mass: the pushes of bodies, and the friction of the ground.

use muss_protocol::{SolidKind, Vec2};

use super::{CONTACT_GAP, Object};
use crate::{body::Body, context::Context};

/// Rounded, so that one agent's 500 N meets its match in 100 kg. The extra thousandth makes that match a hold.
const GRAVITY: f32 = 10.01;
/// The cosine of the widest angle from straight on at which a body still pushes a box.
const PUSHING_ARC: f32 = 0.5;
/// A body pushes with all its force from this share of its top speed, so it can keep pace with a slow load.
const FULL_EFFORT: f32 = 0.25;
/// A body on tracks is at most this wide, and one on legs much less.
const WIDEST_BODY: f32 = 10.0;

/// The object's velocity after one tick of pushes and friction.
pub(super) fn next_velocity(object: &Object, bodies: &[Body], context: &Context) -> Vec2 {
    let seconds = context.setting.seconds(1);
    let slowing = object.friction * GRAVITY * seconds;
    let mut velocity = object.velocity;
    for body in bodies_near(object, CONTACT_GAP, bodies, context).filter(|body| object.touches(body)) {
        velocity += push(object, body, slowing, context);
    }
    velocity.move_towards(Vec2::ZERO, slowing)
}

/// The living bodies that are within `gap` of the circle around the object, in agent order.
pub(super) fn bodies_near<'a>(
    object: &Object,
    gap: f32,
    bodies: &'a [Body],
    context: &Context,
) -> impl Iterator<Item = &'a Body> + use<'a> {
    let reach = object.radius() + gap;
    let mut near = Vec::new();
    context.crowd.near(object.place(), reach + WIDEST_BODY, |agent, offset| {
        if offset.length() <= reach + bodies[agent as usize].radius() {
            near.push(agent);
        }
    });
    near.sort_unstable();
    near.into_iter().map(|agent| &bodies[agent as usize])
}

/// What one body adds to the object's velocity in a tick.
fn push(object: &Object, body: &Body, slowing: f32, context: &Context) -> Vec2 {
    let rules = body.spec.rules(&context.setting.rules);
    let effort = body.effort(rules);
    let inwards = -object.shape.clearance(body.place()).1;
    let is_round = object.shape.kind == SolidKind::Pillar;
    if effort.dot(inwards) <= if is_round { 0.0 } else { PUSHING_ARC * effort.length() } {
        return Vec2::ZERO;
    }
    let direction = if is_round { inwards } else { effort.normalize_or_zero() };
    let own_speed = effort.dot(direction);
    let load_speed = object.velocity.dot(direction);
    let top_speed = body.spec.top_speed(rules).max(own_speed);
    let strength = (own_speed / (FULL_EFFORT * top_speed)).min(1.0) * (1.0 - load_speed / top_speed).clamp(0.0, 1.0);
    let gain = rules.push_force * strength * context.setting.seconds(1) / object.identity.mass;
    // A light object goes no faster than its pusher, unless it bounces off.
    let most = own_speed * (1.0 + object.bounce) - load_speed + slowing;
    direction * gain.min(most).max(0.0)
}
