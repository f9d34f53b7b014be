//! Covering a map's cells with few rectangles, which become a level's walls or a mesh's polygons.

use std::ops::Range;

use glam::IVec2;

use super::map::Map;

/// Each rectangle grows from a square of one of these sizes. The large ones go first, because otherwise a slanting edge
/// would cut all the ground beside it into strips.
const SEED_SIZES: [i32; 3] = [12, 4, 1];

impl Map {
    /// Rectangles that cover each open cell exactly once, or each blocked cell if `open` is `false`. Each is given as
    /// its low and high corners, and has no edge longer than `longest`.
    pub fn rectangles(&self, open: bool, longest: i32) -> Vec<(IVec2, IVec2)> {
        let mut uncovered: Vec<_> = self.open.iter().map(|&cell| cell == open).collect();
        let mut rectangles = Vec::new();
        for seed_size in SEED_SIZES.into_iter().filter(|&size| size <= longest) {
            for low in (0..self.size.y).flat_map(|y| (0..self.size.x).map(move |x| IVec2::new(x, y))) {
                let Some(high) = self.grow(low, seed_size, longest, &uncovered) else { continue };
                for row in self.rows(low, high) {
                    uncovered[row].fill(false);
                }
                rectangles.push((low, high));
            }
        }
        rectangles
    }

    /// Grows a square at `low` over uncovered cells as far as it can go, and returns its high corner. Returns `None`
    /// if the square itself does not fit.
    fn grow(&self, low: IVec2, seed_size: i32, longest: i32, uncovered: &[bool]) -> Option<IVec2> {
        let limit = low.saturating_add(IVec2::splat(longest)).min(self.size);
        let fits = |low, high: IVec2| {
            high.cmple(limit).all() && self.rows(low, high).all(|row| !uncovered[row].contains(&false))
        };
        let mut high = low + seed_size;
        if !fits(low, high) {
            return None;
        }
        loop {
            let before = high;
            if fits(low.with_x(high.x), high + IVec2::X) {
                high.x += 1;
            }
            if fits(low.with_y(high.y), high + IVec2::Y) {
                high.y += 1;
            }
            if high == before {
                return Some(high);
            }
        }
    }

    /// The indices of the cells in each row of a rectangle.
    fn rows(&self, low: IVec2, high: IVec2) -> impl Iterator<Item = Range<usize>> {
        (low.y..high.y).map(move |row| (row * self.size.x + low.x) as usize..(row * self.size.x + high.x) as usize)
    }
}
