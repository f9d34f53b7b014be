//! Searching with no lead: wandering at random, or sweeping the level.

use muss_protocol::{Vec2, geometry::direction};

use super::{Intent, Means, pace::Pace};
use crate::{decision::Tactic, knowledge::Knowledge};

/// A sweep divides the level into this many sectors each way.
const SECTORS: usize = 6;
/// A sector that is a metre further must have gone this much longer without a visit.
const SECONDS_PER_METRE: f32 = 0.3;
/// A destination is dropped if the agent has been busy with something else for this long.
const PATIENCE_SECONDS: f32 = 5.0;
/// On a very large level a sweep goes no further than this at a time, which keeps its searches short.
const LONGEST_SWEEP_METRES: f32 = 150.0;
const WANDER_TRIES: usize = 12;

pub(super) struct Explorer {
    /// When the agent, or a friend that it knows of, was last in each sector.
    visited: [f32; SECTORS * SECTORS],
    /// With when it was last walked towards.
    destination: Option<(Vec2, f32)>,
    pace: Pace,
}

impl Default for Explorer {
    fn default() -> Self {
        Self { visited: [-60.0; _], destination: None, pace: Pace::default() }
    }
}

impl Explorer {
    pub(super) fn mark(&mut self, knowledge: &Knowledge) {
        let size = knowledge.setting.level.size;
        let friend = knowledge.memory.friends.newest().map(|friend| (friend.value.place(), friend.time));
        for (place, time) in friend.into_iter().chain([(knowledge.place(), knowledge.now)]) {
            let sector = ((place / size + 0.5) * SECTORS as f32).clamp(Vec2::ZERO, Vec2::splat(SECTORS as f32 - 1.0));
            let visited = &mut self.visited[sector.y as usize * SECTORS + sector.x as usize];
            *visited = visited.max(time);
        }
    }
}

pub(super) fn explore(means: &mut Means) -> Intent {
    let (now, sweeps) = (means.knowledge.now, means.tactics.has(Tactic::Sweep));
    let destination = match means.explorer.destination {
        Some((place, last_walked)) if now - last_walked < PATIENCE_SECONDS => place,
        _ if sweeps => stalest_sector(means),
        _ => random_turn(means),
    };
    let step = if sweeps { "sweeping" } else { "wandering" };
    let walk = means.walk(destination, if sweeps { 3.0 } else { 1.0 }, step);
    means.explorer.destination = walk.map(|_| (destination, now));
    let walk = walk.map(|walk| means.explorer.pace.keep_together(walk, destination, means.tactics, means.knowledge));
    walk.unwrap_or(Intent::moving(Vec2::ZERO, step))
}

/// A turn and a distance at random, tried against the obstacles ahead. Each try turns further and goes less far.
fn random_turn(means: &mut Means) -> Vec2 {
    let mut way = Vec2::ZERO;
    for tries in 1..=WANDER_TRIES {
        let turn = means.random.between(-30.0, 30.0) * (tries + 1) as f32;
        way = direction(means.knowledge.facing + turn) * means.random.between(15.0, 30.0) / (tries as f32).sqrt();
        if means.has_room(way, 1.0) {
            break;
        }
    }
    let room = means.knowledge.setting.level.size / 2.0;
    (means.knowledge.place() + way).clamp(-room, room)
}

/// The middle of the level counts for more, because most ways cross it.
fn stalest_sector(means: &mut Means) -> Vec2 {
    let (knowledge, random) = (&*means.knowledge, &mut *means.random);
    let size = knowledge.setting.level.size;
    let mut best = (f32::NEG_INFINITY, 0, Vec2::ZERO);
    for (sector, visited) in means.explorer.visited.iter().enumerate() {
        let within = Vec2::new(random.between(0.2, 0.8), random.between(0.2, 0.8));
        let place =
            ((Vec2::new((sector % SECTORS) as f32, (sector / SECTORS) as f32) + within) / SECTORS as f32 - 0.5) * size;
        let detour = knowledge.distance(place) + 1.2 * place.length();
        let worth = knowledge.now - visited - SECONDS_PER_METRE * detour + random.between(0.0, 10.0);
        if worth > best.0 {
            best = (worth, sector, place);
        }
    }
    // It counts as visited now, in case it cannot be reached.
    means.explorer.visited[best.1] = knowledge.now;
    knowledge.place().move_towards(best.2, LONGEST_SWEEP_METRES)
}
