//! What the simulation computes with: collision shapes.

use std::f32::consts::PI;

use glam::{Quat, Vec2, Vec3};
use muss_protocol::{
    Solid, SolidKind,
    geometry::{flat, lift},
    soldier,
};

use super::sketch::{Sketch, circle, ink};
use crate::{
    art::Paint,
    stage::{Actor, Stage},
};

/// Of each kind, those nearest to the camera's focus are outlined.
const MAX_SOLIDS: usize = 400;
const MAX_TRIANGLES: usize = 4000;
const MAX_CAPSULES: usize = 100;
/// Keeps an outline from sinking into what it outlines.
const MARGIN: f32 = 0.07;
const PIXELS: f32 = 1.6;

pub(super) fn draw_shapes(sketch: &mut Sketch, stage: &Stage) {
    let (level, lens) = (&stage.setting.level, sketch.lens);
    let green = ink([40, 255, 130], 0.9);
    let seen = stage.standing_solids().filter(|solid| lens.sees(solid.base, solid.size.length()));
    for solid in nearest(seen, MAX_SOLIDS, |solid| solid.base.distance(lens.focus)) {
        outline(sketch, solid, green);
    }
    let seen = level.triangles().filter(|&[a, b, c]| lens.sees(a, a.distance(b).max(a.distance(c))));
    for [a, b, c] in nearest(seen, MAX_TRIANGLES, |corners| corners[0].distance(lens.focus)) {
        sketch.line([a, b, c, a].map(|point| point.move_towards(lens.eye, MARGIN)), PIXELS, green);
    }
    stage.nearest(lens.focus, MAX_CAPSULES).into_iter().for_each(|actor| match actor.body.is_tank() {
        true => sketch.ring(actor.feet + Vec3::Y * MARGIN, actor.body.radius(), PIXELS, green),
        false => capsule(sketch, actor),
    });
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
    let (half, base) = (flat(solid.size) / 2.0 + MARGIN, solid.base + Vec3::Y * MARGIN);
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
    footprint
        .iter()
        .step_by(footprint.len() / 4)
        .take(4)
        .for_each(|&point| sketch.line([point, point + rise], PIXELS, paint));
}

fn capsule(sketch: &mut Sketch, actor: &Actor) {
    let paint = ink([255, 60, 230], 0.95);
    let ends = [soldier::height(actor.crouching) - soldier::RADIUS, soldier::RADIUS].map(|y| actor.feet + Vec3::Y * y);
    ends.iter().for_each(|&end| sketch.ring(end, soldier::RADIUS, PIXELS, paint));
    for across in [Vec3::X, Vec3::Z] {
        let cap = |end: usize| {
            let turns = (0..=6).map(move |step| ((end as f32 + step as f32 / 6.0) * PI).sin_cos());
            turns.map(move |(sin, cos)| ends[end] + (across * cos + Vec3::Y * sin) * soldier::RADIUS)
        };
        sketch.line(cap(0).chain(cap(1)).chain(cap(0).take(1)), PIXELS, paint);
    }
}
