//! Draws tanks.

mod art;

use art::{GUN_HEIGHT, Turret};
use glam::{Affine3A, Vec3};
use muss_protocol::{
    geometry::{direction, lift},
    tank,
};

use crate::{
    art::Model,
    draw::{Frame, Instance, Role, standing},
    stage::{Actor, Stage},
};

/// How far a wreck's turret tilts forwards, in radians.
const WRECK_DROOP: f32 = 0.25;

pub(crate) struct Tanks {
    hull: Model,
    turrets: [Model; Turret::ALL.len()],
}

impl Tanks {
    pub(crate) fn new() -> Self {
        Self { hull: Model::plain(art::hull()), turrets: Turret::ALL.map(|turret| Model::plain(turret.mesh())) }
    }

    /// The turret is left out when the camera is inside it.
    pub(crate) fn draw(&self, frame: &mut Frame, stage: &Stage, actor: &Actor, has_camera_inside: bool) {
        if !frame.lens.sees(actor.feet, 3.0 * actor.body.shape.radius.max(actor.height())) {
            return;
        }
        let (colour, flash) = stage.tint(actor);
        let scale = Affine3A::from_scale(scale(actor));
        frame.add(&self.hull, Role::Moving, [Instance::new(standing(actor.feet, actor.facing) * scale, colour, flash)]);
        if !has_camera_inside {
            let droop = Affine3A::from_rotation_x(if actor.is_alive() { 0.0 } else { WRECK_DROOP });
            let placement = standing(actor.feet, actor.aim()) * scale * droop;
            let turret = &self.turrets[Turret::for_gun(actor.body.weapons.gun) as usize];
            frame.add(turret, Role::Moving, [Instance::new(placement, colour, flash)]);
        }
    }
}

/// Where its shells seem to start, and the size of the flash there.
pub(crate) fn muzzle(actor: &Actor) -> (Vec3, f32) {
    let barrels = Turret::for_gun(actor.body.weapons.gun).barrels();
    let offset = lift(direction(actor.aim()) * (barrels.length + 0.3), GUN_HEIGHT);
    (actor.feet + offset * scale(actor), 5.0 * barrels.width)
}

fn scale(actor: &Actor) -> Vec3 {
    actor.scale_of_model(tank::RADIUS, tank::HEIGHT)
}
