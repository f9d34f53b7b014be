//! Building the clusters of a grid, and repairing those whose cells have changed.

use muss_protocol::IVec2;

use super::{
    cluster::Cluster,
    graph::{Hierarchy, UpperCluster, cluster_number, cluster_of, cluster_size},
    search::GateSearch,
};
use crate::{
    grid::{
        Grid,
        tile::{TILE_SIZE, rectangle},
    },
    progress::reported,
};

impl Hierarchy {
    pub(crate) fn new(grid: &Grid, levels: usize) -> Self {
        let last_tile = grid.layout.tiles - 1;
        let clusters = rectangle(IVec2::ZERO, last_tile).map(|tile| Cluster::new(grid, tile)).collect();
        let mut hierarchy = Self { clusters, upper_levels: Vec::new() };
        let mut search = GateSearch::default();
        for level in 1..levels {
            let last = cluster_of(last_tile, level);
            let clusters = reported("clusters", (last + 1).element_product() as usize, rectangle(IVec2::ZERO, last))
                .map(|cluster| hierarchy.build_upper_cluster(grid, cluster, level, &mut search))
                .collect();
            hierarchy.upper_levels.push(clusters);
        }
        hierarchy
    }

    /// Computes now the distances that searches would otherwise compute on first use.
    pub(crate) fn precompute_distances(&self, grid: &Grid) {
        for gate in self.gates(&grid.layout) {
            self.cluster(gate.tile, &grid.layout).distances_from_gate(gate.slot, grid, gate.tile);
        }
    }

    /// Rebuilds only the clusters, of every level, that hold a rectangle of changed tiles.
    pub(crate) fn repair(&mut self, grid: &Grid, (first_tile, last_tile): (IVec2, IVec2)) {
        let layout = &grid.layout;
        for tile in rectangle(first_tile, last_tile) {
            self.clusters.set(layout.tile_number(tile), Cluster::new(grid, tile));
        }
        let mut search = GateSearch::default();
        for level in 1..self.levels() {
            for cluster in rectangle(cluster_of(first_tile, level), cluster_of(last_tile, level)) {
                let repaired = self.build_upper_cluster(grid, cluster, level, &mut search);
                self.upper_levels[level - 1].set(cluster_number(cluster, level, layout), repaired);
            }
        }
    }

    /// The levels below must have been built.
    fn build_upper_cluster(&self, grid: &Grid, cluster: IVec2, level: usize, search: &mut GateSearch) -> UpperCluster {
        let layout = &grid.layout;
        let tiles_across = cluster_size(level) / TILE_SIZE;
        let tiles = rectangle(cluster * tiles_across, ((cluster + 1) * tiles_across).min(layout.tiles) - 1);
        let gates = tiles.flat_map(|tile| self.gates_of(tile, layout));
        let gates: Vec<_> = gates.filter(|gate| cluster_of(gate.twin().tile, level) != cluster).collect();
        let mut distances = Vec::with_capacity(gates.len().pow(2));
        for &entry in &gates {
            search.flood_cluster(grid, self, entry, level);
            distances.extend(gates.iter().map(|&exit| search.cost_to_exit(exit, layout)));
        }
        UpperCluster { gates, distances }
    }
}

#[cfg(test)]
mod tests {
    use muss_protocol::{Level, Random, Solid, SolidKind, Vec2, Vec3};

    use super::*;

    /// The entry, exit and cost of every crossing of every cluster of a level.
    fn crossings(hierarchy: &Hierarchy, grid: &Grid, level: usize) -> Vec<(IVec2, IVec2, u32)> {
        let mut crossings = Vec::new();
        for entry in hierarchy.gates(&grid.layout) {
            hierarchy.visit_exits(grid, entry, level, |exit, cost| crossings.push((entry.cell(), exit.cell(), cost)));
        }
        crossings
    }

    #[test]
    fn a_repair_gives_the_clusters_that_baking_again_would() {
        let mut random = Random::new(1);
        let mut wall = |_| {
            let [x, z, length, facing] = [30.0, 30.0, 10.0, 180.0].map(|most| random.between(-most, most));
            Solid::new(SolidKind::Wall, Vec3::new(x, 0.0, z), Vec3::new(length + 11.0, 3.0, 0.5), facing)
        };
        let walls: Vec<_> = (0..20).map(&mut wall).collect();
        let level =
            |walls: &[Solid]| Level { size: Vec2::splat(70.0), cell: 0.5, solids: walls.into(), ..Level::default() };
        let mut grid = Grid::of_level(&level(&walls[..19]));
        let mut hierarchy = Hierarchy::new(&grid, 2);
        let assert_is_as_if_baked = |hierarchy: &Hierarchy, grid: &Grid, baked: &Grid| {
            for level in 0..2 {
                let expected = crossings(&Hierarchy::new(baked, 2), baked, level);
                assert!(expected.len() > 1000 && crossings(hierarchy, grid, level) == expected);
            }
        };
        grid.clear(&walls[0], &level(&walls), walls[1..19].iter());
        hierarchy.repair(&grid, grid.tiles_under(&walls[0]));
        assert_is_as_if_baked(&hierarchy, &grid, &Grid::of_level(&level(&walls[1..19])));
        let before = crossings(&hierarchy, &grid, 0);
        grid.block(&walls[19]);
        hierarchy.repair(&grid, grid.tiles_under(&walls[19]));
        assert_is_as_if_baked(&hierarchy, &grid, &grid);
        assert!(crossings(&hierarchy, &grid, 0) != before);
    }
}
