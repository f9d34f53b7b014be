//! Draws a body that has no art of its own as a cylinder of its size, with a nose that shows where it aims.

use glam::{Affine3A, Vec3};
use muss_protocol::geometry::{direction, lift};

use crate::{
    art::{Mesh, Model, paint, team_paint},
    draw::{Frame, Instance, Role, standing},
    stage::{Actor, Stage},
};

/// A dead body is drawn at this fraction of its height.
const DEAD_HEIGHT: f32 = 0.25;

/// The model has a radius and a height of one metre.
pub(super) struct PlainShapes(Model);

impl PlainShapes {
    pub(super) fn new() -> Self {
        let mut mesh = Mesh::default();
        mesh.lathe([0.0; 3], &[[1.0, 0.0], [1.0, 0.94], [0.88, 1.0], [0.0, 1.0]], 20, team_paint(230));
        mesh.block([0.0, 0.78, 0.9], [0.4, 0.12, 0.5], paint(0x2b2e33));
        Self(Model::plain(mesh))
    }

    pub(super) fn draw(&self, frame: &mut Frame, stage: &Stage, actor: &Actor) {
        let radius = actor.body.shape.radius;
        let height = if actor.is_alive() { actor.height() } else { actor.height() * DEAD_HEIGHT };
        if frame.lens.sees(actor.feet, 2.0 * radius + height) {
            let (colour, flash) = stage.tint(actor);
            let placement = standing(actor.feet, actor.aim()) * Affine3A::from_scale(Vec3::new(radius, height, radius));
            frame.add(&self.0, Role::Moving, [Instance::new(placement, colour, flash)]);
        }
    }
}

/// Where its shots seem to start, and the size of the flash there.
pub(super) fn muzzle(actor: &Actor) -> (Vec3, f32) {
    let ahead = direction(actor.aim()) * actor.body.shape.radius * 1.2;
    (actor.feet + lift(ahead, actor.body.shape.posture(actor.crouching).chest), 0.3)
}
