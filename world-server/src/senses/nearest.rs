//! Finds the few nearest things that a sense reports, without going through everything in its range.

use wide::f32x4;

use crate::point_grid::Candidates;

/// A search starts with this times the radius that was enough last time.
const MARGIN: f32 = 1.12;
/// The radius grows by this factor until enough is found.
const GROWTH: f32 = 1.6;
const LEAST_METRES: f32 = 1.0;

/// The part of a range that is searched in one go.
#[derive(Clone, Copy)]
pub(super) struct Ring {
    /// Negative for the innermost ring, which is a disc.
    inner_squared: f32,
    pub outer: f32,
}

impl Ring {
    #[inline]
    pub(super) fn contains(self, distance_squared: f32x4) -> f32x4 {
        distance_squared.simd_gt(self.inner_squared) & distance_squared.simd_le(self.outer * self.outer)
    }
}

/// How far a sense had to search last time. It only saves work: what is found never depends on it.
#[derive(Default)]
pub(super) struct SearchRadius(f32);

impl SearchRadius {
    /// Searches ever wider rings. `gather` finds the candidates in a ring, and `take` accepts or refuses each, nearest
    /// first, until it has accepted `wanted`. `take` also gets the value that `gather` returned for that ring.
    #[inline]
    pub(super) fn search<T>(
        &mut self,
        range: f32,
        mut wanted: usize,
        candidates: &mut Candidates,
        gather: impl Fn(Ring, &mut Candidates) -> T,
        mut take: impl FnMut(u32, &T) -> bool,
    ) {
        let mut ring = Ring { inner_squared: -1.0, outer: self.0.max(LEAST_METRES).min(range) };
        while wanted > 0 {
            let gathered = gather(ring, candidates);
            let mut unchecked = candidates.take();
            while !unchecked.is_empty() {
                let (nearest, rest) = split_nearest(unchecked, wanted + 4);
                for &key in &*nearest {
                    wanted -= usize::from(take(Candidates::number(key), &gathered));
                    if wanted == 0 {
                        self.0 = Candidates::distance(key) * MARGIN;
                        return;
                    }
                }
                unchecked = rest;
            }
            if ring.outer >= range {
                self.0 = range;
                return;
            }
            ring = Ring { inner_squared: ring.outer * ring.outer, outer: range.min(ring.outer * GROWTH) };
        }
    }
}

/// Puts at least the `count` smallest keys first, in order, and gives them and the rest.
fn split_nearest(keys: &mut [u64], count: usize) -> (&mut [u64], &mut [u64]) {
    let count = if 2 * count < keys.len() { keys.select_nth_unstable(count).0.len() } else { keys.len() };
    let (nearest, rest) = keys.split_at_mut(count);
    nearest.sort_unstable();
    (nearest, rest)
}

#[cfg(test)]
mod tests {
    use muss_protocol::{Random, Vec2};

    use super::*;
    use crate::point_grid::PointGrid;

    #[test]
    fn whatever_the_radius_it_takes_the_nearest_that_suit() {
        let mut random = Random::new(1);
        let mut place = || Vec2::new(random.between(-50.0, 50.0), random.between(-15.0, 15.0));
        let points: Vec<_> = (0..600).map(|id| (id, place())).collect();
        let (mut grid, mut candidates, mut search_radius) =
            (PointGrid::default(), Candidates::default(), SearchRadius::default());
        grid.rebuild(points.iter().copied());
        for (range, wanted, one_in) in
            [(40.0, 16, 1), (40.0, 16, 9), (3.0, 16, 1), (500.0, 256, 3), (40.0, 1, 1), (9.0, 0, 1)]
        {
            let centre = place();
            let mut taken = Vec::new();
            let gather = |ring: Ring, candidates: &mut Candidates| {
                let reach = Vec2::splat(ring.outer);
                grid.find(centre, [-reach, reach], candidates, |four| ring.contains(four.distance_squared));
            };
            search_radius.search(range, wanted, &mut candidates, gather, |id, ()| {
                let suits = id % one_in == 0;
                if suits {
                    taken.push(id);
                }
                suits
            });
            let mut all: Vec<_> =
                points.iter().filter(|(id, at)| id % one_in == 0 && at.distance(centre) <= range).collect();
            all.sort_by_key(|(_, at)| at.distance_squared(centre).to_bits());
            assert_eq!(taken, all.iter().take(wanted).map(|(id, _)| *id).collect::<Vec<_>>());
        }
    }
}
