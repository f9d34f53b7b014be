//! Tanks as rigid bodies on flat ground: forces from the tracks, and impulses from whatever they meet.

use muss_protocol::{
    AgentId, Command, Random, SolidKind, Touch, Touched, Vec2,
    geometry::{direction, heading, lift, right_of, wrap},
    tank::{RADIUS, TOP_SPEED},
};

use super::Terrain;
use crate::{body::Body, point_grid::PointGrid, ruins::Breach};

/// In kilograms.
const MASS: f32 = 30_000.0;
/// The shares of its speed that a tank loses in a second: along the tracks, across them, and in turning.
const ROLLING_DRAG: f32 = 1.25;
const SKID_DRAG: f32 = 8.0;
const SPIN_DRAG: f32 = 6.0;
/// In degrees a second.
const TOP_SPIN: f32 = 90.0;
const TURRET_RATE: f32 = 120.0;
/// How far each tank's mass, thrust and torque may be from the standard.
const JITTER: f32 = 0.04;
const BOUNCE: f32 = 0.2;
/// Hull on hull. It is what spins a tank that is rammed at an angle.
const FRICTION: f32 = 0.15;
/// Each pass over the contacts leaves less overlap in a crush.
const PASSES: usize = 3;
/// Slower than this is at rest.
const REST: f32 = 1e-3;

/// What a tank has that a soldier has not.
pub(crate) struct Hull {
    /// In degrees a second.
    pub spin: f32,
    /// The turret's heading.
    pub turret: f32,
    pub target: Option<AgentId>,
    mass: f32,
    thrust: f32,
    torque: f32,
}

impl Hull {
    pub(crate) fn new(facing: f32, seed: u64) -> Self {
        let mut random = Random::new(seed);
        let mut jitter = |standard: f32| standard * random.between(1.0 - JITTER, 1.0 + JITTER);
        Self {
            spin: 0.0,
            turret: wrap(facing),
            target: None,
            mass: jitter(MASS),
            thrust: jitter(MASS * ROLLING_DRAG * TOP_SPEED),
            torque: jitter(inertia(MASS) * SPIN_DRAG * TOP_SPIN.to_radians()),
        }
    }
}

fn inertia(mass: f32) -> f32 {
    mass * RADIUS * RADIUS / 2.0
}

/// `crowd` holds the living as they stood before this tick. Gives the trees that were run into.
pub(crate) fn drive_tanks(bodies: &mut [Body], crowd: &PointGrid, terrain: &Terrain, seconds: f32) -> Vec<Breach> {
    let (mut pairs, mut solids, mut near) = (Vec::new(), Vec::new(), Vec::new());
    let slack = 3.0 * TOP_SPEED * seconds;
    for index in 0..bodies.len() {
        if !bodies[index].is_alive() || bodies[index].hull.is_none() {
            continue;
        }
        crowd.near(bodies[index].place(), 2.0 * RADIUS + slack, |other, _| {
            if other as usize > index || bodies[other as usize].hull.is_none() {
                pairs.push([index, other as usize]);
            }
        });
        terrain.in_a_tanks_way(bodies[index].place(), RADIUS + slack, &mut near);
        solids.extend(near.iter().map(|&(id, solid)| (index, id, solid)));
        roll(&mut bodies[index], seconds);
    }
    let (trees, walls): (Vec<_>, Vec<_>) = solids.into_iter().partition(|(.., solid)| solid.kind == SolidKind::Tree);
    for _ in 0..PASSES {
        for &pair in &pairs {
            bodies.get_disjoint_mut(pair).into_iter().for_each(|[tank, other]| collide(tank, other));
        }
        for (index, _, solid) in &walls {
            let (clearance, out) = solid.clearance(bodies[*index].place());
            rebound(&mut bodies[*index], RADIUS - clearance, out, Touched::Wall);
        }
    }
    let touched = trees.into_iter().filter(|(index, _, tree)| tree.clearance(bodies[*index].place()).0 < RADIUS);
    let fell = |(index, solid, _): (usize, _, _)| Breach { solid, damage: f32::INFINITY, way: bodies[index].velocity };
    touched.map(fell).collect()
}

fn roll(body: &mut Body, seconds: f32) {
    let Some(hull) = &mut body.hull else { return };
    let Command { forward: throttle, right: steering, look, .. } = body.command;
    let settle = |speed: f32, push: f32, drag: f32| {
        Some((speed + push * seconds) / (1.0 + drag * seconds)).filter(|speed| speed.abs() > REST).unwrap_or(0.0)
    };
    let right = right_of(body.forward);
    let along = settle(body.velocity.dot(body.forward), throttle * hull.thrust / hull.mass, ROLLING_DRAG);
    body.velocity = body.forward * along + right * settle(body.velocity.dot(right), 0.0, SKID_DRAG);
    body.position += lift(body.velocity * seconds, 0.0);
    hull.spin = settle(hull.spin, (-steering * hull.torque / inertia(hull.mass)).to_degrees(), SPIN_DRAG);
    body.facing = wrap(body.facing + hull.spin * seconds);
    body.forward = direction(body.facing);
    // A turret that is left alone rides on the hull.
    let most = TURRET_RATE * seconds;
    let turn = look.map_or(hull.spin * seconds, |look| wrap(look - hull.turret).clamp(-most, most));
    hull.turret = wrap(hull.turret + turn);
}

/// A soldier is as firm as a wall, so that a tank never pushes one into anything.
fn collide(tank: &mut Body, other: &mut Body) {
    let apart = tank.place() - other.place();
    let (depth, out) = (RADIUS + other.radius() - apart.length(), apart.normalize_or(Vec2::X));
    if depth <= 0.0 {
        return;
    }
    let (Some(one), Some(two)) = (&tank.hull, &other.hull) else {
        return rebound(tank, depth, out, Touched::Agent(other.agent));
    };
    let (share, reduced_mass) = (two.mass / (one.mass + two.mass), one.mass * two.mass / (one.mass + two.mass));
    let (relative, across) = (tank.velocity - other.velocity, right_of(out));
    let blow = (1.0 + BOUNCE) * reduced_mass * (-relative.dot(out)).max(0.0);
    let slip = relative.dot(across) + (one.spin + two.spin).to_radians() * RADIUS;
    // A disc gives to a blow along its rim three times as easily as to one through its centre.
    let rub = (-slip * reduced_mass / 3.0).clamp(-FRICTION * blow, FRICTION * blow);
    let impulse = out * blow + across * rub;
    jolt(tank, out * depth * share, impulse, rub, other.agent);
    jolt(other, -out * depth * (1.0 - share), -impulse, rub, tank.agent);
}

fn jolt(body: &mut Body, shift: Vec2, impulse: Vec2, rub: f32, by: AgentId) {
    let Some(hull) = &mut body.hull else { return };
    body.position += lift(shift, 0.0);
    body.velocity += impulse / hull.mass;
    hull.spin += (rub * RADIUS / inertia(hull.mass)).to_degrees();
    body.feel(Touch { touched: Touched::Agent(by), heading: heading(-shift) });
}

fn rebound(tank: &mut Body, depth: f32, out: Vec2, touched: Touched) {
    if depth > 0.0 {
        tank.position += lift(out * depth, 0.0);
        tank.velocity -= out * (1.0 + BOUNCE) * tank.velocity.dot(out).min(0.0);
        tank.feel(Touch { touched, heading: heading(-out) });
    }
}
