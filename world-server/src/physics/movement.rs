//! Moving soldiers one at a time: each slides a few times, and a move that would end in overlap is refused.

use muss_protocol::{
    AgentId, Command, Rules, Touch, Touched, Vec2, Vec3,
    geometry::{direction, flat, heading, lift, right_of, wrap},
    soldier::{self, GRAVITY, RADIUS, STEP},
};

use super::terrain::{Overlap, SKIN, Terrain};
use crate::{body::Body, point_grid::PointGrid};

const LADDER_SPEED: f32 = 2.0;
/// Being pushed out from a corner lengthens a stride by up to this much.
const ROUNDING: f32 = 1.15;
const MAX_SLIDES: usize = 4;
/// Shorter than a body's radius, so that nothing passes through a thin wall.
const MAX_STRIDE: f32 = 0.25;
/// The ledge that a jumping soldier scrambles onto. With a standard jump this stays below a crate.
const AIRBORNE_STEP: f32 = 0.15;

/// `crowd` holds the living as they stood before this tick.
pub(crate) fn move_bodies(bodies: &mut [Body], crowd: &PointGrid, terrain: &Terrain, rules: &Rules, seconds: f32) {
    let widest = bodies.iter().map(Body::radius).fold(RADIUS, f32::max);
    let reach =
        RADIUS + widest + (2.5 * rules.speed_boost).max(4.0) * rules.run_speed.max(rules.crouch_speed) * seconds;
    let mut neighbours = Vec::new();
    for index in 0..bodies.len() {
        let body = &bodies[index];
        if !body.is_alive() || body.hull.is_some() {
            continue;
        }
        neighbours.clear();
        crowd.near(body.place(), reach, |other, _| {
            if other as usize != index {
                let other = &bodies[other as usize];
                neighbours.push((other.agent, other.position, other.height(), other.radius()));
            }
        });
        let surroundings = Surroundings { terrain, neighbours: &neighbours };
        let body = &mut bodies[index];
        steer(body, &surroundings, rules, seconds);
        advance(body, &surroundings, seconds);
    }
}

struct Surroundings<'a> {
    terrain: &'a Terrain,
    /// Each with its feet, its height and its radius.
    neighbours: &'a [(AgentId, Vec3, f32, f32)],
}

impl Surroundings<'_> {
    fn overlap(&self, feet: Vec3, height: f32) -> Option<Overlap> {
        let with_neighbour = |&(agent, other, other_height, radius): &(AgentId, Vec3, f32, f32)| {
            let apart = flat(feet - other);
            let depth = RADIUS + radius - apart.length();
            (depth > SKIN && feet.y < other.y + other_height && other.y < feet.y + height)
                .then(|| Overlap { touched: Touched::Agent(agent), way_out: apart.normalize_or(Vec2::X) * depth })
        };
        self.terrain.overlap(feet, height).or_else(|| self.neighbours.iter().find_map(with_neighbour))
    }
}

fn steer(body: &mut Body, surroundings: &Surroundings, rules: &Rules, seconds: f32) {
    let Command { forward, right, look, jump, crouch, .. } = body.command;
    body.crouching =
        crouch || (body.crouching && surroundings.overlap(body.position, soldier::height(false)).is_some());
    let speed = body.speed.factor * if body.crouching { rules.crouch_speed } else { rules.run_speed };
    let wish = (body.forward * forward + right_of(body.forward) * right) * speed;
    body.drive = body.drive.move_towards(wish, rules.acceleration * seconds);
    if jump && !body.airborne && !body.crouching {
        body.airborne = true;
        body.climb = (2.0 * GRAVITY * rules.jump_height).sqrt();
    }
    if surroundings.terrain.is_on_a_ladder(body.position, wish) {
        (body.airborne, body.climb) = (true, LADDER_SPEED + GRAVITY * seconds / 2.0);
    }
    if let Some(look) = look {
        let most = rules.turn_rate * seconds;
        body.facing = wrap(body.facing + wrap(look - body.facing).clamp(-most, most));
        body.forward = direction(body.facing);
    }
}

fn advance(body: &mut Body, surroundings: &Surroundings, seconds: f32) {
    let start = body.place();
    if body.drive != Vec2::ZERO || body.airborne {
        let strides = (body.drive.length().max(body.climb.abs()) * seconds / MAX_STRIDE).ceil().max(1.0);
        for _ in 0..strides as usize {
            stride(body, surroundings, seconds / strides);
        }
    }
    body.velocity = (body.place() - start) / seconds;
}

fn stride(body: &mut Body, surroundings: &Surroundings, seconds: f32) {
    let mut rise = 0.0;
    if body.airborne {
        rise = (body.climb - GRAVITY * seconds / 2.0) * seconds;
        body.climb -= GRAVITY * seconds;
    }
    let along = body.drive * seconds;
    if try_move(body, surroundings, along, rise) || !body.airborne || try_move(body, surroundings, Vec2::ZERO, rise) {
        return;
    }
    // It has met a ceiling, or landed on someone's head.
    body.climb = 0.0;
    try_move(body, surroundings, along, 0.0);
}

fn try_move(body: &mut Body, surroundings: &Surroundings, along: Vec2, rise: f32) -> bool {
    let start = body.position;
    let ceiling = start.y + if body.airborne { AIRBORNE_STEP } else { STEP + SKIN };
    let mut place = flat(start) + along;
    for _ in 0..MAX_SLIDES {
        let ground = surroundings.terrain.ground(place, ceiling);
        let lands = if body.airborne { start.y + rise <= ground } else { start.y - ground <= STEP + SKIN };
        let feet = lift(place, if lands { ground } else { start.y + rise });
        let Some(Overlap { touched, way_out }) = surroundings.overlap(feet, body.height()) else {
            body.position = feet;
            body.airborne = !lands;
            body.climb = if lands { 0.0 } else { body.climb };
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
