//! The overlay for a body that has instruments.

use glam::Vec2;
use muss_protocol::{
    geometry::{direction, flat, lift, right_of},
    instruments::{self, BOX_MARGIN, EchoKind, PROBE_REACH, Probe},
};

use crate::{
    draw::{Sketch, corner, translucent},
    stage::{Actor, Stage},
};

/// Lifts the drawing above the ground, to avoid z-fighting.
const GROUND_OFFSET: f32 = 0.15;

/// Draws the swept box and the two rays. If the agent's mind is watched, also draws each point that they hit, with its
/// normal.
pub(super) fn draw(sketch: &mut Sketch, stage: &Stage, actor: &Actor) {
    let colour = stage.teams.of(actor.id).colour;
    let place = flat(actor.feet);
    let radius = actor.body.shape.radius;
    let travel = instruments::travel(direction(actor.facing), actor.velocity);
    let side = right_of(travel) * (radius + BOX_MARGIN);
    let end = travel * (PROBE_REACH + radius);
    let outline = [-side, end - side, end + side, side].map(|offset| lift(place + offset, GROUND_OFFSET));
    sketch.fan(outline.map(|at| corner(at, translucent(colour, 0.2))));
    sketch.line(outline, 1.5, translucent(colour, 0.8));
    for ray in [Probe::Left, Probe::Right].map(|probe| probe.direction(travel)) {
        let ends = [radius, radius + PROBE_REACH].map(|reach| lift(place + ray * reach, GROUND_OFFSET));
        sketch.line(ends, 2.0, translucent(colour, 0.9));
    }
    for echo in stage.mind(actor.id).into_iter().flat_map(|mind| &mind.echoes) {
        let [at, normal] = [echo.place, echo.normal].map(|vector| Vec2::from(vector.unwrap_or_default()));
        let paint = translucent(if echo.kind() == EchoKind::Friend { [255; 3] } else { [255, 70, 50] }, 1.0);
        sketch.ring(lift(at, GROUND_OFFSET), 0.5, 3.0, paint);
        sketch.line([at, at + normal * 2.0].map(|end| lift(end, GROUND_OFFSET)), 3.0, paint);
    }
}
