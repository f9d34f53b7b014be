//! What agents sense, plan and say, drawn into the scene.

use std::f32::consts::PI;

use glam::{Vec2, Vec3};
use muss_protocol::{
    AgentId, SoundKind,
    geometry::lift,
    wire::{Sound, sighting},
};

use super::{View, probes};
use crate::{
    Overlay,
    camera::look_direction,
    draw::{Sketch, corner, translucent},
    stage::{Actor, RadioMessage, Rgb, Stage},
};

/// With nobody selected, senses and paths are drawn for this many agents round the camera's focus.
pub(crate) const MAX_SUBJECTS: usize = 24;
const MAX_SOUNDS: usize = 96;
const MAX_RADIO_ARCS: usize = 48;
/// How long a message is drawn, in seconds.
const RADIO_GLOW: f32 = 1.0;
const DEGREES_A_RAY: f32 = 2.0;
/// Lifts the drawing above the ground, to avoid z-fighting.
const GROUND_OFFSET: Vec3 = Vec3::new(0.0, 0.08, 0.0);

const WHITE: Rgb = [255; 3];
const DANGER: Rgb = [255, 70, 50];

/// Whose senses and paths are drawn.
pub(crate) fn subjects(stage: &Stage, selected: Option<AgentId>, focus: Vec3) -> Vec<&Actor> {
    match selected {
        Some(agent) => stage.actor(agent).filter(|actor| actor.is_alive()).into_iter().collect(),
        None => stage.nearest(focus, MAX_SUBJECTS),
    }
}

pub(super) fn draw(sketch: &mut Sketch, stage: &Stage, view: &View) {
    let shows = |overlay| view.overlays.contains(&overlay);
    for actor in subjects(stage, view.selected, sketch.lens.focus) {
        let colour = stage.teams.of(actor.id).colour;
        let senses = &actor.body.senses;
        if shows(Overlay::Sight) && senses.instruments {
            probes::draw(sketch, stage, actor);
        }
        if shows(Overlay::Sight) && senses.sight {
            // With nobody selected many cones overlap, so each is fainter.
            sight_cone(sketch, stage, actor, if view.selected.is_some() { 1.0 } else { 0.35 });
        }
        if shows(Overlay::Hearing) && senses.hearing {
            sketch.ring(
                actor.feet + GROUND_OFFSET,
                stage.setting.society[actor.id].hearing_range,
                2.5,
                translucent(colour, 0.85),
            );
        }
        if shows(Overlay::Paths) || view.selected.is_some() {
            path(sketch, stage, actor, colour);
        }
        if view.selected.is_some() && view.inside != Some(actor.id) {
            selection_marks(sketch, stage, actor);
        }
    }
    if shows(Overlay::Sounds) {
        sounds(sketch, &stage.shown().sounds);
    }
    if shows(Overlay::Radio) {
        radio(sketch, stage, view);
    }
}

/// Draws the sight cone on the ground, cut short wherever an obstacle blocks the view.
fn sight_cone(sketch: &mut Sketch, stage: &Stage, actor: &Actor, strength: f32) {
    let member = &stage.setting.society[actor.id];
    let colour = stage.teams.of(actor.id).colour;
    let fov = member.sight_fov.clamp(0.0, 360.0);
    let range = member.sight_range;
    let around = stage.obstacles.around(actor.sight_origin(), range);
    let rays = (fov / DEGREES_A_RAY).ceil().max(1.0) as u32;
    let centre = actor.feet + GROUND_OFFSET;
    let fence = lift(stage.setting.level.size / 2.0, f32::INFINITY);
    let edge = |ray: u32| {
        let line = look_direction(actor.aim() + fov * (ray as f32 / rays as f32 - 0.5), 0.0);
        let to_fence = ((fence - centre * line.signum()) / line.abs()).min_element();
        centre + line * around.reach(line).min(to_fence)
    };
    let rim: Vec<_> = (0..=rays).map(edge).collect();
    let fading = |&at: &Vec3| corner(at, translucent(colour, (0.26 - 0.2 * at.distance(centre) / range) * strength));
    sketch.fan([centre].iter().chain(&rim).map(fading));
    sketch.line([centre].into_iter().chain(rim).chain([centre]), 1.2, translucent(colour, 0.7 * strength));
}

fn path(sketch: &mut Sketch, stage: &Stage, actor: &Actor, colour: Rgb) {
    let Some(mind) = stage.mind(actor.id) else { return };
    let waypoints = mind.path.iter().map(|&place| lift(place.into(), actor.feet.y) + GROUND_OFFSET);
    let points = [actor.feet + GROUND_OFFSET].into_iter().chain(waypoints.clone());
    sketch.line(points.clone(), 5.0, translucent([0; 3], 0.35));
    sketch.line(points, 3.0, translucent(colour, 1.0));
    if let Some(end) = waypoints.clone().next_back() {
        sketch.ring(end, 0.5, 3.0, translucent(colour, 1.0));
    }
}

/// Rings the selected agent, and joins it to the agents that it sees.
fn selection_marks(sketch: &mut Sketch, stage: &Stage, actor: &Actor) {
    sketch.ring(actor.feet + GROUND_OFFSET, actor.body.shape.radius + 0.4, 3.0, translucent(WHITE, 0.95));
    let society = &stage.setting.society;
    let sightings = stage.mind(actor.id).into_iter().flat_map(|mind| &mind.sees);
    let agents = sightings.filter(|seen| seen.kind() == sighting::Kind::Agent);
    for other in agents.filter_map(|seen| stage.actor(society.agent(seen.id).ok()?)) {
        let colour = if society.are_enemies(actor.id, other.id) { DANGER } else { WHITE };
        sketch.streak((actor.eye(), translucent(colour, 0.1)), (other.chest(), translucent(colour, 0.7)), 1.5);
    }
}

fn sounds(sketch: &mut Sketch, sounds: &[Sound]) {
    let centre = |sound: &Sound| lift(Vec2::new(sound.x, sound.z), GROUND_OFFSET.y);
    let mut nearest: Vec<_> = sounds.iter().collect();
    nearest.sort_by_cached_key(|sound| centre(sound).distance_squared(sketch.lens.focus) as u64);
    for sound in nearest.into_iter().take(MAX_SOUNDS) {
        let colour = if sound.kind() == SoundKind::Shot { [255, 110, 30] } else { WHITE };
        sketch.ring(centre(sound), sound.radius, 1.5, translucent(colour, 0.5));
    }
}

fn radio(sketch: &mut Sketch, stage: &Stage, view: &View) {
    let progress = |message: &RadioMessage| (stage.time - message.time) / RADIO_GLOW;
    let recent = stage
        .messages
        .iter()
        .rev()
        .take_while(|message| progress(message) < 1.0)
        .filter(|message| progress(message) >= 0.0);
    let heard = recent.filter(|message| view.may_show_message(message));
    let arcs = heard.flat_map(|message| message.listeners.iter().map(move |&listener| (message, listener)));
    let shown =
        arcs.filter(|&(message, to)| view.selected.is_none_or(|agent| agent == to || Some(agent) == message.sender));
    let joined = shown.filter_map(|(message, to)| Some((message, stage.actor(message.sender?)?, stage.actor(to)?)));
    for (message, sender, listener) in joined.take(MAX_RADIO_ARCS) {
        let [from, to] = [sender, listener].map(|actor| actor.eye() + Vec3::Y * 0.5);
        let along = |fraction: f32| {
            from.lerp(to, fraction) + Vec3::Y * (fraction * PI).sin() * (from.distance(to) * 0.15).min(4.0)
        };
        let colour = stage.teams.of(sender.id).colour.map(|channel| channel / 3 * 2 + 85);
        let strength = 1.0 - progress(message);
        sketch.line((0..=16).map(|step| along(step as f32 / 16.0)), 2.0, translucent(colour, 0.8 * strength));
        if view.inside.is_none_or(|agent| agent != sender.id && agent != listener.id) {
            sketch.flare(along((progress(message) * 2.0).min(1.0)), 0.15, colour, strength.sqrt());
        }
    }
}
