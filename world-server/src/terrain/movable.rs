//! The solids that a game's objects put in the level. They move, come and go, so they have a small grid of their own.

use std::ops::ControlFlow;

use muss_protocol::{Solid, Vec2, Vec3, body::Locomotion, geometry::flat};
use rapier3d::prelude::{Aabb, Ray};

use super::{
    Overlap, UNNUMBERED,
    cells::Cells,
    piece::{Form, Piece},
};

#[derive(Clone)]
pub(super) struct Movable {
    /// Each with whether a body may stand on it.
    pieces: Vec<(Piece, bool)>,
    cells: Cells,
}

impl Movable {
    /// `None` if there are no solids.
    pub(super) fn new(size: Vec2, solids: impl Iterator<Item = (Solid, bool)>) -> Option<Self> {
        let pieces: Vec<_> =
            solids.map(|(solid, is_footing)| (Piece::upright(UNNUMBERED, &solid), is_footing)).collect();
        if pieces.is_empty() {
            return None;
        }
        let margin = *Locomotion::Legs.radii().end();
        let bounds: Vec<_> =
            pieces.iter().map(|(piece, _)| (flat(piece.low) - margin, flat(piece.high) + margin)).collect();
        // About one cell for each piece keeps the grid quick to build again.
        let cell_side = size.max_element() / (pieces.len() as f32).sqrt();
        Some(Self { cells: Cells::new(size, cell_side, &bounds), pieces })
    }

    fn near(&self, place: Vec2, radius: f32) -> impl Iterator<Item = &(Piece, bool)> {
        let listed = self.cells.at(place).iter().map(|&index| &self.pieces[index as usize]);
        listed.filter(move |(piece, _)| piece.is_near(place, radius))
    }

    pub(super) fn ground(&self, place: Vec2, radius: f32, ceiling: f32) -> f32 {
        let footings = self.near(place, radius).filter(|(_, is_footing)| *is_footing);
        footings.filter_map(|(piece, _)| piece.support(place, radius, ceiling)).fold(0.0, f32::max)
    }

    pub(super) fn overlap(&self, feet: Vec3, radius: f32, height: f32) -> Option<Overlap> {
        self.near(flat(feet), radius).find_map(|(piece, _)| piece.overlap(feet, radius, height))
    }

    /// The share of the ray at which it first hits, or `within` if that comes sooner.
    pub(super) fn first_hit(&self, ray: &Ray, within: f32) -> f32 {
        let mut nearest = within;
        self.cells.along(flat(ray.origin), flat(ray.origin + ray.dir), |listed, cell_ends| {
            for (piece, _) in listed.iter().map(|&index| &self.pieces[index as usize]) {
                if let Some((enters, leaves)) = Aabb::new(piece.low, piece.high).clip_ray_parameters(ray)
                    && enters < nearest
                    && let Some(share) = piece.hit(ray, [enters, leaves.min(nearest)])
                {
                    nearest = nearest.min(share);
                }
            }
            if nearest <= cell_ends { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        nearest
    }

    pub(super) fn solids(&self) -> impl Iterator<Item = Solid> {
        self.pieces.iter().filter_map(|(piece, _)| match piece.form {
            Form::Upright(_, solid) => Some(solid),
            _ => None,
        })
    }
}
