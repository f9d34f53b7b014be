//! The level as rapier colliders, and the queries that bodies make of it.

mod boxes;
mod cells;
mod movable;
mod piece;
mod rays;

use muss_protocol::{
    Level, Solid, SolidKind, Touched, Vec2, Vec3,
    body::{Locomotion, Shape},
    geometry::{flat, lift},
    soldier::STEP,
};
pub(crate) use piece::{Overlap, SKIN};
use rapier3d::prelude::{Pose, SharedShape};
pub(crate) use rays::RayCaster;

use self::{
    boxes::Boxes,
    cells::Cells,
    movable::Movable,
    piece::{Form, Piece},
};

/// About five bodies wide, so that a cell lists few things.
const CELL_SIDE: f32 = 2.0;
/// The id of what is not one of the level's upright solids: the fence, the ramps and a game's objects.
const UNNUMBERED: u32 = u32::MAX;

#[derive(Clone)]
pub(crate) struct Terrain {
    size: Vec2,
    pieces: Vec<Piece>,
    cells: Cells,
    boxes: Boxes,
    ramps: Vec<Solid>,
    ladders: Vec<Solid>,
    movable: Option<Movable>,
}

impl Terrain {
    pub(crate) fn new(level: &Level) -> Self {
        let upright = level.solids.iter().zip(0..).filter(|(solid, _)| solid.kind != SolidKind::Ramp);
        let upright = upright.map(|(solid, id)| Piece::upright(id, solid));
        let pieces: Vec<_> = upright.chain(level.triangles().map(Piece::face)).collect();
        // A cell lists every piece that a body on legs could touch from inside it.
        let margin = *Locomotion::Legs.radii().end();
        let bounds: Vec<_> = pieces.iter().map(|piece| (flat(piece.low) - margin, flat(piece.high) + margin)).collect();
        let ramps = level.solids.iter().filter(|solid| solid.kind == SolidKind::Ramp).copied().collect();
        let boxes: Vec<_> = pieces.iter().map(|piece| [piece.low - SKIN, piece.high + SKIN]).collect();
        let cells = Cells::new(level.size, CELL_SIDE, &bounds);
        let boxes = Boxes::new(level.size, boxes);
        Self { size: level.size, cells, boxes, pieces, ramps, ladders: level.ladders.clone(), movable: None }
    }

    /// Replaces the solids of a game's objects. Each comes with whether a body may stand on it.
    pub(crate) fn set_movable(&mut self, solids: impl Iterator<Item = (Solid, bool)>) {
        self.movable = Movable::new(self.size, solids);
    }

    /// The level's own colliders that still stand.
    pub(crate) fn colliders(&self) -> impl Iterator<Item = (&SharedShape, Pose)> {
        self.pieces.iter().filter(|piece| !matches!(piece.form, Form::Gone)).map(|piece| (&piece.shape, piece.pose))
    }

    pub(crate) fn size(&self) -> Vec2 {
        self.size
    }

    /// Whether a body that stands at `feet` and walks towards `push` climbs a ladder.
    pub(crate) fn is_on_a_ladder(&self, feet: Vec3, radius: f32, push: Vec2) -> bool {
        self.ladders.iter().any(|ladder| {
            push.dot(ladder.forward()) > push.length() / 2.0
                && (ladder.base.y - STEP..ladder.top()).contains(&feet.y)
                && ladder.clearance(flat(feet)).0 < radius + 0.1
        })
    }

    /// Takes out one of the level's upright solids.
    pub(crate) fn remove(&mut self, solid: u32) {
        let is_it = |piece: &&mut Piece| matches!(piece.form, Form::Upright(id, _) if id == solid);
        if let Some(piece) = self.pieces.iter_mut().find(is_it) {
            piece.form = Form::Gone;
        }
    }

    fn uprights(&self, place: Vec2, reach: f32) -> impl Iterator<Item = (u32, &Solid)> {
        self.cells.within(place - reach, place + reach).filter_map(|&piece| match &self.pieces[piece as usize].form {
            Form::Upright(id, solid) => Some((*id, solid)),
            _ => None,
        })
    }

    /// The solid that a shot has stopped at, if that can be destroyed.
    pub(crate) fn breakable_at(&self, point: Vec3) -> Option<u32> {
        const NEAR: f32 = 0.05;
        let is_there = |solid: &Solid| {
            solid.clearance(flat(point)).0 < NEAR && (solid.base.y - NEAR..solid.top() + NEAR).contains(&point.y)
        };
        self.uprights(flat(point), NEAR).find(|(_, solid)| solid.can_fall() && is_there(solid)).map(|(id, _)| id)
    }

    pub(crate) fn has_room_for_debris(&self, place: Vec2) -> bool {
        place.abs().cmple(self.size / 2.0).all()
            && self.uprights(place, 0.0).all(|(_, solid)| solid.base.y > STEP || solid.clearance(place).0 > 0.0)
    }

    /// Lists the solids within `reach` that start below `height`, each once. Ramps and the fence count as walls.
    pub(crate) fn obstacles_on_floor(&self, place: Vec2, reach: f32, height: f32, found: &mut Vec<(u32, Solid)>) {
        found.clear();
        found.extend(self.uprights(place, reach).map(|(id, solid)| (id, *solid)));
        found.sort_unstable_by_key(|&(id, _)| id);
        found.dedup_by_key(|&mut (id, _)| id);
        found.extend(self.ramps.iter().map(|&ramp| (UNNUMBERED, ramp)));
        found.extend(self.movable.iter().flat_map(Movable::solids).map(|solid| (UNNUMBERED, solid)));
        for side in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
            if (self.size / 2.0).dot(side.abs()) - place.dot(side) < reach {
                let size = lift(self.size + self.size * side.perp().abs(), height);
                found.push((UNNUMBERED, Solid::new(SolidKind::Wall, lift(self.size * side, 0.0), size, 0.0)));
            }
        }
        found.retain(|(_, solid)| solid.base.y < height && solid.clearance(place).0 < reach);
    }

    /// Where a body on tracks that is put down at `place` stands, or what is in its way.
    pub(crate) fn park_at(&self, place: Vec2, shape: &Shape) -> Result<Vec3, &'static str> {
        if place.abs().cmpgt(self.size / 2.0 - shape.radius).any() {
            return Err("the fence");
        }
        let mut found = Vec::new();
        self.obstacles_on_floor(place, shape.radius, shape.standing.height, &mut found);
        match found.first().map(|(_, solid)| solid.kind) {
            None => Ok(lift(place, 0.0)),
            Some(SolidKind::Tree) => Err("a tree"),
            Some(_) => Err("an obstacle"),
        }
    }

    fn near(&self, place: Vec2, radius: f32) -> impl Iterator<Item = &Piece> {
        self.cells
            .at(place)
            .iter()
            .map(|&piece| &self.pieces[piece as usize])
            .filter(move |piece| piece.is_near(place, radius))
    }

    /// The highest footing at `place` that is no higher than `ceiling`. The floor is at 0.
    pub(crate) fn ground(&self, place: Vec2, radius: f32, ceiling: f32) -> f32 {
        let on_object = self.movable.as_ref().map_or(0.0, |movable| movable.ground(place, radius, ceiling));
        self.near(place, radius).filter_map(|piece| piece.support(place, radius, ceiling)).fold(on_object, f32::max)
    }

    pub(crate) fn overlap(&self, feet: Vec3, radius: f32, height: f32) -> Option<Overlap> {
        self.overlap_with_level(feet, radius, height).or_else(|| self.movable.as_ref()?.overlap(feet, radius, height))
    }

    /// [`Terrain::overlap`], with no regard for a game's objects.
    pub(crate) fn overlap_with_level(&self, feet: Vec3, radius: f32, height: f32) -> Option<Overlap> {
        let room = self.size / 2.0 - radius;
        let way_in = flat(feet).clamp(-room, room) - flat(feet);
        if way_in.abs().max_element() > SKIN {
            return Some(Overlap { touched: Touched::Wall, way_out: way_in });
        }
        self.near(flat(feet), radius).find_map(|piece| piece.overlap(feet, radius, height))
    }

    /// Where a body on legs that is put down at `wanted` stands, or what is in its way.
    pub(crate) fn stand_at(&self, wanted: Vec3, shape: &Shape) -> Result<Vec3, &'static str> {
        let radius = shape.radius;
        let place = flat(wanted);
        if place.abs().cmpgt(self.size / 2.0 - radius + SKIN).any() {
            return Err("the fence");
        }
        // A ramp is hollow, so a body under its slope belongs on top.
        let over = self.ramps.iter().filter(|ramp| ramp.base.y <= wanted.y + STEP && ramp.clearance(place).0 < 0.0);
        let feet = lift(place, self.ground(place, radius, over.map(Solid::top).fold(wanted.y, f32::max) + STEP));
        match self.overlap(feet, radius, shape.standing.height).map(|overlap| overlap.touched) {
            None => Ok(feet),
            Some(Touched::Crate { .. }) => Err("a crate"),
            Some(_) => Err("a wall"),
        }
    }
}
