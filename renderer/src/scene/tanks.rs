//! Tanks, and what their probes reach and meet.

use glam::{Affine3A, Vec2, Vec3};
use muss_protocol::{
    BodyKind,
    geometry::{direction, flat, lift, right_of},
    tank::{self, BOX_HALF_WIDTH, EchoKind, PROBE_REACH, Probe},
};

use super::{
    View,
    figures::{look, standing},
    frame::{Frame, Instance, Role},
    sketch::{Sketch, corner, ink},
};
use crate::{
    art::{Model, armour},
    stage::{Actor, Stage},
};

/// Keeps what is drawn on the ground clear of it.
const HOVER: f32 = 0.15;

pub(super) struct Tanks {
    hull: Model,
    turrets: [(BodyKind, Model); BodyKind::TANKS.len()],
}

impl Tanks {
    pub(super) fn new() -> Self {
        let turrets = BodyKind::TANKS.map(|(_, kind)| (kind, Model::plain(armour::turret(kind))));
        Self { hull: Model::plain(armour::hull()), turrets }
    }

    pub(super) fn draw(&self, frame: &mut Frame, stage: &Stage, view: &View) {
        for actor in stage.actors() {
            let Some((_, turret)) = self.turrets.iter().find(|(kind, _)| *kind == actor.body) else { continue };
            if !frame.lens.sees(actor.feet, 3.0 * tank::RADIUS) {
                continue;
            }
            let (colour, flash) = look(stage, actor);
            frame.add(&self.hull, Role::Moving, [Instance::new(standing(actor.feet, actor.facing), colour, flash)]);
            // A wreck's turret hangs off its ring.
            let droop = Affine3A::from_rotation_x(if actor.is_alive() { 0.0 } else { 0.25 });
            let placement = standing(actor.feet, actor.turret) * droop;
            frame.add(
                turret,
                Role::Moving,
                (view.inside != Some(actor.id)).then(|| Instance::new(placement, colour, flash)),
            );
        }
    }
}

/// Where its shells seem to start, and the size of the flash there.
pub(super) fn muzzle(actor: &Actor) -> (Vec3, f32) {
    let (_, width, reach) = armour::barrels(actor.body);
    (actor.feet + lift(direction(actor.turret) * (reach + 0.3), armour::GUN_HEIGHT), 5.0 * width)
}

/// The box and the rays, and for a tank whose mind is watched, each point that they meet with its normal.
pub(super) fn draw_probes(sketch: &mut Sketch, stage: &Stage, actor: &Actor) {
    let (colour, place) = (stage.teams.of(actor.id).colour, flat(actor.feet));
    let travel = tank::travel(direction(actor.facing), actor.velocity);
    let (side, end) = (right_of(travel) * BOX_HALF_WIDTH, travel * (PROBE_REACH + tank::RADIUS));
    let outline = [-side, end - side, end + side, side].map(|offset| lift(place + offset, HOVER));
    sketch.fan(outline.map(|at| corner(at, ink(colour, 0.2))));
    sketch.line(outline, 1.5, ink(colour, 0.8));
    for ray in [Probe::Left, Probe::Right].map(|probe| probe.direction(travel)) {
        let ends = [tank::RADIUS, tank::RADIUS + PROBE_REACH].map(|reach| lift(place + ray * reach, HOVER));
        sketch.line(ends, 2.0, ink(colour, 0.9));
    }
    for echo in stage.mind(actor.id).into_iter().flat_map(|mind| &mind.echoes) {
        let [at, normal] = [echo.place, echo.normal].map(|vector| Vec2::from(vector.unwrap_or_default()));
        let paint = ink(if echo.kind() == EchoKind::Friend { [255; 3] } else { [255, 70, 50] }, 1.0);
        sketch.ring(lift(at, HOVER), 0.5, 3.0, paint);
        sketch.line([at, at + normal * 2.0].map(|end| lift(end, HOVER)), 3.0, paint);
    }
}
