//! Moves bodies on tracks. Each is a rigid disc on the floor, pushed by its tracks and by whatever it meets.

use muss_protocol::{
    AgentId, Command, Rules, SolidKind, Touch, Touched, Vec2,
    geometry::{direction, heading, lift, right_of, wrap},
};

use crate::{
    body::{Body, ROLLING_DRAG, SPIN_DRAG, widest_radius},
    point_grid::PointGrid,
    ruins::SolidDamage,
    terrain::Terrain,
};

/// The share of its sideways speed that a hull loses in a second.
const SKID_DRAG: f32 = 8.0;
/// In degrees a second.
const TURRET_RATE: f32 = 120.0;
/// The coefficient of restitution.
const BOUNCE: f32 = 0.2;
/// The friction between two hulls. It spins a hull that is rammed at an angle.
const FRICTION: f32 = 0.15;
/// Each pass over the contacts leaves less overlap in a crush.
const PASSES: usize = 3;
/// Slower than this is at rest.
const REST: f32 = 1e-3;

/// `crowd` holds where the living stood before this tick. Gives the trees that were run into.
pub(crate) fn drive(
    bodies: &mut [Body],
    crowd: &PointGrid,
    terrain: &Terrain,
    rules: &Rules,
    seconds: f32,
) -> Vec<SolidDamage> {
    let widest = widest_radius(bodies);
    let vehicles = bodies.iter().filter(|body| body.hull.is_some());
    let slack = 3.0 * vehicles.map(|body| body.spec.top_speed(rules) * body.pace).fold(0.0, f32::max) * seconds;
    let mut pairs = Vec::new();
    let mut solids = Vec::new();
    let mut near = Vec::new();
    for index in 0..bodies.len() {
        let body = &bodies[index];
        if !body.is_alive() || body.hull.is_none() {
            continue;
        }
        crowd.near(body.place(), body.radius() + widest + slack, |other, _| {
            if other as usize > index || bodies[other as usize].hull.is_none() {
                pairs.push([index, other as usize]);
            }
        });
        terrain.obstacles_on_floor(body.place(), body.radius() + slack, body.height(), &mut near);
        solids.extend(near.iter().map(|&(id, solid)| (index, id, solid)));
        roll(&mut bodies[index], seconds);
    }
    let (trees, walls): (Vec<_>, Vec<_>) = solids.into_iter().partition(|(.., solid)| solid.kind == SolidKind::Tree);
    for _ in 0..PASSES {
        for &pair in &pairs {
            if let Ok([vehicle, other]) = bodies.get_disjoint_mut(pair) {
                collide(vehicle, other);
            }
        }
        for (index, _, solid) in &walls {
            let vehicle = &mut bodies[*index];
            let (clearance, out) = solid.clearance(vehicle.place());
            rebound(vehicle, vehicle.radius() - clearance, out, Touched::Wall);
        }
    }
    let mut felled = Vec::new();
    for (index, solid, tree) in trees {
        let vehicle = &bodies[index];
        if tree.clearance(vehicle.place()).0 < vehicle.radius() {
            felled.push(SolidDamage { solid, damage: f32::INFINITY, direction: vehicle.velocity });
        }
    }
    felled
}

/// Applies the throttle, the steering and the drag, and turns the turret.
fn roll(body: &mut Body, seconds: f32) {
    let Some(hull) = &mut body.hull else { return };
    let Command { forward: throttle, right: steering, look, .. } = body.command;
    let accelerate = |speed: f32, acceleration: f32, drag: f32| {
        let speed = (speed + acceleration * seconds) / (1.0 + drag * seconds);
        if speed.abs() > REST { speed } else { 0.0 }
    };
    let right = right_of(body.forward);
    let along =
        accelerate(body.velocity.dot(body.forward), body.pace * throttle * hull.thrust / hull.mass, ROLLING_DRAG);
    body.velocity = body.forward * along + right * accelerate(body.velocity.dot(right), 0.0, SKID_DRAG);
    body.position += lift(body.velocity * seconds, 0.0);
    hull.spin = accelerate(hull.spin, (-steering * hull.torque / hull.inertia).to_degrees(), SPIN_DRAG);
    body.facing = wrap(body.facing + hull.spin * seconds);
    body.forward = direction(body.facing);
    // With no `look`, the turret turns with the hull.
    let most = TURRET_RATE * seconds;
    let turn = look.map_or(hull.spin * seconds, |look| wrap(look - hull.turret).clamp(-most, most));
    hull.turret = wrap(hull.turret + turn);
}

/// A body on legs is as firm as a wall, so that a vehicle never pushes one into anything.
fn collide(vehicle: &mut Body, other: &mut Body) {
    let apart = vehicle.place() - other.place();
    let depth = vehicle.radius() + other.radius() - apart.length();
    if depth <= 0.0 {
        return;
    }
    let out = apart.normalize_or(Vec2::X);
    let (Some(one), Some(two)) = (&vehicle.hull, &other.hull) else {
        return rebound(vehicle, depth, out, Touched::Agent(other.agent));
    };
    let share = two.mass / (one.mass + two.mass);
    let reduced_mass = one.mass * two.mass / (one.mass + two.mass);
    let relative = vehicle.velocity - other.velocity;
    let across = right_of(out);
    let normal_impulse = (1.0 + BOUNCE) * reduced_mass * (-relative.dot(out)).max(0.0);
    let spins = one.spin + two.spin * (other.radius() / vehicle.radius());
    let sliding_speed = relative.dot(across) + spins.to_radians() * vehicle.radius();
    // An impulse along a disc's rim moves the rim three times as much as one through its centre.
    let most_friction = FRICTION * normal_impulse;
    let friction = (-sliding_speed * reduced_mass / 3.0).clamp(-most_friction, most_friction);
    let impulse = out * normal_impulse + across * friction;
    apply_impulse(vehicle, out * depth * share, impulse, friction, other.agent);
    apply_impulse(other, -out * depth * (1.0 - share), -impulse, friction, vehicle.agent);
}

fn apply_impulse(body: &mut Body, shift: Vec2, impulse: Vec2, friction: f32, by: AgentId) {
    let radius = body.radius();
    let Some(hull) = &mut body.hull else { return };
    body.position += lift(shift, 0.0);
    body.velocity += impulse / hull.mass;
    hull.spin += (friction * radius / hull.inertia).to_degrees();
    body.feel(Touch { touched: Touched::Agent(by), heading: heading(-shift) });
}

fn rebound(vehicle: &mut Body, depth: f32, out: Vec2, touched: Touched) {
    if depth > 0.0 {
        vehicle.position += lift(out * depth, 0.0);
        vehicle.velocity -= out * (1.0 + BOUNCE) * vehicle.velocity.dot(out).min(0.0);
        vehicle.feel(Touch { touched, heading: heading(-out) });
    }
}
