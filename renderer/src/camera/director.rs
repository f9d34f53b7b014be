//! Chooses what the overview camera looks at.

use glam::Vec3;

use crate::stage::{Actor, Stage};

/// How long, in seconds, an agent counts as fighting after a shot or a hit.
const FIGHT_MEMORY: f32 = 4.0;
/// The reach of one fight, in metres.
const FIGHT_RADIUS: f32 = 22.0;
const MIN_RADIUS: f32 = 10.0;
/// At most this many fighters are sampled, because each is compared with every other.
const MAX_COMPARED: usize = 64;
/// How much larger another fight must be to draw the camera away.
const SWITCH_THRESHOLD: f32 = 1.6;

/// The centre and radius of what is worth seeing: the largest fight, or else everyone.
pub(super) fn frame_the_action(stage: &Stage, watching: Option<Vec3>) -> (Vec3, f32) {
    let fight = largest_fight(stage, watching);
    let matters = |actor: &&Actor| match fight {
        Some(fight) => is_fighting(stage, actor) && actor.feet.distance(fight) < FIGHT_RADIUS * 1.5,
        None => actor.is_alive(),
    };
    let places = stage.actors().filter(matters).map(|actor| actor.feet);
    let (Some(low), Some(high)) = (places.clone().reduce(Vec3::min), places.reduce(Vec3::max)) else {
        return (Vec3::ZERO, stage.setting.level.size.length() / 2.0);
    };
    (low.midpoint(high), (low.distance(high) / 2.0 + 3.0).max(MIN_RADIUS))
}

fn is_fighting(stage: &Stage, actor: &Actor) -> bool {
    stage.time - actor.fought_at < FIGHT_MEMORY
}

fn largest_fight(stage: &Stage, watching: Option<Vec3>) -> Option<Vec3> {
    let fighters: Vec<_> = stage.actors().filter(|actor| is_fighting(stage, actor)).map(|actor| actor.feet).collect();
    let sample = fighters.iter().copied().step_by(fighters.len() / MAX_COMPARED + 1);
    let score = |place: Vec3| {
        let size = sample.clone().filter(|other| other.distance(place) < FIGHT_RADIUS).count() as f32;
        let nearness = watching.map_or(0.0, |watching| (1.0 - watching.distance(place) / FIGHT_RADIUS / 2.0).max(0.0));
        size * (1.0 + (SWITCH_THRESHOLD - 1.0) * nearness)
    };
    let scored = sample.clone().map(|place| (score(place), place));
    scored.max_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, place)| place)
}
