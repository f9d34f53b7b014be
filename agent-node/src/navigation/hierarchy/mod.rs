//! HPA*: the grid cut into clusters, on one level or more, and searched from gate to gate.

mod cluster;
pub(super) mod refine;
pub(super) mod search;

use muss_protocol::IVec2;

use self::{
    cluster::{Cluster, NO_WAY, PLACES, cell_at, way_out},
    search::GateSearch,
};
use super::{
    grid::{
        Frame, Grid,
        tile::{MOVES, SIDE, bits, rectangle},
    },
    patched::Patched,
};

/// Each level's clusters are four of the last level's across.
const SHIFT: usize = 2;

/// A cell on a cluster's edge, from which one move leads to its twin in the next cluster.
#[derive(Clone, Copy, Default, PartialEq)]
struct Gate {
    tile: IVec2,
    place: usize,
}

impl Gate {
    fn from_number(number: u32, frame: &Frame) -> Self {
        Self { tile: frame.tile(number as usize / PLACES), place: number as usize % PLACES }
    }

    fn number(self, frame: &Frame) -> u32 {
        (frame.number(self.tile) * PLACES + self.place) as u32
    }

    fn cell(self) -> IVec2 {
        self.tile * SIDE + cell_at(self.place)
    }

    fn twin(self) -> Self {
        Self { tile: self.tile + MOVES[way_out(self.place)], place: self.place ^ (PLACES / 2) }
    }
}

/// A cluster above the lowest level.
struct District {
    gates: Vec<Gate>,
    /// From each gate to each.
    distances: Vec<u32>,
}

/// The cluster of a level that a tile is in. Level 0 is the tiles.
fn district_of(tile: IVec2, level: usize) -> IVec2 {
    tile >> (SHIFT * level) as u32
}

/// The side of a level's clusters, in cells.
pub(super) fn cluster_side(level: usize) -> i32 {
    SIDE << (SHIFT * level)
}

fn district_number(district: IVec2, level: usize, frame: &Frame) -> usize {
    (district.y * (district_of(frame.tiles - 1, level).x + 1) + district.x) as usize
}

/// A clone shares its clusters, until it is repaired.
#[derive(Clone)]
pub(super) struct Hierarchy {
    clusters: Patched<Cluster>,
    /// From level 1 up.
    districts: Vec<Patched<District>>,
}

impl Hierarchy {
    pub(super) fn new(grid: &Grid, levels: usize) -> Self {
        let last = grid.frame.tiles - 1;
        let clusters = rectangle(IVec2::ZERO, last).map(|tile| Cluster::new(grid, tile)).collect();
        let (mut hierarchy, mut search) = (Self { clusters, districts: Vec::new() }, GateSearch::default());
        for level in 1..levels {
            let all = rectangle(IVec2::ZERO, district_of(last, level));
            let districts = all.map(|district| hierarchy.district(grid, district, level, &mut search)).collect();
            hierarchy.districts.push(districts);
        }
        hierarchy
    }

    pub(super) fn levels(&self) -> usize {
        self.districts.len() + 1
    }

    /// Works out now the distances that searches would as they go.
    pub(super) fn measure(&self, grid: &Grid) {
        self.gates(&grid.frame).for_each(|gate| self.exits(grid, gate, 0, |_, _| {}));
    }

    /// Makes anew the clusters over these tiles of the grid, which have changed, and no others.
    pub(super) fn repair(&mut self, grid: &Grid, (first, last): (IVec2, IVec2)) {
        let (frame, mut search) = (&grid.frame, GateSearch::default());
        rectangle(first, last).for_each(|tile| self.clusters.set(frame.number(tile), Cluster::new(grid, tile)));
        for level in 1..self.levels() {
            for district in rectangle(district_of(first, level), district_of(last, level)) {
                let repaired = self.district(grid, district, level, &mut search);
                self.districts[level - 1].set(district_number(district, level, frame), repaired);
            }
        }
    }

    fn district(&self, grid: &Grid, district: IVec2, level: usize, search: &mut GateSearch) -> District {
        let (frame, tiles_across) = (&grid.frame, cluster_side(level) / SIDE);
        let tiles = rectangle(district * tiles_across, ((district + 1) * tiles_across).min(frame.tiles) - 1);
        let gates = tiles.flat_map(|tile| self.gates_of(tile, frame));
        let gates: Vec<_> = gates.filter(|gate| district_of(gate.twin().tile, level) != district).collect();
        let mut distances = Vec::with_capacity(gates.len().pow(2));
        for &entry in &gates {
            search.spread(grid, self, entry, level);
            distances.extend(gates.iter().map(|&exit| search.cost_to_leave(exit, frame)));
        }
        District { gates, distances }
    }

    fn cluster(&self, tile: IVec2, frame: &Frame) -> &Cluster {
        &self.clusters[frame.number(tile)]
    }

    fn gates_of(&self, tile: IVec2, frame: &Frame) -> impl Iterator<Item = Gate> + use<> {
        bits(self.cluster(tile, frame).gates).map(move |place| Gate { tile, place })
    }

    fn gates(&self, frame: &Frame) -> impl Iterator<Item = Gate> {
        rectangle(IVec2::ZERO, frame.tiles - 1).flat_map(|tile| self.gates_of(tile, frame))
    }

    pub(super) fn gate_cells(&self, frame: &Frame) -> impl Iterator<Item = IVec2> {
        self.gates(frame).map(Gate::cell)
    }

    /// Each gate by which one who came in at `entry` can leave its cluster of that level, with the cost to it.
    #[inline]
    fn exits(&self, grid: &Grid, entry: Gate, level: usize, mut visit: impl FnMut(Gate, u32)) {
        let visit = |(exit, &distance): (Gate, &u32)| {
            if distance != NO_WAY {
                visit(exit, distance);
            }
        };
        if level == 0 {
            let distances = self.cluster(entry.tile, &grid.frame).distances_from(entry.place, grid, entry.tile);
            return self.gates_of(entry.tile, &grid.frame).zip(distances).for_each(visit);
        }
        let number = district_number(district_of(entry.tile, level), level, &grid.frame);
        let District { gates, distances } = &self.districts[level - 1][number];
        if let Some(row) = gates.iter().position(|&gate| gate == entry) {
            gates.iter().copied().zip(&distances[row * gates.len()..]).for_each(visit);
        }
    }
}

#[cfg(test)]
mod tests {
    use muss_protocol::{Level, Random, Solid, SolidKind, Vec2, Vec3};

    use super::*;

    /// Every way across every cluster of a level.
    fn ways(hierarchy: &Hierarchy, grid: &Grid, level: usize) -> Vec<(IVec2, IVec2, u32)> {
        let mut ways = Vec::new();
        for entry in hierarchy.gates(&grid.frame) {
            hierarchy.exits(grid, entry, level, |exit, cost| ways.push((entry.cell(), exit.cell(), cost)));
        }
        ways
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
            |walls: &[Solid]| Level { size: Vec2::splat(70.0), cell: 0.5, solids: walls.into(), ..<_>::default() };
        let mut grid = Grid::of_level(&level(&walls[..19]));
        let mut hierarchy = Hierarchy::new(&grid, 2);
        let assert_is_as_if_baked = |hierarchy: &Hierarchy, grid: &Grid, baked: &Grid| {
            for level in 0..2 {
                let expected = ways(&Hierarchy::new(baked, 2), baked, level);
                assert!(expected.len() > 1000 && ways(hierarchy, grid, level) == expected);
            }
        };
        grid.clear(&walls[0], &level(&walls), walls[1..19].iter());
        hierarchy.repair(&grid, grid.tiles_under(&walls[0]));
        assert_is_as_if_baked(&hierarchy, &grid, &Grid::of_level(&level(&walls[1..19])));
        let before = ways(&hierarchy, &grid, 0);
        grid.block(&walls[19]);
        hierarchy.repair(&grid, grid.tiles_under(&walls[19]));
        assert_is_as_if_baked(&hierarchy, &grid, &grid);
        assert!(ways(&hierarchy, &grid, 0) != before);
    }
}
