//! Moves bodies on legs, one at a time. Each slides along what it meets, and a move that ends in overlap is refused.

use muss_protocol::{
    AgentId, Command, Rules, Touch, Touched, Vec2, Vec3,
    geometry::{direction, flat, heading, lift, right_of, wrap},
    soldier::{GRAVITY, STEP},
};

use crate::{
    body::{Body, widest_radius},
    point_grid::PointGrid,
    terrain::{Overlap, SKIN, Terrain},
};

const LADDER_SPEED: f32 = 2.0;
/// Sliding around a corner may lengthen a stride by up to this factor.
const ROUNDING: f32 = 1.15;
const MAX_SLIDES: usize = 4;
/// No longer than a body's radius, so that nothing passes through a thin wall.
const MAX_STRIDE: f32 = 0.25;
/// The highest ledge that a jumping body climbs onto. With a standard jump this stays below a crate.
const AIRBORNE_STEP: f32 = 0.15;

/// `crowd` holds where the living stood before this tick.
pub(crate) fn walk(bodies: &mut [Body], crowd: &PointGrid, terrain: &Terrain, rules: &Rules, seconds: f32) {
    let widest = widest_radius(bodies);
    let usual_speed = |rules: &Rules| rules.run_speed.max(rules.crouch_speed);
    let speeds = bodies.iter().map(|body| body.spec.speed * body.pace * usual_speed(body.spec.rules(rules)));
    let fastest = speeds.fold(usual_speed(rules), f32::max);
    // How far two bodies can close in on each other during this tick, with room to spare.
    let slack = (2.5 * rules.speed_boost).max(4.0) * fastest * seconds;
    let mut neighbours = Vec::new();
    for index in 0..bodies.len() {
        let body = &bodies[index];
        if !body.is_alive() || body.hull.is_some() {
            continue;
        }
        neighbours.clear();
        crowd.near(body.place(), body.radius() + widest + slack, |other, _| {
            if other as usize != index {
                let other = &bodies[other as usize];
                neighbours.push(Neighbour {
                    agent: other.agent,
                    feet: other.position,
                    height: other.height(),
                    radius: other.radius(),
                });
            }
        });
        let surroundings = Surroundings { terrain, neighbours: &neighbours };
        let body = &mut bodies[index];
        steer(body, &surroundings, rules, seconds);
        advance(body, &surroundings, seconds);
    }
}

struct Neighbour {
    agent: AgentId,
    feet: Vec3,
    height: f32,
    radius: f32,
}

struct Surroundings<'a> {
    terrain: &'a Terrain,
    neighbours: &'a [Neighbour],
}

impl Surroundings<'_> {
    fn overlap(&self, feet: Vec3, radius: f32, height: f32) -> Option<Overlap> {
        let with_neighbour = |other: &Neighbour| {
            let apart = flat(feet - other.feet);
            let depth = radius + other.radius - apart.length();
            (depth > SKIN && feet.y < other.feet.y + other.height && other.feet.y < feet.y + height)
                .then(|| Overlap { touched: Touched::Agent(other.agent), way_out: apart.normalize_or(Vec2::X) * depth })
        };
        self.terrain.overlap(feet, radius, height).or_else(|| self.neighbours.iter().find_map(with_neighbour))
    }
}

fn steer(body: &mut Body, surroundings: &Surroundings, rules: &Rules, seconds: f32) {
    let Command { forward, right, look, jump, crouch, .. } = body.command;
    let Rules { run_speed, crouch_speed, acceleration, turn_rate, jump_height, .. } = *body.spec.rules(rules);
    let cannot_stand = || surroundings.overlap(body.position, body.radius(), body.shape.standing.height).is_some();
    body.crouching = crouch || (body.crouching && cannot_stand());
    let speed =
        body.speed_boost.factor * body.spec.speed * body.pace * if body.crouching { crouch_speed } else { run_speed };
    let wish = (body.forward * forward + right_of(body.forward) * right) * speed;
    body.walk_velocity = body.walk_velocity.move_towards(wish, acceleration * seconds);
    if jump && !body.airborne && !body.crouching {
        body.airborne = true;
        body.vertical_speed = (2.0 * GRAVITY * jump_height).sqrt();
    }
    if surroundings.terrain.is_on_a_ladder(body.position, body.radius(), wish) {
        body.airborne = true;
        body.vertical_speed = LADDER_SPEED + GRAVITY * seconds / 2.0;
    }
    if let Some(look) = look {
        let most = turn_rate * seconds;
        body.facing = wrap(body.facing + wrap(look - body.facing).clamp(-most, most));
        body.forward = direction(body.facing);
    }
}

fn advance(body: &mut Body, surroundings: &Surroundings, seconds: f32) {
    let start = body.place();
    if body.walk_velocity != Vec2::ZERO || body.airborne {
        let strides =
            (body.walk_velocity.length().max(body.vertical_speed.abs()) * seconds / MAX_STRIDE).ceil().max(1.0);
        for _ in 0..strides as usize {
            stride(body, surroundings, seconds / strides);
        }
    }
    body.velocity = (body.place() - start) / seconds;
}

fn stride(body: &mut Body, surroundings: &Surroundings, seconds: f32) {
    let mut rise = 0.0;
    if body.airborne {
        rise = (body.vertical_speed - GRAVITY * seconds / 2.0) * seconds;
        body.vertical_speed -= GRAVITY * seconds;
    }
    let along = body.walk_velocity * seconds;
    if try_move(body, surroundings, along, rise) || !body.airborne || try_move(body, surroundings, Vec2::ZERO, rise) {
        return;
    }
    // It has met a ceiling, or landed on someone's head.
    body.vertical_speed = 0.0;
    try_move(body, surroundings, along, 0.0);
}

fn try_move(body: &mut Body, surroundings: &Surroundings, along: Vec2, rise: f32) -> bool {
    let start = body.position;
    let ceiling = start.y + if body.airborne { AIRBORNE_STEP } else { STEP + SKIN };
    let mut place = flat(start) + along;
    for _ in 0..MAX_SLIDES {
        let ground = surroundings.terrain.ground(place, body.radius(), ceiling);
        let lands = if body.airborne { start.y + rise <= ground } else { start.y - ground <= STEP + SKIN };
        let feet = lift(place, if lands { ground } else { start.y + rise });
        let Some(Overlap { touched, way_out }) = surroundings.overlap(feet, body.radius(), body.height()) else {
            body.position = feet;
            body.airborne = !lands;
            body.vertical_speed = if lands { 0.0 } else { body.vertical_speed };
            return true;
        };
        body.feel(Touch { touched, heading: heading(-way_out) });
        place += way_out;
        if place.distance(flat(start)) > along.length() * ROUNDING + rise.abs() + SKIN {
            break;
        }
    }
    false
}
