//! The level as rapier colliders, and the questions that bodies ask of it.
//!
//! Against an upright solid a soldier counts as the cylinder around its capsule, which is many times cheaper
//! and gives stairs square edges. Ramps and models meet the capsule itself.

use muss_protocol::{
    Level, Solid, SolidKind, Touched, Vec2, Vec3,
    geometry::{flat, lift},
    soldier::{self, RADIUS, STEP},
    tank,
};
use rapier3d::{
    glamx::Quat,
    parry::query::{self, ShapeCastOptions},
    prelude::{Ball, Capsule, Collider, ColliderBuilder, Pose},
};

use super::{cells::Cells, screens::Screens};

/// About five bodies wide, so that a cell lists few things.
const CELL_SIDE: f32 = 2.0;
/// Bodies that overlap by less than this are touching.
pub(super) const SKIN: f32 = 0.002;
/// Contacts with faces come from an iterative search, which is less exact.
const FACE_SKIN: f32 = 0.01;

/// Stands for what is not among the level's upright solids: the fence and the ramps.
const UNNUMBERED: u32 = u32::MAX;

#[derive(Clone)]
pub(crate) struct Terrain {
    size: Vec2,
    pub(super) pieces: Vec<Piece>,
    cells: Cells,
    pub(super) screens: Screens,
    ramps: Vec<Solid>,
    ladders: Vec<Solid>,
}

#[derive(Clone)]
pub(super) struct Piece {
    low: Vec3,
    high: Vec3,
    pub form: Form,
    pub collider: Collider,
}

#[derive(Clone)]
pub(super) enum Form {
    /// With its place among the level's solids.
    Upright(u32, Solid),
    Face {
        walkable: bool,
    },
    /// It has been destroyed.
    Gone,
}

/// Something that a body is inside, and the level move that takes it out.
pub(super) struct Overlap {
    pub touched: Touched,
    pub way_out: Vec2,
}

impl Piece {
    fn new(form: Form, collider: ColliderBuilder) -> Self {
        let collider = collider.build();
        let bounds = collider.compute_aabb();
        Self { low: bounds.mins, high: bounds.maxs, form, collider }
    }

    fn upright(id: u32, solid: &Solid) -> Self {
        let half = solid.size / 2.0;
        let shape = match solid.kind {
            SolidKind::Pillar => ColliderBuilder::cylinder(half.y, half.x),
            _ => ColliderBuilder::cuboid(half.x, half.y, half.z),
        };
        let (sin, cos) = libm::sincosf(solid.facing().to_radians() / 2.0);
        let pose = Pose::from_parts(solid.base + Vec3::Y * half.y, Quat::from_xyzw(0.0, sin, 0.0, cos));
        Self::new(Form::Upright(id, *solid), shape.position(pose))
    }

    fn face([a, b, c]: [Vec3; 3]) -> Self {
        let walkable = soldier::can_walk_on([a, b, c]);
        Self::new(Form::Face { walkable }, ColliderBuilder::triangle(a, b, c))
    }

    fn is_near(&self, place: Vec2) -> bool {
        place.cmpge(flat(self.low) - RADIUS).all() && place.cmple(flat(self.high) + RADIUS).all()
    }

    /// The height of feet that rest on it at `place`, if they meet it no higher than `ceiling`.
    fn support(&self, place: Vec2, ceiling: f32) -> Option<f32> {
        match &self.form {
            Form::Upright(_, solid) => {
                (solid.top() <= ceiling && solid.clearance(place).0 < RADIUS - SKIN).then(|| solid.top())
            }
            Form::Face { walkable: true } if self.low.y <= ceiling => {
                let start = Pose::from_translation(lift(place, ceiling + RADIUS));
                let options = ShapeCastOptions::with_max_time_of_impact(ceiling - self.low.y + RADIUS);
                let (pose, shape) = (self.collider.position(), self.collider.shape());
                let hit = query::cast_shapes(&start, -Vec3::Y, &Ball::new(RADIUS), pose, Vec3::ZERO, shape, options)
                    .ok()??;
                (hit.time_of_impact > 0.0 && hit.witness2.y <= ceiling).then_some(ceiling - hit.time_of_impact)
            }
            Form::Face { .. } | Form::Gone => None,
        }
    }

    fn overlap(&self, feet: Vec3, height: f32) -> Option<Overlap> {
        if self.high.y <= feet.y + SKIN || self.low.y >= feet.y + height - SKIN {
            return None;
        }
        match self.form {
            Form::Upright(id, solid) => {
                let (clearance, out) = solid.clearance(flat(feet));
                let touched = if solid.kind == SolidKind::Crate { Touched::Crate { id, solid } } else { Touched::Wall };
                (clearance < RADIUS - SKIN).then(|| Overlap { touched, way_out: out * (RADIUS - clearance) })
            }
            Form::Gone => None,
            Form::Face { .. } => {
                let capsule = Capsule::new(Vec3::Y * RADIUS, Vec3::Y * (height - RADIUS), RADIUS);
                let (pose, shape) = (self.collider.position(), self.collider.shape());
                let contact = query::contact(&Pose::from_translation(feet), &capsule, pose, shape, 0.0).ok()??;
                let towards = flat(contact.normal1);
                let way_out = towards * contact.dist / towards.length_squared().max(0.05);
                (contact.dist < -FACE_SKIN).then_some(Overlap { touched: Touched::Wall, way_out })
            }
        }
    }
}

impl Terrain {
    pub(crate) fn new(level: &Level) -> Self {
        let upright = level.solids.iter().zip(0..).filter(|(solid, _)| solid.kind != SolidKind::Ramp);
        let upright = upright.map(|(solid, id)| Piece::upright(id, solid));
        let pieces: Vec<_> = upright.chain(level.triangles().map(Piece::face)).collect();
        let bounds: Vec<_> = pieces.iter().map(|piece| (flat(piece.low) - RADIUS, flat(piece.high) + RADIUS)).collect();
        let ramps = level.solids.iter().filter(|solid| solid.kind == SolidKind::Ramp).copied().collect();
        let boxes: Vec<_> = pieces.iter().map(|piece| [piece.low - SKIN, piece.high + SKIN]).collect();
        let (cells, screens) = (Cells::new(level.size, CELL_SIDE, &bounds), Screens::new(level.size, boxes));
        Self { size: level.size, cells, screens, pieces, ramps, ladders: level.ladders.clone() }
    }

    pub(crate) fn size(&self) -> Vec2 {
        self.size
    }

    /// Whether one who stands here and pushes this way climbs a ladder.
    pub(super) fn is_on_a_ladder(&self, feet: Vec3, push: Vec2) -> bool {
        self.ladders.iter().any(|ladder| {
            push.dot(ladder.forward()) > push.length() / 2.0
                && (ladder.base.y - STEP..ladder.top()).contains(&feet.y)
                && ladder.clearance(flat(feet)).0 < RADIUS + 0.1
        })
    }

    /// Takes out one of the level's upright solids.
    pub(crate) fn remove(&mut self, solid: u32) {
        let is_it = |piece: &&mut Piece| matches!(piece.form, Form::Upright(id, _) if id == solid);
        self.pieces.iter_mut().find(is_it).into_iter().for_each(|piece| piece.form = Form::Gone);
    }

    fn uprights(&self, place: Vec2, reach: f32) -> impl Iterator<Item = (u32, &Solid)> {
        self.cells.within(place - reach, place + reach).filter_map(|&piece| match &self.pieces[piece as usize].form {
            Form::Upright(id, solid) => Some((*id, solid)),
            _ => None,
        })
    }

    /// The solid that a shot has stopped at, if that can be destroyed.
    pub(crate) fn fragile_at(&self, point: Vec3) -> Option<u32> {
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

    /// Lists the solids within `reach` that a tank cannot pass, each once. Ramps and the fence count as walls.
    pub(crate) fn in_a_tanks_way(&self, place: Vec2, reach: f32, found: &mut Vec<(u32, Solid)>) {
        found.clear();
        found.extend(self.uprights(place, reach).map(|(id, solid)| (id, *solid)));
        found.sort_unstable_by_key(|&(id, _)| id);
        found.dedup_by_key(|&mut (id, _)| id);
        found.extend(self.ramps.iter().map(|&ramp| (UNNUMBERED, ramp)));
        for side in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
            if (self.size / 2.0).dot(side.abs()) - place.dot(side) < reach {
                let size = lift(self.size + self.size * side.perp().abs(), tank::HEIGHT);
                found.push((UNNUMBERED, Solid::new(SolidKind::Wall, lift(self.size * side, 0.0), size, 0.0)));
            }
        }
        found.retain(|(_, solid)| solid.base.y < tank::HEIGHT && solid.clearance(place).0 < reach);
    }

    /// Where a tank that is put down at `place` stands, or what is in its way.
    pub(crate) fn park_at(&self, place: Vec2) -> Result<Vec3, &'static str> {
        if place.abs().cmpgt(self.size / 2.0 - tank::RADIUS).any() {
            return Err("the fence");
        }
        let mut found = Vec::new();
        self.in_a_tanks_way(place, tank::RADIUS, &mut found);
        match found.first().map(|(_, solid)| solid.kind) {
            None => Ok(lift(place, 0.0)),
            Some(SolidKind::Tree) => Err("a tree"),
            Some(_) => Err("an obstacle"),
        }
    }

    fn near(&self, place: Vec2) -> impl Iterator<Item = &Piece> {
        self.cells.at(place).iter().map(|&piece| &self.pieces[piece as usize]).filter(move |piece| piece.is_near(place))
    }

    /// The highest footing at `place` that is no higher than `ceiling`. The floor is at 0.
    pub(super) fn ground(&self, place: Vec2, ceiling: f32) -> f32 {
        self.near(place).filter_map(|piece| piece.support(place, ceiling)).fold(0.0, f32::max)
    }

    pub(super) fn overlap(&self, feet: Vec3, height: f32) -> Option<Overlap> {
        let room = self.size / 2.0 - RADIUS;
        let way_in = flat(feet).clamp(-room, room) - flat(feet);
        if way_in.abs().max_element() > SKIN {
            return Some(Overlap { touched: Touched::Wall, way_out: way_in });
        }
        self.near(flat(feet)).find_map(|piece| piece.overlap(feet, height))
    }

    /// Where a soldier that is put down at `wanted` stands, or what is in its way.
    pub(crate) fn stand_at(&self, wanted: Vec3) -> Result<Vec3, &'static str> {
        let place = flat(wanted);
        if place.abs().cmpgt(self.size / 2.0 - RADIUS + SKIN).any() {
            return Err("the fence");
        }
        // A ramp is hollow, so a soldier under its slope belongs on top.
        let over = self.ramps.iter().filter(|ramp| ramp.base.y <= wanted.y + STEP && ramp.clearance(place).0 < 0.0);
        let feet = lift(place, self.ground(place, over.map(Solid::top).fold(wanted.y, f32::max) + STEP));
        match self.overlap(feet, soldier::height(false)).map(|overlap| overlap.touched) {
            None => Ok(feet),
            Some(Touched::Crate { .. }) => Err("a crate"),
            Some(_) => Err("a wall"),
        }
    }
}
