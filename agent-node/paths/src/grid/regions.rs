//! The grid's connected regions, by which an unreachable goal is known without a search.

use muss_protocol::IVec2;

use super::{
    layout::Layout,
    moves::{SOUTH, WEST},
    tile::{TILE_SIZE, Tile, index_in_tile, rectangle, tile_of},
};

/// A union-find over runs: stretches of connected cells in one row. An open map has few runs, and so takes little room.
#[derive(Default)]
pub(super) struct Regions {
    /// The index of each row's first run, and at the end the number of runs.
    row_starts: Vec<usize>,
    /// The first column of each run.
    first_columns: Vec<i32>,
    /// For each run: an earlier run of its region. Once all is built, it is the region's first run.
    parents: Vec<u32>,
}

impl Regions {
    pub(super) fn new<'a>(layout: &Layout, tile: impl Fn(IVec2) -> &'a Tile) -> Self {
        let mut regions = Self::default();
        for row in 0..layout.tiles.y * TILE_SIZE {
            let mut run_below = regions.row_starts.last().copied().unwrap_or(0);
            regions.row_starts.push(regions.first_columns.len());
            for first in (0..layout.tiles.x).map(|column| IVec2::new(column * TILE_SIZE, row)) {
                let tile = tile(tile_of(first));
                // In a bare tile, the cells after the first of a row join nothing new.
                let last = if tile.is_bare { first } else { first + IVec2::X * (TILE_SIZE - 1) };
                for cell in rectangle(first, last).filter(|&cell| tile.is_open(index_in_tile(cell))) {
                    regions.add_cell(cell, tile.moves[index_in_tile(cell)], &mut run_below);
                }
            }
        }
        regions.row_starts.push(regions.first_columns.len());
        for run in 0..regions.parents.len() {
            regions.parents[run] = regions.parents[regions.parents[run] as usize];
        }
        regions
    }

    /// `run_below` is a run of the previous row that starts no later than this cell.
    fn add_cell(&mut self, cell: IVec2, moves: u8, run_below: &mut usize) {
        if moves & 1 << WEST == 0 {
            self.parents.push(self.first_columns.len() as u32);
            self.first_columns.push(cell.x);
        }
        if moves & 1 << SOUTH != 0 {
            while *run_below + 1 < self.row_starts[cell.y as usize] && self.first_columns[*run_below + 1] <= cell.x {
                *run_below += 1;
            }
            let below = self.root(*run_below);
            let own = self.root(self.first_columns.len() - 1);
            self.parents[below.max(own)] = below.min(own) as u32;
        }
    }

    fn root(&mut self, mut run: usize) -> usize {
        while self.parents[run] as usize != run {
            self.parents[run] = self.parents[self.parents[run] as usize];
            run = self.parents[run] as usize;
        }
        run
    }

    /// The region of a cell, which must be open.
    pub(super) fn region_of(&self, cell: IVec2) -> Option<u32> {
        let first = self.row_starts[cell.y as usize];
        let end = self.row_starts[cell.y as usize + 1];
        let run = self.first_columns[first..end].partition_point(|&column| column <= cell.x).checked_sub(1)?;
        Some(self.parents[first + run])
    }
}
