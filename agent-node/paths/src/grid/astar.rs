//! A* on the grid. It finds a shortest path, and can be paused whenever its budget runs out.

use muss_protocol::IVec2;

use super::{
    Grid,
    moves::{EAST, MOVES, NORTH, SOUTH, WEST, move_cost, set_bits},
    open_list::OpenList,
    tile::{TILE_CELLS, TILE_SIZE, improving_moves, index_in_tile, offset_in_tile, tile_of},
};
use crate::{
    budget::{Budget, SearchStatus},
    pages::Pages,
};

const CLOSED: u8 = 0x80;

/// The nodes of one tile. A node's number is its page's index times [`TILE_CELLS`], plus its index in the tile.
struct Page {
    first_cell: IVec2,
    costs: [u32; TILE_CELLS],
    /// The direction of the move that reached each node, and the [`CLOSED`] bit.
    arrivals: [u8; TILE_CELLS],
    /// A copy of the tile's.
    moves: [u8; TILE_CELLS],
}

/// It can be used for any number of searches, and allocates only when a search is larger than all before it.
#[derive(Default)]
pub(crate) struct AStar {
    start: IVec2,
    goal: IVec2,
    /// The move that is tried first. It turns with the direction of the goal, so that ties favour no part of a level.
    first_direction: u32,
    pages: Pages<Page>,
    open: OpenList,
    /// The expanded cell that is nearest to the goal, and the estimate from there.
    nearest: IVec2,
    nearest_estimate: u32,
}

impl AStar {
    pub(crate) fn begin(&mut self, grid: &Grid, start: IVec2, goal: IVec2) {
        let to_goal = goal - start;
        let faces_goal =
            |&direction: &usize| to_goal.dot(MOVES[direction]) > 0 && to_goal.dot(MOVES[(direction + 2) % 8]) >= 0;
        self.first_direction = [EAST, NORTH, WEST, SOUTH].into_iter().find(faces_goal).unwrap_or(EAST) as u32;
        self.start = start;
        self.goal = goal;
        self.nearest = start;
        self.nearest_estimate = u32::MAX;
        self.pages.clear(grid.layout.tile_count());
        let page = self.page_of(grid, start);
        self.pages.pages[page].costs[index_in_tile(start)] = 0;
        self.open.begin(grid.estimate(to_goal), (page * TILE_CELLS + index_in_tile(start)) as u32);
    }

    pub(crate) fn resume(&mut self, grid: &Grid, budget: &mut Budget) -> SearchStatus {
        while self.nearest_estimate > 0 {
            if budget.left() == 0 {
                return SearchStatus::Unfinished;
            }
            let Some(node) = self.open.pop() else { return SearchStatus::Unreachable };
            let page = node as usize / TILE_CELLS;
            let index = node as usize % TILE_CELLS;
            if self.pages.pages[page].arrivals[index] & CLOSED == 0 {
                budget.spend(1);
                self.expand(grid, page, index);
            }
        }
        SearchStatus::Found
    }

    #[inline]
    fn expand(&mut self, grid: &Grid, page_index: usize, index: usize) {
        let page = &mut self.pages.pages[page_index];
        page.arrivals[index] |= CLOSED;
        let cell = page.first_cell + offset_in_tile(index);
        let cost = page.costs[index];
        let estimate = grid.estimate(self.goal - cell);
        if estimate < self.nearest_estimate {
            self.nearest = cell;
            self.nearest_estimate = estimate;
        }
        // All neighbours of an inner cell are in its own tile.
        let is_inner = (offset_in_tile(index) - 1).as_uvec2().max_element() < TILE_SIZE as u32 - 2;
        let mut moves = page.moves[index];
        if is_inner {
            moves &= improving_moves(index, cost, &page.costs);
        }
        for turn in set_bits(moves.rotate_right(self.first_direction).into()) {
            let direction = (turn + self.first_direction as usize) % MOVES.len();
            let next = cell + MOVES[direction];
            let next_cost = cost + move_cost(direction);
            let next_page = if is_inner { page_index } else { self.page_of(grid, next) };
            let next_index = index_in_tile(next);
            let page = &mut self.pages.pages[next_page];
            if next_cost < page.costs[next_index] {
                page.costs[next_index] = next_cost;
                page.arrivals[next_index] = direction as u8;
                let total = next_cost + grid.estimate(self.goal - next);
                self.open.push(total, (next_page * TILE_CELLS + next_index) as u32);
            }
        }
    }

    /// The index of the page that holds a cell's node.
    #[inline]
    fn page_of(&mut self, grid: &Grid, cell: IVec2) -> usize {
        let tile = tile_of(cell);
        self.pages.index_or_insert(grid.layout.tile_number(tile), || Page {
            first_cell: tile * TILE_SIZE,
            costs: [u32::MAX; _],
            arrivals: [0; _],
            moves: grid.tile(tile).moves,
        })
    }

    /// Every cell of the path but the start, from the end backwards. The path ends as near to the goal as the search
    /// has come.
    pub(crate) fn path_backwards(&self, grid: &Grid) -> impl Iterator<Item = IVec2> {
        let previous = |&cell: &IVec2| {
            let page = self.pages.get(grid.layout.tile_number(tile_of(cell)))?;
            Some(cell - MOVES[usize::from(page.arrivals[index_in_tile(cell)] & !CLOSED)])
        };
        std::iter::successors(Some(self.nearest), previous).take_while(|&cell| cell != self.start)
    }

    pub(crate) fn expanded_cells(&self) -> impl Iterator<Item = IVec2> {
        self.pages.pages.iter().flat_map(|page| {
            let closed = (0..TILE_CELLS).filter(|&index| page.arrivals[index] & CLOSED != 0);
            closed.map(|index| page.first_cell + offset_in_tile(index))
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
        let level = Level { size: Vec2::splat(40.0), cell: 0.5, solids: vec![wall], ..Level::default() };
        let grid = Grid::of_level(&level);
        let mut search = AStar::default();
        let mut run_in_slices_of = |work| {
            search.begin(&grid, grid.layout.cell(Vec2::Y * -10.0), grid.layout.cell(Vec2::Y * 10.0));
            let slices = (1..).find(|_| search.resume(&grid, &mut Budget::new(work)) == SearchStatus::Found).unwrap();
            (Vec::from_iter(search.path_backwards(&grid)), slices, search.pages.pages.as_ptr())
        };
        let (whole_path, whole_slices, whole_memory) = run_in_slices_of(u32::MAX);
        let (path, slices, memory) = run_in_slices_of(10);
        assert_eq!(whole_slices, 1);
        assert_eq!(slices, search.expanded_cells().count().div_ceil(10));
        assert_eq!(path, whole_path);
        assert_eq!(memory, whole_memory);
        assert!(path.iter().any(|&cell| grid.layout.centre(cell).x > 10.4));
    }
}
