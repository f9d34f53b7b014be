//! The true shapes of a level, for lines of sight. A map knows only where there is room to walk.

use std::sync::OnceLock;

use muss_protocol::{
    Level, Solid, SolidKind, Vec2, Vec3,
    geometry::{flat, lift, nearest_on_segment},
};
use parry3d::{
    bounding_volume::Aabb,
    partitioning::{Bvh, BvhBuildStrategy, BvhNode},
    query::{Ray, RayCast},
    shape::Triangle,
};

/// The minds of a crew share one. Each part is built when it is first needed, because most matches need neither.
#[derive(Default)]
pub(crate) struct Shapes {
    /// Its leaves are indices among the level's solids.
    solids: OnceLock<Bvh>,
    /// Of ramps and models.
    faces: OnceLock<(Bvh, Vec<Triangle>)>,
}

impl Shapes {
    /// Whether a line meets no face, and none of the upright solids that `counts` takes, given its index.
    /// `on_test` is called for each box that is tried.
    pub(super) fn is_clear(
        &self,
        level: &Level,
        [from, to]: [Vec3; 2],
        counts: impl Fn(usize) -> bool,
        on_test: impl Fn(),
    ) -> bool {
        let ray = Ray::new(from, to - from);
        let is_crossed = |node: &BvhNode| {
            on_test();
            node.aabb().intersects_local_ray(&ray, 1.0)
        };
        let stops_it = |index: usize| {
            let solid = &level.solids[index];
            solid.kind != SolidKind::Ramp && counts(index) && meets(solid, from, to)
        };
        let solids = self.solids.get_or_init(|| tree(level.solids.iter().map(bounds)));
        if solids.leaves(&is_crossed).any(|index| stops_it(index as usize)) {
            return false;
        }
        // A point meets no face.
        from == to || {
            let (tree, faces) = self.faces.get_or_init(|| faces(level));
            !tree.leaves(&is_crossed).any(|index| faces[index as usize].intersects_local_ray(&ray, 1.0))
        }
    }
}

fn tree(boxes: impl Iterator<Item = Aabb>) -> Bvh {
    Bvh::from_iter(BvhBuildStrategy::Binned, boxes.enumerate())
}

fn faces(level: &Level) -> (Bvh, Vec<Triangle>) {
    let faces: Vec<_> = level.triangles().map(|[a, b, c]| Triangle::new(a, b, c)).collect();
    (tree(faces.iter().map(Triangle::local_aabb)), faces)
}

fn bounds(solid: &Solid) -> Aabb {
    let middle = flat(solid.base);
    Aabb::new(lift(middle - solid.reach(), solid.base.y), lift(middle + solid.reach(), solid.top()))
}

/// Whether a line meets an upright solid, or lies inside it.
pub(crate) fn meets(solid: &Solid, from: Vec3, to: Vec3) -> bool {
    let forward = solid.forward();
    let in_own_axes = |point: Vec3| {
        let offset = point - solid.base;
        Vec3::new(flat(offset).perp_dot(forward), offset.y, flat(offset).dot(forward))
    };
    let half = flat(solid.size) / 2.0;
    let start = in_own_axes(from);
    let way = in_own_axes(to) - start;
    let Some([enters, leaves]) = shares_inside([lift(-half, 0.0), lift(half, solid.size.y)], start, way) else {
        return false;
    };
    solid.kind != SolidKind::Pillar
        || nearest_on_segment(Vec2::ZERO, flat(start + way * enters), flat(start + way * leaves)).length() <= half.x
}

/// The shares of a line at which it enters and leaves a box.
fn shares_inside([low, high]: [Vec3; 2], start: Vec3, way: Vec3) -> Option<[f32; 2]> {
    let mut enters = 0.0_f32;
    let mut leaves = 1.0_f32;
    for axis in 0..3 {
        if way[axis] != 0.0 {
            let [one, other] = [low, high].map(|corner| (corner[axis] - start[axis]) / way[axis]);
            enters = enters.max(one.min(other));
            leaves = leaves.min(one.max(other));
        } else if !(low[axis]..=high[axis]).contains(&start[axis]) {
            return None;
        }
    }
    (enters <= leaves).then_some([enters, leaves])
}

#[cfg(test)]
mod tests {
    use muss_protocol::Random;

    use super::*;

    #[test]
    fn a_line_is_stopped_just_where_one_of_its_points_is_inside_a_solid() {
        let mut random = Random::new(1);
        let mut point = |most: f32| Vec3::from_array([most, 3.0, most].map(|most| random.between(0.1, most)));
        let kinds = [SolidKind::Wall, SolidKind::Pillar].into_iter().cycle().take(12);
        let solids = kinds.map(|kind| {
            let size = point(3.0);
            let size = if kind == SolidKind::Pillar { size.with_z(size.x) } else { size };
            Solid::new(kind, point(20.0) - Vec3::Y, size, point(360.0).x)
        });
        let level = Level { solids: solids.collect(), ..Level::default() };
        let shapes = Shapes::default();
        let mut stopped = 0;
        for _ in 0..200 {
            let line = [point(20.0), point(20.0)];
            let is_stopped = |margin: f32| {
                let mut points = (0..=400_u16).map(|step| line[0].lerp(line[1], f32::from(step) / 400.0));
                points.any(|point| {
                    level.solids.iter().any(|solid| {
                        (solid.base.y - margin..solid.top() + margin).contains(&point.y)
                            && solid.clearance(flat(point)).0 < margin
                    })
                })
            };
            if shapes.is_clear(&level, line, |_| true, || ()) {
                assert!(!is_stopped(-0.001), "{line:?}");
            } else {
                assert!(is_stopped(0.05), "{line:?}");
                stopped += 1;
            }
        }
        assert!((30..170).contains(&stopped), "{stopped}");
    }

    #[test]
    fn thousands_of_solids_in_one_place_make_a_tree() {
        let wall = Solid::new(SolidKind::Wall, Vec3::ZERO, Vec3::ONE, 0.0);
        let level = Level { solids: vec![wall; 20_000], ..Level::default() };
        assert!(!Shapes::default().is_clear(&level, [Vec3::Y / 2.0; 2], |_| true, || ()));
    }
}
