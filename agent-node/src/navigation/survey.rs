//! Measuring the level: how high the ground is in each cell, and whether a soldier fits there.

use muss_protocol::{
    Level, Solid, SolidKind, Vec2, Vec3,
    geometry::flat,
    soldier::{self, STEEPEST_SLOPE, STEP},
};

use super::grid::Frame;

const HEADROOM: f32 = soldier::height(false);
const TOLERANCE: f32 = 0.005;

enum Piece {
    Upright(Solid),
    Face { corners: [Vec3; 3], walkable: bool },
}

/// For each cell: the lowest ground with room to stand, or `None` where a soldier does not fit.
pub(super) fn survey(level: &Level, frame: &Frame) -> Vec<Option<f32>> {
    let upright = level.solids.iter().filter(|solid| solid.kind != SolidKind::Ramp).copied().map(Piece::Upright);
    let faces = level.triangles().map(|corners @ [a, b, c]| Piece::Face {
        corners,
        walkable: (b - a).cross(c - a).normalize().y.abs() >= STEEPEST_SLOPE,
    });
    let mut pieces: Vec<_> = upright.chain(faces).collect();
    pieces.sort_by(|one, other| one.bottom().total_cmp(&other.bottom()));
    let mut ground = vec![0.0; frame.len()];
    for piece in &pieces {
        for cell in piece.cells(frame, 0.0) {
            // A ramp is solid down to its base, though its slope is all that the survey sees of it.
            let floor = |top: f32| if piece.bottom() <= ground[cell] + STEP { piece.bottom() } else { top };
            if let Some((bottom, top)) = piece.over(frame.centre(cell))
                && floor(bottom) < ground[cell] + HEADROOM
            {
                ground[cell] = top.max(ground[cell]);
            }
        }
    }
    let room = level.size / 2.0 - soldier::RADIUS;
    let mut open: Vec<_> = (0..frame.len()).map(|cell| frame.centre(cell).abs().cmple(room).all()).collect();
    for piece in &pieces {
        for cell in piece.cells(frame, frame.margin()) {
            open[cell] = open[cell] && !piece.obstructs(frame.centre(cell), ground[cell], frame.margin());
        }
    }
    ground.into_iter().zip(open).map(|(ground, open)| open.then_some(ground)).collect()
}

impl Piece {
    fn bottom(&self) -> f32 {
        match self {
            Self::Upright(solid) => solid.base.y,
            Self::Face { corners: [a, b, c], .. } => a.y.min(b.y).min(c.y),
        }
    }

    fn cells(&self, frame: &Frame, margin: f32) -> impl Iterator<Item = usize> + use<> {
        let (low, high) = match self {
            Self::Upright(solid) => (flat(solid.base) - solid.reach(), flat(solid.base) + solid.reach()),
            Self::Face { corners: [a, b, c], .. } => (flat(a.min(*b).min(*c)), flat(a.max(*b).max(*c))),
        };
        frame.cells_within(low - margin, high + margin)
    }

    /// Its bottom and top right over a place, if it could be stood on there.
    fn over(&self, place: Vec2) -> Option<(f32, f32)> {
        match self {
            Self::Upright(solid) => (solid.clearance(place).0 <= 0.0).then(|| (solid.base.y, solid.top())),
            Self::Face { corners, walkable } => heights_within(corners, place, TOLERANCE).filter(|_| *walkable),
        }
    }

    fn obstructs(&self, place: Vec2, ground: f32, margin: f32) -> bool {
        let span = match self {
            Self::Upright(solid) => (solid.clearance(place).0 < margin).then(|| (solid.base.y, solid.top())),
            Self::Face { corners, walkable: false } => heights_within(corners, place, margin),
            // A slope may rise away from the feet, as long as it starts within a step of them.
            Self::Face { corners, walkable: true } => heights_within(corners, place, margin).map(|(low, _)| (low, low)),
        };
        span.is_some_and(|(bottom, top)| top > ground + STEP + TOLERANCE && bottom < ground + HEADROOM)
    }
}

/// The lowest and highest that a triangle comes within a square around `place`.
fn heights_within(corners: &[Vec3; 3], place: Vec2, half_side: f32) -> Option<(f32, f32)> {
    let mut polygon = corners.to_vec();
    for outwards in [Vec2::X, -Vec2::X, Vec2::Y, -Vec2::Y] {
        let beyond = |corner: Vec3| (flat(corner) - place).dot(outwards) - half_side;
        let mut kept = Vec::new();
        for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            if beyond(from) <= 0.0 {
                kept.push(from);
            }
            if (beyond(from) <= 0.0) != (beyond(to) <= 0.0) {
                kept.push(from + (to - from) * (beyond(from) / (beyond(from) - beyond(to))));
            }
        }
        polygon = kept;
    }
    polygon.iter().map(|corner| (corner.y, corner.y)).reduce(|(low, high), (y, _)| (low.min(y), high.max(y)))
}
