//! Chooses how each body is drawn. Only this file knows which models have art of their own.

use glam::Vec3;

use super::{
    View,
    avatars::Avatars,
    plain_shapes::{self, PlainShapes},
    soldiers::{self, Soldiers},
};
use crate::{
    camera::Lens,
    draw::Frame,
    stage::{Actor, Stage},
    tank::{self, Tanks},
};

enum Drawing {
    Soldier,
    Tank,
    PlainShape,
}

impl Drawing {
    fn of(actor: &Actor) -> Self {
        match actor.body.model.as_str() {
            "soldier" => Self::Soldier,
            "tank" => Self::Tank,
            _ => Self::PlainShape,
        }
    }
}

pub(super) struct Bodies {
    soldiers: Soldiers,
    avatars: Avatars,
    tanks: Tanks,
    plain_shapes: PlainShapes,
}

impl Bodies {
    /// `avatar` is for the soldiers that have none of their own.
    pub(super) fn new(avatar: Option<String>) -> Self {
        Self {
            soldiers: Soldiers::new(),
            avatars: Avatars::new(avatar),
            tanks: Tanks::new(),
            plain_shapes: PlainShapes::new(),
        }
    }

    pub(super) fn set_match(&mut self, stage: &Stage) {
        self.avatars.assign(stage);
    }

    pub(super) fn draw(&self, frame: &mut Frame, stage: &Stage, view: &View) {
        // Soldiers are drawn together, because they share a budget of detail.
        let mut soldiers = Vec::new();
        for actor in stage.actors() {
            let has_camera_inside = view.inside == Some(actor.id);
            match Drawing::of(actor) {
                Drawing::Soldier => soldiers.push(actor),
                Drawing::Tank => self.tanks.draw(frame, stage, actor, has_camera_inside),
                Drawing::PlainShape if has_camera_inside => {}
                Drawing::PlainShape => self.plain_shapes.draw(frame, stage, actor),
            }
        }
        self.soldiers.draw(frame, stage, &soldiers, &self.avatars, view);
    }
}

/// Where an actor's shots seem to start, and the size of the flash there.
pub(super) fn muzzle(lens: &Lens, stage: &Stage, actor: &Actor, view: &View) -> (Vec3, f32) {
    match Drawing::of(actor) {
        Drawing::Soldier => soldiers::muzzle(lens, stage, actor, view),
        Drawing::Tank => tank::muzzle(actor),
        Drawing::PlainShape => plain_shapes::muzzle(actor),
    }
}
