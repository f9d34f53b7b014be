//! The abstract graph: the clusters of every level, and the costs of crossing them.

use muss_protocol::IVec2;

use super::{
    cluster::{Cluster, NO_PATH},
    gate::Gate,
};
use crate::{
    grid::{
        Grid, Layout,
        moves::set_bits,
        tile::{TILE_SIZE, rectangle},
    },
    patched::Patched,
};

/// A cluster is four clusters of the level below across, which is a shift by two bits.
const SHIFT_PER_LEVEL: usize = 2;

/// The cluster of a level that a tile is in. The clusters of level 0 are the tiles.
#[inline]
pub(super) fn cluster_of(tile: IVec2, level: usize) -> IVec2 {
    tile >> (SHIFT_PER_LEVEL * level) as u32
}

/// The cells along one edge of a cluster of this level.
pub(crate) fn cluster_size(level: usize) -> i32 {
    TILE_SIZE << (SHIFT_PER_LEVEL * level)
}

/// A level's clusters are numbered row by row.
#[inline]
pub(super) fn cluster_number(cluster: IVec2, level: usize, layout: &Layout) -> usize {
    let columns = cluster_of(layout.tiles - 1, level).x + 1;
    (cluster.y * columns + cluster.x) as usize
}

/// A cluster of level 1 or higher.
pub(super) struct UpperCluster {
    /// Those gates of its tiles that lead out of it.
    pub gates: Vec<Gate>,
    /// From each gate to each.
    pub distances: Vec<u32>,
}

/// A clone shares every cluster that it has not repaired.
#[derive(Clone)]
pub(crate) struct Hierarchy {
    pub(super) clusters: Patched<Cluster>,
    /// The clusters of level 1, then those of level 2, and so on.
    pub(super) upper_levels: Vec<Patched<UpperCluster>>,
}

impl Hierarchy {
    pub(crate) fn levels(&self) -> usize {
        self.upper_levels.len() + 1
    }

    #[inline]
    pub(super) fn cluster(&self, tile: IVec2, layout: &Layout) -> &Cluster {
        &self.clusters[layout.tile_number(tile)]
    }

    #[inline]
    pub(super) fn gates_of(&self, tile: IVec2, layout: &Layout) -> impl Iterator<Item = Gate> + use<> {
        set_bits(self.cluster(tile, layout).gates).map(move |slot| Gate { tile, slot })
    }

    pub(super) fn gates(&self, layout: &Layout) -> impl Iterator<Item = Gate> {
        rectangle(IVec2::ZERO, layout.tiles - 1).flat_map(|tile| self.gates_of(tile, layout))
    }

    pub(crate) fn gate_cells(&self, layout: &Layout) -> impl Iterator<Item = IVec2> {
        self.gates(layout).map(Gate::cell)
    }

    /// Visits each gate of the cluster of this level that can be reached from its gate `entry`, with the cost to it.
    #[inline]
    pub(super) fn visit_exits(&self, grid: &Grid, entry: Gate, level: usize, mut visit: impl FnMut(Gate, u32)) {
        let layout = &grid.layout;
        if level == 0 {
            let distances = self.cluster(entry.tile, layout).distances_from_gate(entry.slot, grid, entry.tile);
            for (exit, &distance) in self.gates_of(entry.tile, layout).zip(distances) {
                if distance != NO_PATH {
                    visit(exit, distance);
                }
            }
            return;
        }
        let number = cluster_number(cluster_of(entry.tile, level), level, layout);
        let UpperCluster { gates, distances } = &self.upper_levels[level - 1][number];
        let Some(row) = gates.iter().position(|&gate| gate == entry) else { return };
        for (&exit, &distance) in gates.iter().zip(&distances[row * gates.len()..]) {
            if distance != NO_PATH {
                visit(exit, distance);
            }
        }
    }
}
