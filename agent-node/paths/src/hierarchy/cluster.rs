//! The clusters of level 0, which are the grid's tiles: their gates, and the distances between those.

use std::sync::OnceLock;

use muss_protocol::IVec2;

use super::gate::{SLOTS, exit_direction, slot_offset};
use crate::grid::{
    Grid,
    moves::{EAST, MOVES, NORTH, move_cost, set_bits},
    tile::{TILE_CELLS, TILE_SIZE, Tile, improving_moves, index_in_tile, neighbour_index, offset_in_tile},
};

/// The cost between two cells that no path joins.
pub(super) const NO_PATH: u32 = u32::MAX;
/// An entrance is a run of slots that can all be crossed. A narrow one has a gate in its middle, a wide one has a
/// gate at each end, and a very wide one has all three.
const WIDE: usize = 3;
const VERY_WIDE: usize = 11;

pub(super) struct Cluster {
    /// A bit for each slot that has a gate.
    pub gates: u64,
    /// The gates of entrances that are wider than one cell. The best path may pass beside such a gate.
    pub wide_gates: u64,
    /// From each gate to each. They are computed on first use, since most clusters of a large level are never searched.
    distances: OnceLock<Box<[u32]>>,
}

impl Cluster {
    pub(super) fn new(grid: &Grid, tile: IVec2) -> Self {
        let cell = |slot| tile * TILE_SIZE + slot_offset(slot);
        let can_cross = |slot| grid.can_move(cell(slot), exit_direction(slot));
        let joins_next_slot = |slot: usize| {
            let outwards = MOVES[exit_direction(slot)];
            let along = if outwards.x == 0 { EAST } else { NORTH };
            !(slot + 1).is_multiple_of(TILE_SIZE as usize)
                && can_cross(slot + 1)
                && grid.can_move(cell(slot), along)
                && grid.can_move(cell(slot) + outwards, along)
        };
        let mut cluster = Self { gates: 0, wide_gates: 0, distances: OnceLock::new() };
        let mut next = 0;
        while let Some(first) = (next..SLOTS).find(|&slot| can_cross(slot)) {
            let last = (first..).find(|&slot| !joins_next_slot(slot)).unwrap_or(first);
            cluster.add_entrance(first, last);
            next = last + 1;
        }
        cluster
    }

    fn add_entrance(&mut self, first_slot: usize, last_slot: usize) {
        let ends = 1 << first_slot | 1 << last_slot;
        let middle = 1 << first_slot.midpoint(last_slot);
        let gates = match last_slot - first_slot + 1 {
            VERY_WIDE.. => ends | middle,
            WIDE.. => ends,
            _ => middle,
        };
        self.gates |= gates;
        if first_slot < last_slot {
            self.wide_gates |= gates;
        }
    }

    /// The index, among this cluster's gates, of the gate at a slot.
    #[inline]
    pub(super) fn gate_index(&self, slot: usize) -> usize {
        (self.gates & ((1 << slot) - 1)).count_ones() as usize
    }

    /// The cost from the gate at a slot to each gate, in order.
    #[inline]
    pub(super) fn distances_from_gate(&self, slot: usize, grid: &Grid, tile: IVec2) -> &[u32] {
        let count = self.gates.count_ones() as usize;
        let table = self.distances.get_or_init(|| {
            let row = |slot| self.distances_from_cell(slot_offset(slot), grid, tile).into_iter().take(count);
            set_bits(self.gates).flat_map(row).collect()
        });
        &table[self.gate_index(slot) * count..][..count]
    }

    /// The cost from any of the cluster's cells to each gate, in order, by paths that stay inside the cluster.
    pub(super) fn distances_from_cell(&self, cell: IVec2, grid: &Grid, tile: IVec2) -> [u32; SLOTS] {
        let tile = grid.tile(tile);
        let start = index_in_tile(cell);
        // In a bare tile the estimate is exact.
        let costs = (!tile.is_bare).then(|| flood(tile, start));
        let mut distances = [NO_PATH; SLOTS];
        for (distance, gate) in distances.iter_mut().zip(set_bits(self.gates).map(slot_offset)) {
            *distance = match &costs {
                Some(costs) => costs[index_in_tile(gate)],
                None => grid.estimate(gate - offset_in_tile(start)),
            };
        }
        distances
    }
}

/// For each cell of a tile: a bit for each move that stays in the tile.
const MOVES_INSIDE: [u8; TILE_CELLS] = {
    let mut inside = [0; TILE_CELLS];
    let mut cell = 0;
    while cell < TILE_CELLS {
        let mut direction = 0;
        while direction < MOVES.len() {
            let x = cell as i32 % TILE_SIZE + MOVES[direction].x;
            let y = cell as i32 / TILE_SIZE + MOVES[direction].y;
            if x >= 0 && x < TILE_SIZE && y >= 0 && y < TILE_SIZE {
                inside[cell] |= 1 << direction;
            }
            direction += 1;
        }
        cell += 1;
    }
    inside
};

/// The cost from `start` to each cell of a tile. It goes breadth first, and queues a cell again in the rare case that
/// it finds a cheaper path there.
fn flood(tile: &Tile, start: usize) -> [u32; TILE_CELLS] {
    let mut costs = [NO_PATH; TILE_CELLS];
    costs[start] = 0;
    // A ring buffer. No cell is in it twice, so it cannot overflow.
    let mut queue = [0u8; TILE_CELLS];
    queue[0] = start as u8;
    let mut is_queued = [false; TILE_CELLS];
    let mut head = 0;
    let mut tail = 1;
    while head < tail {
        let cell = usize::from(queue[head % TILE_CELLS]);
        head += 1;
        is_queued[cell] = false;
        let cost = costs[cell];
        let moves = improving_moves(cell, cost, &costs) & tile.moves[cell] & MOVES_INSIDE[cell];
        for direction in set_bits(moves.into()) {
            let next = neighbour_index(cell, direction);
            costs[next] = cost + move_cost(direction);
            if !is_queued[next] {
                is_queued[next] = true;
                queue[tail % TILE_CELLS] = next as u8;
                tail += 1;
            }
        }
    }
    costs
}
