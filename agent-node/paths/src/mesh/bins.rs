//! A uniform grid of bins, for looking polygons up by place.

use muss_protocol::{IVec2, Vec2, Vec3, geometry::flat};

use super::polygon::Polygon;
use crate::grid::tile::rectangle;

/// In metres. Bins are larger on a level that would otherwise have too many.
const MIN_BIN_SIZE: f32 = 4.0;
const MAX_BINS: f32 = 512.0 * 512.0;

pub(super) struct Bins {
    corner: Vec2,
    bin_size: f32,
    count: IVec2,
    /// For each bin, row by row: the polygons whose bounds overlap it.
    lists: Vec<Vec<u32>>,
}

impl Bins {
    pub(super) fn new(polygons: &[Polygon]) -> Self {
        let widen = |(low, high): (Vec2, Vec2), corner: &Vec3| (low.min(flat(*corner)), high.max(flat(*corner)));
        let (low, high) = polygons.iter().flat_map(|polygon| &polygon.corners).fold(Default::default(), widen);
        let bin_size = MIN_BIN_SIZE.max(((high - low).element_product() / MAX_BINS).sqrt());
        let count = ((high - low) / bin_size).as_ivec2() + 1;
        let mut bins = Self { corner: low, bin_size, count, lists: vec![Vec::new(); count.element_product() as usize] };
        for (polygon, number) in polygons.iter().zip(0..) {
            let (low, high) = polygon.corners.iter().fold((Vec2::MAX, Vec2::MIN), widen);
            for bin in bins.indices(low, high) {
                bins.lists[bin].push(number);
            }
        }
        bins
    }

    /// The bins that a rectangle overlaps.
    fn indices(&self, low: Vec2, high: Vec2) -> impl Iterator<Item = usize> + use<> {
        let bin = |place: Vec2| ((place - self.corner) / self.bin_size).as_ivec2().clamp(IVec2::ZERO, self.count - 1);
        let columns = self.count.x;
        rectangle(bin(low), bin(high)).map(move |bin| (bin.y * columns + bin.x) as usize)
    }

    /// The polygons that may overlap a rectangle. One may be listed more than once.
    pub(super) fn polygons_over(&self, low: Vec2, high: Vec2) -> impl Iterator<Item = u32> {
        self.indices(low, high).flat_map(|bin| self.lists[bin].iter().copied())
    }
}
