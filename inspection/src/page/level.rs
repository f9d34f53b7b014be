//! The level from above.

use muss_protocol::{Level, Solid, Vec3};
use serde_json::{Value, json};

use super::table::{Cell, Size, Table};

/// Of models with more triangles than this, the largest are drawn.
const MAX_FACES: usize = 30_000;
/// A face whose normal rises less than this is a wall, and is drawn as a line.
const WALL_RISE: f32 = 0.5;

pub(super) fn plan(level: &Level) -> Value {
    let size = &mut Size::default();
    let mut solids = Table::default();
    for solid in &level.solids {
        solids.push(0, solid_row(solid, &solid.kind.as_str_name().to_lowercase()), size);
    }
    // Ruins name solids by their index, so ladders come last.
    for ladder in &level.ladders {
        solids.push(0, solid_row(ladder, "ladder"), size);
    }
    let mut faces = Table::default();
    for face in largest_faces(level) {
        faces.push(0, face_row(face), size);
    }
    json!({ "width": level.size.x, "depth": level.size.y, "solids": solids, "faces": faces })
}

fn solid_row(solid: &Solid, kind: &str) -> [(&'static str, Cell); 8] {
    [
        ("kind", Cell::text(kind)),
        ("x", Cell::rounded(solid.base.x, 100)),
        ("z", Cell::rounded(solid.base.z, 100)),
        ("width", Cell::rounded(solid.size.x, 100)),
        ("depth", Cell::rounded(solid.size.z, 100)),
        ("facing", Cell::rounded(solid.facing(), 10)),
        ("top", Cell::rounded(solid.top(), 10)),
        ("elevation", Cell::rounded(solid.base.y, 10)),
    ]
}

/// They keep the models' order, in which neighbours follow each other.
fn largest_faces(level: &Level) -> Vec<[Vec3; 3]> {
    let models = Level { meshes: level.meshes.clone(), ..Level::default() };
    let mut faces: Vec<_> = models.triangles().enumerate().collect();
    if faces.len() > MAX_FACES {
        // The bits of positive floats are in the order of their values.
        faces.sort_by_cached_key(|(_, face)| std::cmp::Reverse(normal(*face).length().to_bits()));
        faces.truncate(MAX_FACES);
        faces.sort_by_key(|(index, _)| *index);
    }
    faces.into_iter().map(|(_, face)| face).collect()
}

/// Its length is twice the face's area.
fn normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

fn face_row(face: [Vec3; 3]) -> [(&'static str, Cell); 8] {
    let [a, b, c] = face;
    [
        ("isWall", Cell::shared(normal(face).normalize_or_zero().y.abs() < WALL_RISE)),
        ("top", Cell::rounded(a.y.max(b.y).max(c.y), 2)),
        ("ax", Cell::rounded(a.x, 20)),
        ("az", Cell::rounded(a.z, 20)),
        ("bx", Cell::rounded(b.x, 20)),
        ("bz", Cell::rounded(b.z, 20)),
        ("cx", Cell::rounded(c.x, 20)),
        ("cz", Cell::rounded(c.z, 20)),
    ]
}
