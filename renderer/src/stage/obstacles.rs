//! Ray casts against the level, for sight cones, the following camera and a player's crosshair.

use glam::{Quat, Vec3};
use muss_protocol::{Level, Solid, SolidKind, geometry::flat};

/// Neighbouring triangles share a bounding sphere, so that a ray skips most of a model.
const TRIANGLES_IN_A_GROUP: usize = 64;

enum Shape {
    Block { half: Vec3, to_local: Quat },
    Pillar { half: Vec3 },
    Triangles(Vec<[Vec3; 3]>),
}

struct Obstacle {
    centre: Vec3,
    radius: f32,
    shape: Shape,
}

pub(crate) struct Obstacles {
    level: Vec<Obstacle>,
    /// Those of a game's objects that block.
    objects: Vec<Obstacle>,
}

/// The obstacles within some range of a point.
pub(crate) struct Surroundings<'a> {
    origin: Vec3,
    range: f32,
    obstacles: Vec<&'a Obstacle>,
}

impl Obstacles {
    pub(crate) fn new(level: &Level) -> Self {
        let upright = level
            .solids
            .iter()
            .filter(|solid| !matches!(solid.kind, SolidKind::Ramp | SolidKind::Tree))
            .map(Obstacle::solid);
        let triangles: Vec<_> = level.triangles().collect();
        let level = upright.chain(triangles.chunks(TRIANGLES_IN_A_GROUP).map(Obstacle::triangles)).collect();
        Self { level, objects: Vec::new() }
    }

    pub(super) fn set_objects(&mut self, solids: impl Iterator<Item = Solid>) {
        self.objects = solids.map(|solid| Obstacle::solid(&solid)).collect();
    }

    pub(crate) fn around(&self, origin: Vec3, range: f32) -> Surroundings<'_> {
        let is_near = |obstacle: &&Obstacle| obstacle.centre.distance(origin) < range + obstacle.radius;
        Surroundings { origin, range, obstacles: self.level.iter().chain(&self.objects).filter(is_near).collect() }
    }
}

impl Surroundings<'_> {
    /// The distance to the floor, an obstacle or the end of the range, along a unit vector.
    pub(crate) fn reach(&self, direction: Vec3) -> f32 {
        let floor = (direction.y < 0.0).then(|| self.origin.y.max(0.0) / -direction.y);
        let hits = self.obstacles.iter().filter_map(|obstacle| obstacle.hit(self.origin, direction));
        hits.chain(floor).fold(self.range, f32::min)
    }
}

impl Obstacle {
    fn solid(solid: &Solid) -> Self {
        let half = solid.size / 2.0;
        let shape = match solid.kind {
            SolidKind::Pillar => Shape::Pillar { half },
            _ => Shape::Block { half, to_local: Quat::from_rotation_y(-solid.facing().to_radians()) },
        };
        Self { centre: solid.base + Vec3::Y * half.y, radius: half.length(), shape }
    }

    fn triangles(triangles: &[[Vec3; 3]]) -> Self {
        let corners = triangles.iter().flatten().copied();
        let low = corners.clone().fold(Vec3::MAX, Vec3::min);
        let high = corners.fold(Vec3::MIN, Vec3::max);
        Self { centre: low.midpoint(high), radius: low.distance(high) / 2.0, shape: Shape::Triangles(triangles.into()) }
    }

    fn hit(&self, origin: Vec3, direction: Vec3) -> Option<f32> {
        let start = origin - self.centre;
        if start.cross(direction).length_squared() > self.radius * self.radius {
            return None;
        }
        match &self.shape {
            Shape::Block { half, to_local } => hit_block(*to_local * start, *to_local * direction, *half),
            Shape::Pillar { half } => hit_pillar(start, direction, *half),
            Shape::Triangles(faces) => {
                faces.iter().filter_map(|face| hit_triangle(origin, direction, face)).reduce(f32::min)
            }
        }
    }
}

fn hit_block(start: Vec3, direction: Vec3, half: Vec3) -> Option<f32> {
    let one = (-half - start) / direction;
    let other = (half - start) / direction;
    let entry = one.min(other).max_element().max(0.0);
    (entry <= one.max(other).min_element()).then_some(entry)
}

fn hit_pillar(start: Vec3, direction: Vec3, half: Vec3) -> Option<f32> {
    let place = flat(start);
    let along = flat(direction);
    let nearest = -place.dot(along) / along.length_squared();
    let inside = (half.x * half.x - (place + along * nearest).length_squared()) / along.length_squared();
    let entry = nearest - inside.sqrt();
    (entry >= 0.0 && (start.y + direction.y * entry).abs() <= half.y).then_some(entry)
}

fn hit_triangle(origin: Vec3, direction: Vec3, &[a, b, c]: &[Vec3; 3]) -> Option<f32> {
    let normal = (b - a).cross(c - a);
    let distance = (a - origin).dot(normal) / direction.dot(normal);
    let point = origin + direction * distance;
    let inside = [(a, b), (b, c), (c, a)].iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) >= 0.0);
    (inside && distance >= 0.0).then_some(distance)
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;

    #[test]
    fn a_ray_stops_at_each_kind_of_solid_and_passes_over_a_crate() {
        let solids = vec![
            Solid::new(SolidKind::Wall, Vec3::new(10.0, 0.0, 0.0), Vec3::new(8.0, 3.0, 1.0), 90.0),
            Solid::new(SolidKind::Pillar, Vec3::new(-5.0, 0.0, 0.0), Vec3::new(2.0, 3.0, 2.0), 0.0),
            Solid::new(SolidKind::Ramp, Vec3::new(0.0, 0.0, 6.0), Vec3::new(2.0, 3.0, 4.0), 0.0),
            Solid::new(SolidKind::Crate, Vec3::new(0.0, 0.0, -4.0), Vec3::splat(1.2), 0.0),
        ];
        let obstacles = Obstacles::new(&Level { size: Vec2::splat(50.0), cell: 1.0, solids, ..Level::default() });
        let around = obstacles.around(Vec3::Y * 1.5, 20.0);
        let rays = [(Vec3::X, 9.5), (Vec3::NEG_X, 4.0), (Vec3::Z, 6.0), (Vec3::NEG_Z, 20.0), (Vec3::NEG_Y, 1.5)];
        for (direction, distance) in rays {
            assert!((around.reach(direction) - distance).abs() < 1e-3, "{direction}");
        }
    }
}
