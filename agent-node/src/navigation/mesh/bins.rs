//! Looking polygons up by place.

use muss_protocol::{IVec2, Vec2, Vec3, geometry::flat};

use super::Polygon;
use crate::navigation::grid::tile::rectangle;

/// The side of the squares by which polygons are looked up.
const BIN: f32 = 4.0;
const MAX_BINS_ACROSS: f32 = 512.0;

/// For each square of the ground: the polygons that may be over it.
pub(super) struct Bins {
    corner: Vec2,
    side: f32,
    count: IVec2,
    lists: Vec<Vec<u32>>,
}

impl Bins {
    pub(super) fn new(polygons: &[Polygon]) -> Self {
        let widen = |(low, high): (Vec2, Vec2), corner: &Vec3| (low.min(flat(*corner)), high.max(flat(*corner)));
        let (low, high) = polygons.iter().flat_map(|polygon| &polygon.corners).fold(Default::default(), widen);
        let side = BIN.max((high - low).max_element() / MAX_BINS_ACROSS);
        let count = ((high - low) / side).as_ivec2() + 1;
        let mut bins = Self { corner: low, side, count, lists: vec![Vec::new(); count.element_product() as usize] };
        for (polygon, number) in polygons.iter().zip(0..) {
            let (low, high) = polygon.corners.iter().fold((Vec2::MAX, Vec2::MIN), widen);
            bins.numbers(low, high).for_each(|bin| bins.lists[bin].push(number));
        }
        bins
    }

    fn numbers(&self, low: Vec2, high: Vec2) -> impl Iterator<Item = usize> + use<> {
        let bin = |place: Vec2| ((place - self.corner) / self.side).as_ivec2().clamp(IVec2::ZERO, self.count - 1);
        let columns = self.count.x;
        rectangle(bin(low), bin(high)).map(move |bin| (bin.y * columns + bin.x) as usize)
    }

    /// With repeats.
    pub(super) fn within(&self, low: Vec2, high: Vec2) -> impl Iterator<Item = u32> {
        self.numbers(low, high).flat_map(|bin| self.lists[bin].iter().copied())
    }
}
