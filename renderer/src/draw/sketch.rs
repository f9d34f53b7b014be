//! Translucent lines, rings and flares, made anew for each frame.

use std::f32::consts::TAU;

use glam::Vec3;

use crate::{
    art::{Material, Mesh, Model, Paint, Vertex},
    camera::Lens,
    stage::Rgb,
};

/// Shapes beyond this many vertices are left out.
const MAX_VERTICES: usize = 200_000;

pub(crate) fn translucent([red, green, blue]: Rgb, opacity: f32) -> Paint {
    [red, green, blue, (opacity * 255.0) as u8]
}

pub(crate) fn corner(position: Vec3, paint: Paint) -> Vertex {
    Vertex { position: position.into(), paint, ..Vertex::default() }
}

/// The points of a horizontal circle. The last repeats the first.
pub(crate) fn circle(centre: Vec3, radius: f32, sides: u32) -> impl Iterator<Item = Vec3> + Clone {
    (0..=sides).map(move |side| {
        let (sin, cos) = (side as f32 * TAU / sides as f32).sin_cos();
        centre + Vec3::new(sin, 0.0, cos) * radius
    })
}

pub(crate) struct Sketch<'a> {
    pub(crate) lens: &'a Lens,
    mesh: Mesh,
}

impl<'a> Sketch<'a> {
    pub(crate) fn new(lens: &'a Lens) -> Self {
        Self { lens, mesh: Mesh::default() }
    }

    pub(crate) fn into_model(self) -> Model {
        Model::new(self.mesh, Material::Glow)
    }

    pub(crate) fn fan(&mut self, corners: impl IntoIterator<Item = Vertex>) {
        if self.mesh.vertices.len() < MAX_VERTICES {
            self.mesh.fan(corners);
        }
    }

    /// A line `pixels` wide that fades from one paint to another.
    pub(crate) fn streak(&mut self, (from, from_paint): (Vec3, Paint), (to, to_paint): (Vec3, Paint), pixels: f32) {
        let across = (to - from).cross(from - self.lens.eye).normalize_or_zero() * pixels / 2.0;
        let at_from = across * self.lens.pixel_at(from);
        let at_to = across * self.lens.pixel_at(to);
        let corners = [
            (from - at_from, from_paint),
            (from + at_from, from_paint),
            (to + at_to, to_paint),
            (to - at_to, to_paint),
        ];
        self.fan(corners.map(|(position, paint)| corner(position, paint)));
    }

    pub(crate) fn line(&mut self, points: impl IntoIterator<Item = Vec3>, pixels: f32, paint: Paint) {
        let mut points = points.into_iter();
        let Some(mut from) = points.next() else { return };
        for to in points {
            self.streak((from, paint), (to, paint), pixels);
            from = to;
        }
    }

    pub(crate) fn ring(&mut self, centre: Vec3, radius: f32, pixels: f32, paint: Paint) {
        if self.lens.sees(centre, radius) {
            self.line(circle(centre, radius, if radius > 2.0 { 56 } else { 20 }), pixels, paint);
        }
    }

    /// A star that faces the camera and fades towards its edge. Its size on screen has a minimum and a maximum.
    pub(crate) fn flare(&mut self, centre: Vec3, radius: f32, colour: Rgb, opacity: f32) {
        if !self.lens.sees(centre, radius) {
            return;
        }
        let lens = self.lens;
        let radius = radius.min(centre.distance(lens.eye) * 0.14).max(lens.pixel_at(centre) * 5.0);
        let rim = circle(Vec3::ZERO, radius, 12).zip([1.0, 0.55].into_iter().cycle());
        let rim = rim.map(|(at, reach)| {
            corner(centre + (lens.right * at.x + lens.up * at.z) * reach, translucent(colour, opacity * 0.15))
        });
        self.fan(
            [corner(centre, translucent(colour.map(|channel| channel / 2 + 128), opacity))].into_iter().chain(rim),
        );
    }
}
