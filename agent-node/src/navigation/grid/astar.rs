//! A* on the grid: exactly optimal, and a budget of cells at a time.

use muss_protocol::IVec2;

use super::{
    Grid, cost_of,
    frontier::Frontier,
    tile::{CELLS, MOVES, SIDE, bits, offset, tile_of, within},
};
use crate::navigation::{Budget, Search, pages::Pages};

const CLOSED: u8 = 0x80;

/// The nodes of one tile. A node's number is its page's place times [`CELLS`], plus its cell's number.
struct Page {
    origin: IVec2,
    costs: [u32; CELLS],
    /// The move that reached each, and [`CLOSED`].
    steps: [u8; CELLS],
    moves: [u8; CELLS],
}

/// One serves for any number of searches, and allocates only when a search is larger than all before it.
#[derive(Default)]
pub(crate) struct AStar {
    start: IVec2,
    goal: IVec2,
    /// The move that is tried first turns with the way to the goal, so that ties favour no side of a level.
    first_step: u32,
    pages: Pages<Page>,
    frontier: Frontier,
    /// The estimate from it, and the cell.
    nearest: (u32, IVec2),
}

impl AStar {
    pub(in crate::navigation) fn begin(&mut self, grid: &Grid, start: IVec2, goal: IVec2) {
        let way = goal - start;
        let is_ahead = |step: usize| way.dot(MOVES[step]) > 0 && way.dot(MOVES[(step + 2) % 8]) >= 0;
        self.first_step = [0, 2, 4, 6].into_iter().find(|&step| is_ahead(step)).unwrap_or(0) as u32;
        (self.start, self.goal, self.nearest) = (start, goal, (u32::MAX, start));
        self.pages.clear(grid.frame.tile_count());
        let page = self.page(grid, start);
        self.pages.pages[page].costs[within(start)] = 0;
        self.frontier.begin(grid.estimate(way), (page * CELLS + within(start)) as u32);
    }

    pub(in crate::navigation) fn resume(&mut self, grid: &Grid, budget: &mut Budget) -> Search {
        while self.nearest.0 > 0 {
            if budget.is_spent() {
                return Search::Unfinished;
            }
            let Some(node) = self.frontier.pop() else { return Search::Unreachable };
            let (page, index) = (node as usize / CELLS, node as usize % CELLS);
            if self.pages.pages[page].steps[index] & CLOSED == 0 {
                budget.spend(1);
                self.expand(grid, page, index);
            }
        }
        Search::Found
    }

    #[inline]
    fn expand(&mut self, grid: &Grid, place: usize, index: usize) {
        let page = &mut self.pages.pages[place];
        page.steps[index] |= CLOSED;
        let (cell, cost, mut moves) = (page.origin + offset(index), page.costs[index], page.moves[index]);
        let estimate = grid.estimate(self.goal - cell);
        if estimate < self.nearest.0 {
            self.nearest = (estimate, cell);
        }
        let is_inner = (offset(index) - 1).as_uvec2().max_element() < SIDE as u32 - 2;
        if is_inner {
            // Weeding out the moves that gain nothing with no branch is most of this search's speed.
            let gains = |step: usize| {
                let next = index.wrapping_add_signed((MOVES[step].y * SIDE + MOVES[step].x) as isize) % CELLS;
                u8::from(cost + cost_of(step) < page.costs[next]) << step
            };
            moves &= (0..MOVES.len()).fold(0, |all, step| all | gains(step));
        }
        for turn in bits(moves.rotate_right(self.first_step).into()) {
            let step = (turn + self.first_step as usize) % MOVES.len();
            let (next, cost) = (cell + MOVES[step], cost + cost_of(step));
            let (place, index) = (if is_inner { place } else { self.page(grid, next) }, within(next));
            let page = &mut self.pages.pages[place];
            if cost < page.costs[index] {
                (page.costs[index], page.steps[index]) = (cost, step as u8);
                self.frontier.push(cost + grid.estimate(self.goal - next), (place * CELLS + index) as u32);
            }
        }
    }

    #[inline]
    fn page(&mut self, grid: &Grid, cell: IVec2) -> usize {
        let tile = tile_of(cell);
        let make = || Page { origin: tile * SIDE, costs: [u32::MAX; _], steps: [0; _], moves: grid.tile(tile).moves };
        self.pages.place(grid.frame.number(tile), make)
    }

    /// Every cell of the path, last first and without the start. It ends as near to the goal as the search came.
    pub(in crate::navigation) fn path_back(&self, grid: &Grid) -> impl Iterator<Item = IVec2> {
        let before = |&cell: &IVec2| {
            let page = self.pages.get(grid.frame.number(tile_of(cell)))?;
            Some(cell - MOVES[usize::from(page.steps[within(cell)] & !CLOSED)])
        };
        std::iter::successors(Some(self.nearest.1), before).take_while(|&cell| cell != self.start)
    }

    pub(in crate::navigation) fn searched(&self) -> impl Iterator<Item = IVec2> {
        self.pages.pages.iter().flat_map(|page| {
            (0..CELLS).filter(|&index| page.steps[index] & CLOSED != 0).map(|index| page.origin + offset(index))
        })
    }
}

#[cfg(test)]
mod tests {
    use muss_protocol::{Level, Solid, SolidKind, Vec2, Vec3};

    use super::*;

    #[test]
    fn a_sliced_search_finds_the_same_path_as_a_whole_one_in_the_same_memory() {
        let wall = Solid::new(SolidKind::Wall, Vec3::X * -5.0, Vec3::new(30.0, 1.2, 1.0), 0.0);
        let grid = Grid::of_level(&Level { size: Vec2::splat(40.0), cell: 0.5, solids: vec![wall], ..<_>::default() });
        let mut search = AStar::default();
        let [whole, sliced] = [u32::MAX, 10].map(|budget| {
            search.begin(&grid, grid.frame.cell(Vec2::Y * -10.0), grid.frame.cell(Vec2::Y * 10.0));
            let slices = (1..).find(|_| search.resume(&grid, &mut Budget(budget)) == Search::Found).unwrap();
            (Vec::from_iter(search.path_back(&grid)), slices, search.pages.pages.as_ptr())
        });
        assert_eq!((&whole.0, whole.1, whole.2), (&sliced.0, 1, sliced.2));
        assert_eq!(sliced.1, search.searched().count().div_ceil(10));
        assert!(whole.0.iter().any(|&cell| grid.frame.centre(cell).x > 10.4));
    }
}
