//! Items, tracers and flashes.

use glam::{Affine3A, Quat, Vec3};
use muss_protocol::{
    AgentId, ItemKind,
    wire::{Event, event::Kind},
};

use super::{View, bodies};
use crate::{
    art::Model,
    draw::{Frame, Instance, Role, Sketch, circle, translucent},
    stage::{Rgb, Stage},
};

/// In metres.
const TRACER_LENGTH: f32 = 3.0;
const BULLET_CALIBRE: f32 = 0.035;
const SHELL_CALIBRE: f32 = 0.15;
/// In seconds.
const MUZZLE_FLASH: f32 = 0.07;
const SPARKS: f32 = 0.25;
const RIPPLE: f32 = 0.7;

const FIRE: Rgb = [255, 190, 70];

/// `models` are by kind of item.
pub(super) fn draw_items(frame: &mut Frame, stage: &Stage, models: &[Model; ItemKind::ALL.len()]) {
    for item in &stage.shown().items {
        let phase = stage.time * 2.0 + item.id as f32;
        let centre = Vec3::new(item.x, item.y + 0.7 + 0.08 * phase.sin(), item.z);
        if frame.lens.sees(centre, 1.0) {
            let placement = Affine3A::from_rotation_translation(Quat::from_rotation_y(phase), centre);
            frame.add(&models[item.kind() as usize], Role::Moving, [Instance::at(placement)]);
        }
    }
}

pub(super) fn draw_tracers(sketch: &mut Sketch, stage: &Stage) {
    if stage.end.is_some() {
        return;
    }
    let shown = stage.shown();
    let early = stage.setting.seconds(shown.tick) - stage.time;
    for shot in &shown.shots {
        let Some(shooter) = stage.actor(AgentId(shot.shooter)) else { continue };
        let velocity = Vec3::new(shot.velocity_x, shot.velocity_y, shot.velocity_z);
        let head = Vec3::new(shot.x, shot.y, shot.z) - velocity * early;
        let line = velocity.normalize_or_zero();
        // The tail starts at the muzzle.
        let length = ((head - shooter.chest()).dot(line) - 0.9).min(TRACER_LENGTH);
        if length > 0.0 && sketch.lens.sees(head, length) {
            let tail = head - line * length;
            let colour = stage.teams.of(shooter.id).colour;
            let calibre = if shooter.body.weapons.breaks_solids { SHELL_CALIBRE } else { BULLET_CALIBRE };
            let pixels = (calibre / sketch.lens.pixel_at(head)).clamp(1.6, 5.0);
            sketch.streak((tail, translucent(colour, 0.1)), (head, translucent(colour, 0.9)), pixels * 2.2);
            sketch.streak((tail, translucent(FIRE, 0.0)), (head, translucent([255, 250, 220], 1.0)), pixels);
        }
    }
}

pub(super) fn draw_flashes(sketch: &mut Sketch, stage: &Stage, view: &View) {
    let aged = stage.events.iter().rev().map(|event| (event, stage.time - stage.setting.seconds(event.tick)));
    for (event, age) in aged.take_while(|&(_, age)| age < RIPPLE).filter(|&(_, age)| age >= 0.0) {
        let hits_the_camera = view.inside.is_some_and(|agent| event.victim == Some(agent.0));
        match event.kind() {
            Kind::Shot if age < MUZZLE_FLASH => {
                if let Some(shooter) = stage.actor(AgentId(event.agent)) {
                    let (muzzle, size) = bodies::muzzle(sketch.lens, stage, shooter, view);
                    sketch.flare(muzzle, size, FIRE, 1.0);
                }
            }
            Kind::Hit if age < SPARKS && !hits_the_camera => sparks(sketch, event, age / SPARKS, [255, 70, 40]),
            Kind::Impact if age < SPARKS => sparks(sketch, event, age / SPARKS, FIRE),
            Kind::Kill => ripple(sketch, stage, event, age / RIPPLE, [255, 70, 40]),
            Kind::Health => ripple(sketch, stage, event, age / RIPPLE, [60, 230, 140]),
            Kind::Ammo => ripple(sketch, stage, event, age / RIPPLE, FIRE),
            Kind::Boost => ripple(sketch, stage, event, age / RIPPLE, [90, 190, 255]),
            Kind::Spawn if event.tick > 0 && stage.setting.has_referee() => {
                ripple(sketch, stage, event, age / RIPPLE, [255; 3]);
            }
            _ => {}
        }
    }
}

fn place(event: &Event) -> Vec3 {
    Vec3::new(event.x, event.y, event.z)
}

fn sparks(sketch: &mut Sketch, event: &Event, progress: f32, colour: Rgb) {
    // A step towards the eye keeps the flash out of whatever was hit.
    let centre = place(event).move_towards(sketch.lens.eye, 0.25);
    if !sketch.lens.sees(centre, 1.0) {
        return;
    }
    sketch.flare(centre, 0.3 * (1.0 - progress), colour, 1.0 - progress);
    for (index, outwards) in circle(Vec3::ZERO, 1.0, 5).skip(1).enumerate() {
        let flight = (outwards + Vec3::Y * (event.tick as f32 + index as f32 * 2.4).sin()) * (0.15 + progress * 0.5);
        sketch.streak(
            (centre + flight * 0.5, translucent(colour, 0.0)),
            (centre + flight, translucent(FIRE, 1.0 - progress)),
            2.0,
        );
    }
}

/// A ring that spreads on the ground around the agent that the event happened to.
fn ripple(sketch: &mut Sketch, stage: &Stage, event: &Event, progress: f32, colour: Rgb) {
    let Some(actor) = stage.actor(AgentId(event.victim.unwrap_or(event.agent))) else { return };
    sketch.ring(
        place(event).with_y(actor.feet.y + 0.1),
        0.4 + progress * 1.4,
        3.0,
        translucent(colour, 1.0 - progress),
    );
}
