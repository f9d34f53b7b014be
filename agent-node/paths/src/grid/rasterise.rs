//! Turning a level's shapes into cells: how high the ground is in each, and whether a soldier fits there.

use muss_protocol::{
    IVec2, Level, Solid, SolidKind, Vec2, Vec3,
    geometry::flat,
    soldier::{self, STEP},
};

use super::{
    layout::Layout,
    tile::{Heights, TILE_SIZE, rectangle},
};

const HEADROOM: f32 = soldier::height(false);
const TOLERANCE: f32 = 0.005;

enum Shape {
    /// A solid with vertical sides.
    Upright(Solid),
    /// A face of a ramp or of a model.
    Triangle { corners: [Vec3; 3], walkable: bool },
}

pub(super) struct Rasteriser {
    layout: Layout,
    /// How far from the origin a soldier's centre can be.
    half_extent: Vec2,
    /// Lowest first.
    shapes: Vec<Shape>,
    /// Sorted pairs of a tile's number and the index of a shape that is near that tile.
    shapes_by_tile: Vec<(u32, u32)>,
}

impl Rasteriser {
    /// It uses all of the level's triangles, but only the given `solids`.
    pub(super) fn new<'a>(level: &Level, solids: impl Iterator<Item = &'a Solid>, layout: Layout) -> Self {
        let upright = solids.filter(|solid| solid.kind != SolidKind::Ramp).copied().map(Shape::Upright);
        let triangles =
            level.triangles().map(|corners| Shape::Triangle { corners, walkable: soldier::can_walk_on(corners) });
        let mut shapes: Vec<_> = upright.chain(triangles).collect();
        shapes.sort_by(|one, other| one.bottom().total_cmp(&other.bottom()));
        let mut shapes_by_tile = Vec::new();
        for (shape, index) in shapes.iter().zip(0..) {
            let (low, high) = shape.bounds();
            let (first, last) = layout.tiles_near(low, high);
            shapes_by_tile.extend(rectangle(first, last).map(|tile| (layout.tile_number(tile) as u32, index)));
        }
        shapes_by_tile.sort_unstable();
        Self { layout, half_extent: level.size / 2.0 - soldier::RADIUS, shapes, shapes_by_tile }
    }

    fn shapes_near(&self, tile: IVec2) -> impl Iterator<Item = &Shape> {
        let number = self.layout.tile_number(tile) as u32;
        let first = self.shapes_by_tile.partition_point(|&(tile, _)| tile < number);
        let pairs = self.shapes_by_tile[first..].iter().take_while(move |&&(tile, _)| tile == number);
        pairs.map(|&(_, shape)| &self.shapes[shape as usize])
    }

    fn is_inside_level(&self, cell: IVec2) -> bool {
        self.layout.contains(cell) && self.layout.centre(cell).abs().cmple(self.half_extent).all()
    }

    /// Whether a tile and its border are nothing but open floor.
    pub(super) fn is_bare(&self, tile: IVec2) -> bool {
        [tile * TILE_SIZE - 1, (tile + 1) * TILE_SIZE].into_iter().all(|corner| self.is_inside_level(corner))
            && self.shapes_near(tile).next().is_none()
    }

    /// For each cell: the lowest ground with room to stand, or `None` where a soldier does not fit.
    pub(super) fn heights(&self, tile: IVec2) -> Heights {
        let layout = &self.layout;
        let origin = tile * TILE_SIZE;
        let cells_near = |shape: &Shape, margin: f32| {
            let (low, high) = shape.bounds();
            let first = layout.cell(low - margin).max(origin - 1);
            let last = layout.cell(high + margin).min(origin + TILE_SIZE);
            rectangle(first, last).map(|cell| (cell - origin, layout.centre(cell)))
        };
        let mut heights = Heights::new(|offset| self.is_inside_level(origin + offset).then_some(0.0));
        for shape in self.shapes_near(tile) {
            for (offset, place) in cells_near(shape, 0.0) {
                if let Some(ground) = heights.get(offset) {
                    heights.set(offset, Some(shape.raise_ground(place, ground)));
                }
            }
        }
        for shape in self.shapes_near(tile) {
            for (offset, place) in cells_near(shape, layout.margin()) {
                if heights.get(offset).is_some_and(|ground| shape.obstructs(place, ground, layout.margin())) {
                    heights.set(offset, None);
                }
            }
        }
        heights
    }
}

impl Shape {
    fn bottom(&self) -> f32 {
        match self {
            Self::Upright(solid) => solid.base.y,
            Self::Triangle { corners: [a, b, c], .. } => a.y.min(b.y).min(c.y),
        }
    }

    fn bounds(&self) -> (Vec2, Vec2) {
        match self {
            Self::Upright(solid) => (flat(solid.base) - solid.reach(), flat(solid.base) + solid.reach()),
            Self::Triangle { corners: [a, b, c], .. } => (flat(a.min(*b).min(*c)), flat(a.max(*b).max(*c))),
        }
    }

    /// Returns this shape's top if the shape leaves no room to stand on `ground` at this place, and otherwise `ground`.
    fn raise_ground(&self, place: Vec2, ground: f32) -> f32 {
        let Some((bottom, top)) = self.walkable_span(place) else { return ground };
        // A ramp is solid down to its base, though only its slope is among the shapes.
        let bottom = if self.bottom() <= ground + STEP { self.bottom() } else { bottom };
        if bottom < ground + HEADROOM { top.max(ground) } else { ground }
    }

    /// This shape's bottom and top directly over a place, if a soldier could stand on it there.
    fn walkable_span(&self, place: Vec2) -> Option<(f32, f32)> {
        match self {
            Self::Upright(solid) => (solid.clearance(place).0 <= 0.0).then(|| (solid.base.y, solid.top())),
            Self::Triangle { corners, walkable: true } => height_range(corners, place, TOLERANCE),
            Self::Triangle { walkable: false, .. } => None,
        }
    }

    /// Whether this shape comes within `margin` of a soldier who stands on `ground` at this place.
    fn obstructs(&self, place: Vec2, ground: f32, margin: f32) -> bool {
        let span = match self {
            Self::Upright(solid) => (solid.clearance(place).0 < margin).then(|| (solid.base.y, solid.top())),
            Self::Triangle { corners, walkable: false } => height_range(corners, place, margin),
            // A slope may rise away from the feet, as long as it starts within a step of them.
            Self::Triangle { corners, walkable: true } => {
                height_range(corners, place, margin).map(|(low, _)| (low, low))
            }
        };
        span.is_some_and(|(bottom, top)| top > ground + STEP + TOLERANCE && bottom < ground + HEADROOM)
    }
}

/// Clips a triangle to a square around `place`, and returns the lowest and highest points of what is left.
fn height_range(corners: &[Vec3; 3], place: Vec2, half_size: f32) -> Option<(f32, f32)> {
    let mut polygon = corners.to_vec();
    for outwards in [Vec2::X, -Vec2::X, Vec2::Y, -Vec2::Y] {
        let beyond = |corner: Vec3| (flat(corner) - place).dot(outwards) - half_size;
        let mut clipped = Vec::new();
        for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            if beyond(from) <= 0.0 {
                clipped.push(from);
            }
            if (beyond(from) <= 0.0) != (beyond(to) <= 0.0) {
                clipped.push(from + (to - from) * (beyond(from) / (beyond(from) - beyond(to))));
            }
        }
        polygon = clipped;
    }
    polygon.iter().map(|corner| (corner.y, corner.y)).reduce(|(low, high), (y, _)| (low.min(y), high.max(y)))
}
