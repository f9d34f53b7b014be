//! One collider of the level, and how a body on legs meets it.
//!
//! Against an upright solid the body counts as the cylinder around its capsule, which is many times cheaper and gives
//! stairs square edges. Ramps and models meet the capsule itself.

use muss_protocol::{
    Solid, SolidKind, Touched, Vec2, Vec3,
    geometry::{flat, lift},
    soldier,
};
use rapier3d::{
    glamx::Quat,
    parry::query::{self, ShapeCastOptions},
    prelude::{Ball, Capsule, ColliderBuilder, Pose, SharedShape},
};

/// Bodies that overlap by less than this are touching.
pub(crate) const SKIN: f32 = 0.002;
/// Contacts with faces come from an iterative search, which is less exact.
const FACE_SKIN: f32 = 0.01;

#[derive(Clone)]
pub(super) struct Piece {
    /// The corners of its bounding box.
    pub low: Vec3,
    pub high: Vec3,
    pub form: Form,
    pub shape: SharedShape,
    pub pose: Pose,
}

#[derive(Clone)]
pub(super) enum Form {
    /// With its index among the level's solids.
    Upright(u32, Solid),
    Face {
        walkable: bool,
    },
    /// It has been destroyed.
    Gone,
}

/// Something that a body is inside, and the horizontal move that takes it out.
pub(crate) struct Overlap {
    pub touched: Touched,
    pub way_out: Vec2,
}

impl Piece {
    fn new(form: Form, collider: ColliderBuilder) -> Self {
        let collider = collider.build();
        let bounds = collider.compute_aabb();
        Self {
            low: bounds.mins,
            high: bounds.maxs,
            form,
            shape: collider.shared_shape().clone(),
            pose: *collider.position(),
        }
    }

    pub(super) fn upright(id: u32, solid: &Solid) -> Self {
        let half = solid.size / 2.0;
        let shape = match solid.kind {
            SolidKind::Pillar => ColliderBuilder::cylinder(half.y, half.x),
            _ => ColliderBuilder::cuboid(half.x, half.y, half.z),
        };
        let (sin, cos) = libm::sincosf(solid.facing().to_radians() / 2.0);
        let pose = Pose::from_parts(solid.base + Vec3::Y * half.y, Quat::from_xyzw(0.0, sin, 0.0, cos));
        Self::new(Form::Upright(id, *solid), shape.position(pose))
    }

    pub(super) fn face([a, b, c]: [Vec3; 3]) -> Self {
        let walkable = soldier::can_walk_on([a, b, c]);
        Self::new(Form::Face { walkable }, ColliderBuilder::triangle(a, b, c))
    }

    pub(super) fn is_near(&self, place: Vec2, radius: f32) -> bool {
        place.cmpge(flat(self.low) - radius).all() && place.cmple(flat(self.high) + radius).all()
    }

    /// The height of feet that rest on it at `place`, if they meet it no higher than `ceiling`.
    pub(super) fn support(&self, place: Vec2, radius: f32, ceiling: f32) -> Option<f32> {
        match &self.form {
            Form::Upright(_, solid) => {
                (solid.top() <= ceiling && solid.clearance(place).0 < radius - SKIN).then(|| solid.top())
            }
            Form::Face { walkable: true } if self.low.y <= ceiling => {
                let start = Pose::from_translation(lift(place, ceiling + radius));
                let options = ShapeCastOptions::with_max_time_of_impact(ceiling - self.low.y + radius);
                let hit = query::cast_shapes(
                    &start,
                    -Vec3::Y,
                    &Ball::new(radius),
                    &self.pose,
                    Vec3::ZERO,
                    &*self.shape,
                    options,
                )
                .ok()??;
                (hit.time_of_impact > 0.0 && hit.witness2.y <= ceiling).then_some(ceiling - hit.time_of_impact)
            }
            Form::Face { .. } | Form::Gone => None,
        }
    }

    pub(super) fn overlap(&self, feet: Vec3, radius: f32, height: f32) -> Option<Overlap> {
        if self.high.y <= feet.y + SKIN || self.low.y >= feet.y + height - SKIN {
            return None;
        }
        match self.form {
            Form::Upright(id, solid) => {
                let (clearance, out) = solid.clearance(flat(feet));
                let touched = if solid.kind == SolidKind::Crate { Touched::Crate { id, solid } } else { Touched::Wall };
                (clearance < radius - SKIN).then(|| Overlap { touched, way_out: out * (radius - clearance) })
            }
            Form::Gone => None,
            Form::Face { .. } => {
                let capsule = Capsule::new(Vec3::Y * radius, Vec3::Y * (height - radius), radius);
                let contact =
                    query::contact(&Pose::from_translation(feet), &capsule, &self.pose, &*self.shape, 0.0).ok()??;
                let towards = flat(contact.normal1);
                let way_out = towards * contact.dist / towards.length_squared().max(0.05);
                (contact.dist < -FACE_SKIN).then_some(Overlap { touched: Touched::Wall, way_out })
            }
        }
    }
}
