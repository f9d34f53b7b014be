//! The level as a body on tracks must plan for it.

use muss_protocol::{
    Level, Solid, SolidKind, Vec2,
    body::Shape,
    geometry::{flat, lift},
    soldier,
};

/// Routes keep this much further from solids than the body's radius, because it cannot follow them exactly.
const MARGIN_METRES: f32 = 0.3;
/// A map needs no finer cells than this share of the body's radius.
const CELL_PER_RADIUS: f32 = 0.4;

/// Maps are baked for a soldier. This gives a level in which a soldier fits wherever the wider body fits in the real
/// one, because each solid and the fence have grown by the difference in their radii.
///
/// Ramps become walls, since the body cannot climb them. Trees are left out, since it knocks them down.
pub(crate) fn level_for_driving(level: &Level, shape: &Shape) -> Level {
    let growth = 2.0 * (shape.radius + MARGIN_METRES - soldier::RADIUS);
    let is_in_the_way = |solid: &&Solid| solid.kind != SolidKind::Tree && solid.base.y < shape.standing.height;
    let grown = |solid: &Solid| {
        let kind = if solid.kind == SolidKind::Pillar { SolidKind::Pillar } else { SolidKind::Wall };
        let size = lift(flat(solid.size) + growth, soldier::height(false));
        Solid::new(kind, lift(flat(solid.base), 0.0), size, solid.facing())
    };
    let fence = [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y].map(|side| {
        let length = level.size * side.perp().abs();
        Solid::new(SolidKind::Wall, lift(level.size / 2.0 * side, 0.0), lift(length, 0.0), 0.0)
    });
    Level {
        size: level.size,
        cell: level.cell.max(CELL_PER_RADIUS * shape.radius),
        solids: level.solids.iter().filter(is_in_the_way).chain(&fence).map(grown).collect(),
        ..Level::default()
    }
}
