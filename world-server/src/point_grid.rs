//! Finds the points near a place without looking at them all.

use muss_protocol::Vec2;

/// Smaller cells than this would hold under one body each.
const MIN_SIDE: f32 = 2.0;
const CELLS_PER_POINT: f32 = 2.0;

/// Points sorted into the cells of a grid that just covers them. Rebuilding it reuses its memory.
#[derive(Default)]
pub(crate) struct PointGrid {
    corner: Vec2,
    cells_per_metre: f32,
    columns: usize,
    rows: usize,
    /// Where each cell's points start in `sorted`.
    starts: Vec<u32>,
    sorted: Vec<(u32, Vec2)>,
    unsorted: Vec<(u32, Vec2)>,
}

impl PointGrid {
    pub(crate) fn rebuild(&mut self, points: impl Iterator<Item = (u32, Vec2)>) {
        let mut unsorted = std::mem::take(&mut self.unsorted);
        unsorted.clear();
        unsorted.extend(points);
        self.fit(&unsorted);
        self.starts.clear();
        self.starts.resize(self.columns * self.rows + 1, 0);
        for &(_, place) in &unsorted {
            let cell = self.cell(place);
            self.starts[cell] += 1;
        }
        for cell in 1..self.starts.len() {
            self.starts[cell] += self.starts[cell - 1];
        }
        self.sorted.resize(unsorted.len(), (0, Vec2::ZERO));
        for &point in unsorted.iter().rev() {
            let cell = self.cell(point.1);
            self.starts[cell] -= 1;
            self.sorted[self.starts[cell] as usize] = point;
        }
        self.unsorted = unsorted;
    }

    fn fit(&mut self, points: &[(u32, Vec2)]) {
        let first = points.first().map_or(Vec2::ZERO, |point| point.1);
        let (low, high) =
            points.iter().fold((first, first), |(low, high), point| (low.min(point.1), high.max(point.1)));
        let extent = high - low + MIN_SIDE;
        let side = (extent.element_product() / (points.len() as f32 * CELLS_PER_POINT + 1.0)).sqrt().max(MIN_SIDE);
        (self.corner, self.cells_per_metre) = (low, side.recip());
        (self.columns, self.rows) = ((extent.x / side).ceil() as usize, (extent.y / side).ceil() as usize);
    }

    fn locate(&self, place: Vec2) -> (usize, usize) {
        let cell = (place - self.corner) * self.cells_per_metre;
        ((cell.x as usize).min(self.columns - 1), (cell.y as usize).min(self.rows - 1))
    }

    fn cell(&self, place: Vec2) -> usize {
        let (column, row) = self.locate(place);
        row * self.columns + column
    }

    /// Visits each point within `radius`, with its offset from `place`.
    pub(crate) fn near(&self, place: Vec2, radius: f32, mut visit: impl FnMut(u32, Vec2)) {
        if self.sorted.is_empty() {
            return;
        }
        let ((left, near), (right, far)) = (self.locate(place - radius), self.locate(place + radius));
        for row in near..=far {
            let (start, end) = (self.starts[row * self.columns + left], self.starts[row * self.columns + right + 1]);
            for &(id, point) in &self.sorted[start as usize..end as usize] {
                let offset = point - place;
                if offset.length_squared() <= radius * radius {
                    visit(id, offset);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use muss_protocol::Random;

    use super::*;

    #[test]
    fn it_finds_what_looking_at_every_point_finds() {
        let mut random = Random::new(1);
        let mut grid = PointGrid::default();
        for count in [0, 1, 7, 500, 3] {
            let mut place = || Vec2::new(random.between(-80.0, 80.0), random.between(-20.0, 20.0));
            let points: Vec<_> = (0..count).map(|id| (id, place())).collect();
            grid.rebuild(points.iter().copied());
            for radius in [0.0, 3.0, 25.0, 900.0] {
                let centre = place() * 1.2;
                let mut found = Vec::new();
                grid.near(centre, radius, |id, _| found.push(id));
                found.sort_unstable();
                let all = points.iter().filter(|(_, point)| point.distance(centre) <= radius);
                assert_eq!(found, all.map(|&(id, _)| id).collect::<Vec<_>>());
            }
        }
    }
}
