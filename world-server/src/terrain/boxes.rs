//! The bounding boxes of the level's pieces, laid out so that SIMD tests a ray against four at once.

use std::ops::ControlFlow;

use muss_protocol::{Vec2, Vec3, geometry::flat};
use wide::f32x4;

use super::cells::Cells;
use crate::point_grid::each_lane;

/// A ray crosses few cells of this side. The side is halved while cells list too many boxes, down to `LEAST_SIDE`.
const WIDEST_SIDE: f32 = 16.0;
const LEAST_SIDE: f32 = 2.0;
const MAX_CROWDING: usize = 8;
/// With more boxes than this, walking through the cells is as quick as testing every box.
const MAX_NEARBY: usize = 12;
/// Used in place of 1 / 0, because infinity times zero is NaN.
const HUGE: f32 = 1e30;

#[derive(Clone)]
pub(super) struct Boxes {
    cells: Cells<FourBoxes>,
    /// The low and high corner of each piece.
    boxes: Vec<[Vec3; 2]>,
}

#[derive(Clone, Default)]
struct FourBoxes {
    low: [f32x4; 3],
    high: [f32x4; 3],
    pieces: [u32; 4],
    /// A bit for each of the four lanes that holds a box.
    lanes: u32,
}

/// All the boxes that reach into a rectangle. Rays that stay inside it need not walk through cells.
pub(super) struct NearbyBoxes {
    bounds: [Vec2; 2],
    boxes: [FourBoxes; MAX_NEARBY / 4],
}

impl Boxes {
    pub(super) fn new(size: Vec2, boxes: Vec<[Vec3; 2]>) -> Self {
        let bounds: Vec<_> = boxes.iter().map(|&[low, high]| (flat(low), flat(high))).collect();
        let mut side = WIDEST_SIDE;
        let mut cells = Cells::new(size, side, &bounds);
        while side > LEAST_SIDE && cells.crowding() > MAX_CROWDING {
            side /= 2.0;
            cells = Cells::new(size, side, &bounds);
        }
        Self { cells: cells.packed(4, |listed| FourBoxes::new(listed, &boxes)), boxes }
    }

    /// The share of a ray at which a piece first stops it, or else `within`. `hit` is called for each piece whose box
    /// the ray crosses, with the shares at which the ray enters and leaves the box.
    #[inline]
    pub(super) fn first(
        &self,
        from: Vec3,
        way: Vec3,
        mut within: f32,
        hit: impl Fn(u32, [f32; 2]) -> Option<f32>,
    ) -> f32 {
        let inverse = invert(way);
        self.cells.along(flat(from), flat(from + way), |listed, exit| {
            for boxes in listed {
                within = boxes.first(from, inverse, within, &hit);
            }
            if within <= exit { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        within
    }

    /// `None` if the rectangle has more than `MAX_NEARBY` boxes.
    pub(super) fn within(&self, bounds @ [low, high]: [Vec2; 2]) -> Option<NearbyBoxes> {
        let mut pieces = [0; MAX_NEARBY];
        let mut count = 0;
        for boxes in self.cells.within(low, high) {
            let reaches_in = boxes.low[0].simd_le(high.x)
                & boxes.high[0].simd_ge(low.x)
                & boxes.low[2].simd_le(high.y)
                & boxes.high[2].simd_ge(low.y);
            for piece in each_lane(reaches_in.to_bitmask() & boxes.lanes).map(|lane| boxes.pieces[lane]) {
                if !pieces[..count].contains(&piece) {
                    *pieces.get_mut(count)? = piece;
                    count += 1;
                }
            }
        }
        let mut fours = pieces[..count].chunks(4).map(|listed| FourBoxes::new(listed, &self.boxes));
        Some(NearbyBoxes { bounds, boxes: std::array::from_fn(|_| fours.next().unwrap_or_default()) })
    }
}

impl NearbyBoxes {
    #[inline]
    pub(super) fn surround(&self, place: Vec2) -> bool {
        place.cmpge(self.bounds[0]).all() && place.cmple(self.bounds[1]).all()
    }

    /// As [`Boxes::first`], for a ray whose ends they surround.
    #[inline]
    pub(super) fn first(&self, from: Vec3, way: Vec3, hit: impl Fn(u32, [f32; 2]) -> Option<f32>) -> f32 {
        let inverse = invert(way);
        let boxes = self.boxes.iter().take_while(|boxes| boxes.lanes != 0);
        boxes.fold(1.0, |within, boxes| boxes.first(from, inverse, within, &hit))
    }
}

impl FourBoxes {
    fn new(listed: &[u32], boxes: &[[Vec3; 2]]) -> Self {
        let pieces: [u32; 4] = std::array::from_fn(|lane| listed[lane.min(listed.len() - 1)]);
        let [a, b, c, d] = pieces.map(|piece| &boxes[piece as usize]);
        let corners = |corner: usize| {
            let (a, b, c, d) = (a[corner], b[corner], c[corner], d[corner]);
            [[a.x, b.x, c.x, d.x], [a.y, b.y, c.y, d.y], [a.z, b.z, c.z, d.z]].map(f32x4::from_array)
        };
        Self { low: corners(0), high: corners(1), pieces, lanes: (1 << listed.len()) - 1 }
    }

    #[inline(always)]
    fn first(&self, from: Vec3, inverse: [f32; 4], within: f32, hit: impl Fn(u32, [f32; 2]) -> Option<f32>) -> f32 {
        let (mut enters, mut leaves) = (f32x4::ZERO, f32x4::splat(within));
        for (axis, start) in from.to_array().into_iter().enumerate() {
            let (low, high) = ((self.low[axis] - start) * inverse[axis], (self.high[axis] - start) * inverse[axis]);
            enters = enters.fast_max(low.fast_min(high));
            leaves = leaves.fast_min(low.fast_max(high));
        }
        each_lane(enters.simd_le(leaves).to_bitmask() & self.lanes)
            .filter_map(|lane| hit(self.pieces[lane], [enters.as_array()[lane], leaves.as_array()[lane]]))
            .fold(within, f32::min)
    }
}

#[inline]
fn invert(way: Vec3) -> [f32; 4] {
    let inverse = f32x4::ONE / f32x4::from_array([way.x, way.y, way.z, 1.0]);
    inverse.fast_max(f32x4::splat(-HUGE)).fast_min(f32x4::splat(HUGE)).to_array()
}
