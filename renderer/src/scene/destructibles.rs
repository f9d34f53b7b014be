//! The scenery that changes: obstacles that sink when destroyed, trees that fall, and debris.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Quat, Vec3};
use muss_protocol::{
    Solid, SolidKind,
    geometry::{direction, lift},
};

use crate::{
    art::{Model, solids},
    draw::{Frame, Instance, Role, standing},
    stage::Stage,
};

const FALL_SECONDS: f32 = 1.2;
/// What is fewer pixels across than this is left out.
const MIN_PIXELS: f32 = 1.0;

pub(super) struct Destructibles {
    /// The block and the tower are one metre in every direction, and are scaled to each solid.
    block: Model,
    tower: Model,
    tree: Model,
    rubble: Model,
}

impl Destructibles {
    pub(super) fn new() -> Self {
        let [block, tower] = solids::brick_block_and_tower();
        Self { block, tower, tree: Model::plain(solids::tree()), rubble: Model::plain(solids::rubble()) }
    }

    pub(super) fn draw(&self, frame: &mut Frame, stage: &Stage) {
        for (solid, id) in stage.setting.level.solids.iter().zip(0..).filter(|(solid, _)| solid.can_fall()) {
            if is_visible(frame, solid.base, solid.size.length()) {
                let ruin = stage.ruins.get(&id);
                let age = ruin.map_or(0.0, |ruin| stage.time - stage.setting.seconds(ruin.tick));
                let fallen = (age / FALL_SECONDS).clamp(0.0, 1.0).powi(2);
                self.draw_solid(frame, solid, fallen, ruin.map_or(0.0, |ruin| ruin.heading));
            }
        }
        for (&piece, number) in stage.shown().debris.iter().zip(0..) {
            let at = lift(piece.into(), 0.0);
            if is_visible(frame, at, 1.0) {
                frame.add(&self.rubble, Role::Moving, [Instance::at(standing(at, number as f32 * 137.5))]);
            }
        }
    }

    /// `fallen` runs from 0 to 1.
    fn draw_solid(&self, frame: &mut Frame, solid: &Solid, fallen: f32, heading: f32) {
        let (model, placement) = if solid.kind == SolidKind::Tree {
            let lean = Quat::from_axis_angle(Vec3::Y.cross(lift(direction(heading), 0.0)), fallen * FRAC_PI_2);
            let crushed = Affine3A::from_scale(Vec3::new(1.0, 1.0 - 0.6 * fallen, 1.0));
            let tree = Affine3A::from_scale_rotation_translation(Vec3::splat(solid.size.y), lean, Vec3::ZERO);
            (&self.tree, Affine3A::from_translation(solid.base) * crushed * tree)
        } else if fallen < 1.0 {
            let sunk = standing(solid.base - Vec3::Y * solid.size.y * fallen, solid.facing());
            let model = if solid.kind == SolidKind::Pillar { &self.tower } else { &self.block };
            (model, sunk * Affine3A::from_scale(solid.size))
        } else {
            return;
        };
        frame.add(model, Role::Moving, [Instance::at(placement)]);
    }
}

fn is_visible(frame: &Frame, at: Vec3, size: f32) -> bool {
    frame.lens.sees(at, size) && size > MIN_PIXELS * frame.lens.pixel_at(at)
}
