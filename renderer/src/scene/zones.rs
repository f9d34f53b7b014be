//! Draws a game's zones: a tint on the ground, an edge, and a low glow over the edge.

use glam::{Vec2, Vec3};
use muss_protocol::{
    game::{Zone, ZoneShape},
    geometry::lift,
};

use super::View;
use crate::{
    draw::{Sketch, circle, corner, translucent},
    stage::{Rgb, Stage},
};

/// An edge is drawn in pieces, so that it has an even width from near the camera to far away.
const PIECES: u16 = 48;
/// Lifts the drawing above the ground, to avoid z-fighting.
const GROUND_OFFSET: f32 = 0.04;
/// In metres. The glow shows a zone to one who stands on the ground.
const GLOW_HEIGHT: f32 = 1.0;

pub(super) fn draw(sketch: &mut Sketch, stage: &Stage, view: &View) {
    for &(ref zone, colour) in view.zones(stage) {
        if sketch.lens.sees(lift(zone.place, 0.0), zone.size().length() / 2.0 + GLOW_HEIGHT) {
            let edge = edge_of(zone);
            if zone.hidden { draw_hidden(sketch, &edge, colour) } else { draw_open(sketch, &edge, colour) }
        }
    }
}

fn draw_open(sketch: &mut Sketch, edge: &[Vec3], colour: Rgb) {
    sketch.fan(edge.iter().map(|&point| corner(point, translucent(colour, 0.3))));
    for piece in edge.windows(2) {
        let low = |point| corner(point, translucent(colour, 0.35));
        let high = |point| corner(point + Vec3::Y * GLOW_HEIGHT, translucent(colour, 0.0));
        sketch.fan([low(piece[0]), low(piece[1]), high(piece[1]), high(piece[0])]);
    }
    sketch.line(edge.iter().copied(), 3.0, translucent(colour, 1.0));
}

/// A hidden zone has only a dashed edge.
fn draw_hidden(sketch: &mut Sketch, edge: &[Vec3], colour: Rgb) {
    for piece in edge.windows(2).step_by(2) {
        sketch.line(piece.iter().copied(), 2.5, translucent(colour, 0.9));
    }
}

/// The last point repeats the first.
fn edge_of(zone: &Zone) -> Vec<Vec3> {
    let centre = lift(zone.place, GROUND_OFFSET);
    match zone.shape {
        ZoneShape::Circle { radius } => circle(centre, radius, PIECES.into()).collect(),
        ZoneShape::Rectangle { size } => {
            let corners = [(-0.5, -0.5), (-0.5, 0.5), (0.5, 0.5), (0.5, -0.5)].map(Vec2::from);
            let point = |piece: u16| {
                let along = 4.0 * f32::from(piece) / f32::from(PIECES);
                let [from, to] = [0, 1].map(|next| corners[(along as usize + next) % 4]);
                centre + lift(from.lerp(to, along.fract()) * size, 0.0)
            };
            (0..=PIECES).map(point).collect()
        }
    }
}
