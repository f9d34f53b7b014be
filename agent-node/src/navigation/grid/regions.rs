//! Which cells can be walked between, so that an unreachable goal needs no search.

use muss_protocol::IVec2;

use super::{
    frame::Frame,
    tile::{SIDE, SOUTH, Tile, WEST, rectangle, tile_of, within},
};

/// It keeps a region for each run of cells in a row, which takes little room where the map is open.
#[derive(Default)]
pub(super) struct Regions {
    /// Where each row's runs start, and where the last one's end.
    rows: Vec<usize>,
    /// The first column of each run.
    starts: Vec<i32>,
    /// For each run: an earlier run of its region, and in the end the first.
    roots: Vec<u32>,
}

impl Regions {
    pub(super) fn new<'a>(frame: &Frame, tile: impl Fn(IVec2) -> &'a Tile) -> Self {
        let mut regions = Self::default();
        for row in 0..frame.tiles.y * SIDE {
            let mut below = regions.rows.last().copied().unwrap_or(0);
            regions.rows.push(regions.starts.len());
            for first in (0..frame.tiles.x).map(|column| IVec2::new(column * SIDE, row)) {
                let tile = tile(tile_of(first));
                let last = if tile.is_plain { first } else { first + IVec2::X * (SIDE - 1) };
                for cell in rectangle(first, last).filter(|&cell| tile.is_open(within(cell))) {
                    regions.add(cell, tile.moves[within(cell)], &mut below);
                }
            }
        }
        regions.rows.push(regions.starts.len());
        for run in 0..regions.roots.len() {
            regions.roots[run] = regions.roots[regions.roots[run] as usize];
        }
        regions
    }

    /// `below` is a run of the row before that starts no later than this cell.
    fn add(&mut self, cell: IVec2, moves: u8, below: &mut usize) {
        if moves & 1 << WEST == 0 {
            self.roots.push(self.starts.len() as u32);
            self.starts.push(cell.x);
        }
        if moves & 1 << SOUTH != 0 {
            while *below + 1 < self.rows[cell.y as usize] && self.starts[*below + 1] <= cell.x {
                *below += 1;
            }
            let (one, other) = (self.root(*below), self.root(self.starts.len() - 1));
            self.roots[one.max(other)] = one.min(other) as u32;
        }
    }

    fn root(&mut self, mut run: usize) -> usize {
        while self.roots[run] as usize != run {
            self.roots[run] = self.roots[self.roots[run] as usize];
            run = self.roots[run] as usize;
        }
        run
    }

    /// Of an open cell.
    pub(super) fn of(&self, cell: IVec2) -> Option<u32> {
        let (first, end) = (self.rows[cell.y as usize], self.rows[cell.y as usize + 1]);
        let run = self.starts[first..end].partition_point(|&start| start <= cell.x).checked_sub(1)?;
        Some(self.roots[first + run])
    }
}
