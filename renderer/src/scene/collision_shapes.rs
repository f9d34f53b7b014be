//! The overlay of the collision shapes that the simulation uses.

use std::f32::consts::PI;

use glam::{Quat, Vec2, Vec3};
use muss_protocol::{
    Solid, SolidKind,
    body::Locomotion,
    geometry::{flat, lift},
};

use crate::{
    art::Paint,
    draw::{Sketch, circle, translucent},
    stage::{Actor, Object, Stage},
};

/// Of each kind, those nearest to the camera's focus are outlined.
const MAX_SOLIDS: usize = 400;
const MAX_TRIANGLES: usize = 4000;
const MAX_BODIES: usize = 100;
/// Keeps an outline from sinking into what it outlines.
const MARGIN: f32 = 0.07;
const PIXELS: f32 = 1.6;

pub(super) fn draw(sketch: &mut Sketch, stage: &Stage) {
    let level = &stage.setting.level;
    let lens = sketch.lens;
    let green = translucent([40, 255, 130], 0.9);
    let objects: Vec<_> = stage.game.objects().iter().filter_map(Object::solid).collect();
    let seen = stage.standing_solids().chain(&objects).filter(|solid| lens.sees(solid.base, solid.size.length()));
    for solid in nearest(seen, MAX_SOLIDS, |solid| solid.base.distance(lens.focus)) {
        outline(sketch, solid, green);
    }
    let seen = level.triangles().filter(|&[a, b, c]| lens.sees(a, a.distance(b).max(a.distance(c))));
    for [a, b, c] in nearest(seen, MAX_TRIANGLES, |corners| corners[0].distance(lens.focus)) {
        sketch.line([a, b, c, a].map(|point| point.move_towards(lens.eye, MARGIN)), PIXELS, green);
    }
    for actor in stage.nearest(lens.focus, MAX_BODIES) {
        match actor.body.locomotion {
            Locomotion::Legs => capsule(sketch, actor),
            Locomotion::Tracks => sketch.ring(actor.feet + Vec3::Y * MARGIN, actor.body.shape.radius, PIXELS, green),
        }
    }
}

fn nearest<T>(things: impl Iterator<Item = T>, most: usize, distance: impl Fn(&T) -> f32) -> Vec<T> {
    let mut things: Vec<_> = things.collect();
    if things.len() > most {
        things.select_nth_unstable_by(most, |one, other| distance(one).total_cmp(&distance(other)));
        things.truncate(most);
    }
    things
}

fn outline(sketch: &mut Sketch, solid: &Solid, paint: Paint) {
    let half = flat(solid.size) / 2.0 + MARGIN;
    let base = solid.base + Vec3::Y * MARGIN;
    let turn = Quat::from_rotation_y(solid.facing().to_radians());
    let footprint: Vec<_> = match solid.kind {
        SolidKind::Ramp => return,
        SolidKind::Pillar => circle(base, half.x, 12).collect(),
        _ => [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)]
            .map(|signs| base + turn * lift(half * Vec2::from(signs), 0.0))
            .into(),
    };
    let rise = Vec3::Y * solid.size.y;
    sketch.line(footprint.iter().copied(), PIXELS, paint);
    sketch.line(footprint.iter().map(|&point| point + rise), PIXELS, paint);
    for &point in footprint.iter().step_by(footprint.len() / 4).take(4) {
        sketch.line([point, point + rise], PIXELS, paint);
    }
}

fn capsule(sketch: &mut Sketch, actor: &Actor) {
    let paint = translucent([255, 60, 230], 0.95);
    let radius = actor.body.shape.radius;
    let ends = [actor.height() - radius, radius].map(|y| actor.feet + Vec3::Y * y);
    for end in ends {
        sketch.ring(end, radius, PIXELS, paint);
    }
    for across in [Vec3::X, Vec3::Z] {
        let cap = |end: usize| {
            let turns = (0..=6).map(move |step| ((end as f32 + step as f32 / 6.0) * PI).sin_cos());
            turns.map(move |(sin, cos)| ends[end] + (across * cos + Vec3::Y * sin) * radius)
        };
        sketch.line(cap(0).chain(cap(1)).chain(cap(0).take(1)), PIXELS, paint);
    }
}
