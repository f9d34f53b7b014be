//! The lowest clusters, which are the grid's tiles: their gates, and the distances between those.

use std::sync::OnceLock;

use muss_protocol::IVec2;

use crate::navigation::grid::{
    Grid, cost_of,
    tile::{CELLS, EAST, MOVES, NORTH, SIDE, Tile, bits, offset, within},
};

/// A gate's place in its cluster is its side, in the order of the straight moves, and then how far along that it is.
pub(super) const PLACES: usize = 4 * SIDE as usize;
pub(super) const NO_WAY: u32 = u32::MAX;
/// An entrance this wide has a gate at each end instead of one in the middle, and the next has all three.
const WIDE: usize = 3;
const VERY_WIDE: usize = 11;

/// The move out of the cluster at a place.
pub(super) fn way_out(place: usize) -> usize {
    place / SIDE as usize * 2
}

/// The cell at a place, from the cluster's first.
pub(super) fn cell_at(place: usize) -> IVec2 {
    let (out, along) = (MOVES[way_out(place)], place as i32 % SIDE);
    out.max(IVec2::ZERO) * (SIDE - 1) + (1 - out.abs()) * along
}

pub(super) struct Cluster {
    /// A bit for each place that has a gate.
    pub gates: u64,
    /// The gates that stand for a wider entrance, and so may lie off the best path.
    pub loose: u64,
    /// From each gate to each. Most clusters of a large level are never searched, so these wait until one is.
    distances: OnceLock<Box<[u32]>>,
}

impl Cluster {
    pub(super) fn new(grid: &Grid, tile: IVec2) -> Self {
        let cell = |place| tile * SIDE + cell_at(place);
        let crosses = |place| grid.can_move(cell(place), way_out(place));
        let joins_the_next = |place: usize| {
            let along = if MOVES[way_out(place)].x == 0 { EAST } else { NORTH };
            !(place + 1).is_multiple_of(SIDE as usize)
                && crosses(place + 1)
                && [cell(place), cell(place) + MOVES[way_out(place)]].iter().all(|&cell| grid.can_move(cell, along))
        };
        let (mut gates, mut loose, mut next) = (0, 0, 0);
        while let Some(first) = (next..PLACES).find(|&place| crosses(place)) {
            let last = (first..).find(|&place| !joins_the_next(place)).unwrap_or(first);
            let (ends, middle) = (1 << first | 1 << last, 1u64 << first.midpoint(last));
            let chosen = match last - first + 1 {
                VERY_WIDE.. => ends | middle,
                WIDE.. => ends,
                _ => middle,
            };
            (gates, loose, next) = (gates | chosen, if first < last { loose | chosen } else { loose }, last + 1);
        }
        Self { gates, loose, distances: OnceLock::new() }
    }

    /// The cost from the gate at a place to each gate, in order.
    pub(super) fn distances_from(&self, place: usize, grid: &Grid, tile: IVec2) -> &[u32] {
        let all = self.distances.get_or_init(|| {
            let from = |place| self.reach(cell_at(place), grid, tile);
            bits(self.gates).flat_map(|place| from(place).into_iter().take(self.gates.count_ones() as usize)).collect()
        });
        let (count, before) = (self.gates.count_ones(), (self.gates & ((1 << place) - 1)).count_ones());
        &all[(before * count) as usize..][..count as usize]
    }

    /// The cost from any of its cells to each gate, in order, by ways that stay inside.
    pub(super) fn reach(&self, cell: IVec2, grid: &Grid, tile: IVec2) -> [u32; PLACES] {
        let (mut distances, tile) = ([NO_WAY; PLACES], grid.tile(tile));
        let costs = (!tile.is_plain).then(|| flood(tile, within(cell)));
        for (distance, gate) in distances.iter_mut().zip(bits(self.gates).map(cell_at)) {
            let in_the_open = || grid.estimate(gate - offset(within(cell)));
            *distance = costs.as_ref().map_or_else(in_the_open, |costs| costs[within(gate)]);
        }
        distances
    }
}

/// For each cell of a tile: the moves that stay in it.
const INSIDE: [u8; CELLS] = {
    let (mut inside, mut both) = ([0; CELLS], 0);
    while both < CELLS * MOVES.len() {
        let (cell, step) = (both / MOVES.len(), both % MOVES.len());
        let (x, y) = (cell as i32 % SIDE + MOVES[step].x, cell as i32 / SIDE + MOVES[step].y);
        inside[cell] |= ((x >= 0 && x < SIDE && y >= 0 && y < SIDE) as u8) << step;
        both += 1;
    }
    inside
};

/// The cost to each cell of a tile. It goes breadth first, and takes a cell up again in the rare case that it finds a
/// better way there.
fn flood(tile: &Tile, start: usize) -> [u32; CELLS] {
    let (mut costs, mut is_waiting, mut queue) = ([NO_WAY; CELLS], [false; CELLS], [0u8; CELLS]);
    let (mut taken, mut put) = (0, 1);
    (costs[start], queue[0]) = (0, start as u8);
    while taken < put {
        let cell = usize::from(queue[taken % CELLS]);
        (taken, is_waiting[cell]) = (taken + 1, false);
        let after = |step: usize| cell.wrapping_add_signed((MOVES[step].y * SIDE + MOVES[step].x) as isize) % CELLS;
        let cost = costs[cell];
        let gains =
            (0..MOVES.len()).fold(0, |all, step| all | u8::from(cost + cost_of(step) < costs[after(step)]) << step);
        for step in bits((gains & tile.moves[cell] & INSIDE[cell]).into()) {
            costs[after(step)] = cost + cost_of(step);
            if !std::mem::replace(&mut is_waiting[after(step)], true) {
                (queue[put % CELLS], put) = (after(step) as u8, put + 1);
            }
        }
    }
    costs
}
