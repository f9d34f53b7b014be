//! Measuring the level: how high the ground is in each cell, and whether a soldier fits there.

use muss_protocol::{
    IVec2, Level, Solid, SolidKind, Vec2, Vec3,
    geometry::flat,
    soldier::{self, STEP},
};

use super::{
    frame::Frame,
    tile::{SIDE, Window, rectangle},
};

const HEADROOM: f32 = soldier::height(false);
const TOLERANCE: f32 = 0.005;

enum Piece {
    Upright(Solid),
    Face { corners: [Vec3; 3], walkable: bool },
}

pub(super) struct Survey {
    frame: Frame,
    /// How far from the origin a soldier's centre can be.
    room: Vec2,
    /// Lowest first.
    pieces: Vec<Piece>,
    /// The number of a tile and of a piece that is near it, in order.
    pairs: Vec<(u32, u32)>,
}

impl Survey {
    /// Of the level's faces, and of these of its solids.
    pub(super) fn new<'a>(level: &Level, solids: impl Iterator<Item = &'a Solid>, frame: Frame) -> Self {
        let upright = solids.filter(|solid| solid.kind != SolidKind::Ramp).copied().map(Piece::Upright);
        let faces = level.triangles().map(|corners| Piece::Face { corners, walkable: soldier::can_walk_on(corners) });
        let mut pieces: Vec<_> = upright.chain(faces).collect();
        pieces.sort_by(|one, other| one.bottom().total_cmp(&other.bottom()));
        let mut pairs = Vec::new();
        for (piece, number) in pieces.iter().zip(0..) {
            let (low, high) = piece.bounds();
            let (first, last) = frame.tiles_near(low, high);
            pairs.extend(rectangle(first, last).map(|tile| (frame.number(tile) as u32, number)));
        }
        pairs.sort_unstable();
        Self { frame, room: level.size / 2.0 - soldier::RADIUS, pieces, pairs }
    }

    fn pieces_near(&self, tile: IVec2) -> impl Iterator<Item = &Piece> {
        let number = self.frame.number(tile) as u32;
        let from_first = &self.pairs[self.pairs.partition_point(|pair| pair.0 < number)..];
        from_first.iter().take_while(move |pair| pair.0 == number).map(|pair| &self.pieces[pair.1 as usize])
    }

    fn is_inside_the_fence(&self, cell: IVec2) -> bool {
        self.frame.contains(cell) && self.frame.centre(cell).abs().cmple(self.room).all()
    }

    pub(super) fn is_bare(&self, tile: IVec2) -> bool {
        [tile * SIDE - 1, (tile + 1) * SIDE].into_iter().all(|corner| self.is_inside_the_fence(corner))
            && self.pieces_near(tile).next().is_none()
    }

    /// For each cell: the lowest ground with room to stand, or `None` where a soldier does not fit.
    pub(super) fn footing(&self, tile: IVec2) -> Window<Option<f32>> {
        let (frame, origin) = (&self.frame, tile * SIDE);
        let cells_near = |piece: &Piece, margin: f32| {
            let (low, high) = piece.bounds();
            let (first, last) =
                (frame.cell(low - margin).max(origin - 1), frame.cell(high + margin).min(origin + SIDE));
            rectangle(first, last).map(|cell| (cell - origin, frame.centre(cell)))
        };
        let mut footing = Window::new(|offset| self.is_inside_the_fence(origin + offset).then_some(0.0));
        for piece in self.pieces_near(tile) {
            for (offset, place) in cells_near(piece, 0.0) {
                footing.set(offset, footing.get(offset).map(|ground| piece.raise(place, ground)));
            }
        }
        for piece in self.pieces_near(tile) {
            for (offset, place) in cells_near(piece, frame.margin()) {
                footing.set(offset, footing.get(offset).filter(|&y| !piece.obstructs(place, y, frame.margin())));
            }
        }
        footing
    }
}

impl Piece {
    fn bottom(&self) -> f32 {
        match self {
            Self::Upright(solid) => solid.base.y,
            Self::Face { corners: [a, b, c], .. } => a.y.min(b.y).min(c.y),
        }
    }

    fn bounds(&self) -> (Vec2, Vec2) {
        match self {
            Self::Upright(solid) => (flat(solid.base) - solid.reach(), flat(solid.base) + solid.reach()),
            Self::Face { corners: [a, b, c], .. } => (flat(a.min(*b).min(*c)), flat(a.max(*b).max(*c))),
        }
    }

    /// Its top, if it leaves no room to stand on the `ground` at this place.
    fn raise(&self, place: Vec2, ground: f32) -> f32 {
        // A ramp is solid down to its base, though its slope is all that the survey sees of it.
        let floor = |bottom: f32| if self.bottom() <= ground + STEP { self.bottom() } else { bottom };
        match self.over(place) {
            Some((bottom, top)) if floor(bottom) < ground + HEADROOM => top.max(ground),
            _ => ground,
        }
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
