//! The agents: culled, and with limbs only where they can be made out.

use std::f32::consts::PI;

use glam::{Affine3A, Mat3A, Vec3};
use muss_protocol::{geometry::wrap, soldier::height};

use super::{
    View,
    cast::Cast,
    frame::{Frame, Instance, Role},
    sketch::{circle, corner},
    tanks,
};
use crate::{
    art::{
        Material, Mesh, Model,
        poses::{self, Carriage},
        props,
        soldier::{Part, distant_figure},
    },
    camera::Lens,
    stage::{Actor, Rgb, Stage, animation::Legs},
};

/// A soldier that is fewer pixels tall than this is a simple figure.
const MIN_DETAILED_PIXELS: f32 = 12.0;
/// How long a hit lights a body up, in seconds.
const FLASH: f32 = 0.15;
/// A gun in the player's view is drawn small and close, so that it never pokes through a wall.
const HELD_SCALE: f32 = 0.35;

pub(super) struct Figures {
    parts: [Model; Part::ALL.len()],
    distant: Model,
    /// A ring in the team's colour, round a patch of shade.
    plinth: Model,
}

impl Figures {
    pub(super) fn new() -> Self {
        let mut plinth = Mesh::default();
        let rim = |radius: f32, paint| circle(Vec3::Y * 0.03, radius, 24).map(move |at| corner(at, paint));
        plinth.fan([corner(Vec3::Y * 0.03, [0, 0, 0, 130])].into_iter().chain(rim(0.52, [0, 0, 0, 20])));
        let edges: Vec<_> = rim(0.52, [255, 255, 255, 200]).zip(rim(0.62, [255, 255, 255, 200])).collect();
        edges.windows(2).for_each(|pair| plinth.fan([pair[0].0, pair[0].1, pair[1].1, pair[1].0]));
        Self {
            parts: Part::ALL.map(|part| Model::plain(part.mesh())),
            distant: Model::plain(distant_figure()),
            plinth: Model::new(plinth, Material::Glow),
        }
    }

    pub(super) fn draw(&self, frame: &mut Frame, stage: &Stage, cast: &Cast, view: &View) {
        let (detailed, distant) = in_view(stage, &frame.lens, view);
        let mut parts: [Vec<Instance>; Part::ALL.len()] = <_>::default();
        for actor in &detailed {
            let (colour, flash) = look(stage, actor);
            let animation = &actor.animation;
            let feet = standing(actor.feet, animation.legs_facing);
            let instance = |placement| Instance::new(feet * placement, colour, flash);
            let (twist, pitch) = (wrap(actor.facing - animation.legs_facing).to_radians(), actor.pitch.to_radians());
            let Some(avatar) = cast.avatar(actor.id) else {
                let pose = poses::pose(animation, stage.time, twist, pitch);
                pose.into_iter().for_each(|(part, placement)| parts[part as usize].push(instance(placement)));
                continue;
            };
            let (pieces, gun) = avatar.pose(animation, stage.time, twist, pitch);
            for piece in pieces {
                frame
                    .batch(piece.model, Role::Moving, piece.frames)
                    .push(instance(piece.placement).between_frames(piece.share));
            }
            parts[Part::Rifle as usize].extend(actor.is_alive().then(|| instance(gun)));
        }
        self.parts.iter().zip(parts).for_each(|(model, instances)| frame.add(model, Role::Moving, instances));
        frame.add(&self.distant, Role::Moving, distant.iter().map(|actor| simple_figure(stage, actor)));
        let plinth = |actor: &&Actor| Instance::new(Affine3A::from_translation(actor.feet), look(stage, actor).0, 0.0);
        let grounded = detailed.iter().filter(|actor| actor.is_alive() && actor.animation.legs.clip != Legs::Jump);
        frame.add(&self.plinth, Role::Glow, grounded.map(plinth));
        if let Some(actor) = view.inside.and_then(|agent| stage.actor(agent)).filter(|actor| !actor.body.is_tank()) {
            let rifle = Instance::new(held_rifle(&frame.lens, stage, actor), look(stage, actor).0, 0.0);
            frame.add(&self.parts[Part::Rifle as usize], Role::Held, [rifle]);
        }
    }
}

/// The actors in the picture: those that get limbs, and the rest.
fn in_view<'a>(stage: &'a Stage, lens: &Lens, view: &View) -> (Vec<&'a Actor>, Vec<&'a Actor>) {
    let soldiers = stage.actors().filter(|actor| !actor.body.is_tank());
    let seen = soldiers.filter(|actor| Some(actor.id) != view.inside && lens.sees(actor.feet + Vec3::Y, 3.0));
    let (mut near, mut far): (Vec<_>, Vec<_>) =
        seen.partition(|actor| height(false) / lens.pixel_at(actor.feet) > MIN_DETAILED_PIXELS);
    let most = view.quality.detailed_soldiers();
    if near.len() > most {
        near.select_nth_unstable_by_key(most, |actor| actor.feet.distance_squared(lens.eye) as u64);
        far.extend(near.drain(most..));
    }
    (near, far)
}

pub(super) fn standing(feet: Vec3, facing: f32) -> Affine3A {
    Affine3A { matrix3: Mat3A::from_rotation_y(facing.to_radians()), translation: feet.into() }
}

/// Its colour, which dulls in death, and how far it flashes.
pub(super) fn look(stage: &Stage, actor: &Actor) -> (Rgb, f32) {
    let colour = stage.teams.of(actor.id).colour;
    let age = (stage.time - actor.hurt_at) / FLASH;
    let flash = if (0.0..1.0).contains(&age) { (1.0 - age) * 0.35 } else { 0.0 };
    (if actor.is_alive() { colour } else { colour.map(|channel| channel / 3 + 45) }, flash)
}

fn simple_figure(stage: &Stage, actor: &Actor) -> Instance {
    let shape = match actor.animation.death {
        Some(death) => poses::fall(death.clip, death.age(stage.time)),
        None => Affine3A::from_scale(Vec3::new(1.0, height(actor.crouching) / height(false), 1.0)),
    };
    let (colour, flash) = look(stage, actor);
    Instance::new(standing(actor.feet, actor.facing) * shape, colour, flash)
}

fn held_rifle(lens: &Lens, stage: &Stage, actor: &Actor) -> Affine3A {
    let torso = actor.animation.torso;
    let eye = Affine3A::from_cols((-lens.right).into(), lens.up.into(), lens.forward.into(), lens.eye.into());
    let shoulders =
        Affine3A::from_scale(Vec3::splat(HELD_SCALE)) * Affine3A::from_translation(Vec3::new(-0.1, -0.2, 0.34));
    eye * shoulders * Affine3A::from_rotation_y(PI / 90.0) * Carriage::of(torso.clip, torso.age(stage.time)).rifle()
}

/// Where an actor's shots seem to start, and the size of the flash there.
pub(super) fn muzzle(lens: &Lens, stage: &Stage, actor: &Actor, view: &View) -> (Vec3, f32) {
    if actor.body.is_tank() {
        return tanks::muzzle(actor);
    }
    if view.inside == Some(actor.id) {
        return (held_rifle(lens, stage, actor).transform_point3(props::MUZZLE.into()), 0.15 * HELD_SCALE);
    }
    let shoulders =
        standing(actor.chest() - Vec3::Y * 0.1, actor.facing) * Affine3A::from_rotation_x(-actor.pitch.to_radians());
    (shoulders.transform_point3(Carriage::REST.grip + Vec3::from(props::MUZZLE)), 0.3)
}
