//! The map that agents share: which finder a level gets, and baking it once for all who need it.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use muss_protocol::{Finder, Level, Rules, Solid, SolidKind, Vec2, Vec3, geometry::flat, soldier};

use super::{
    grid::{Grid, tile::SIDE},
    hierarchy::Hierarchy,
    mesh::{Mesh, STOREY},
};

/// On a map of no more cells than this, clusters would save nothing.
const SMALL_CELLS: f32 = (16 * SIDE * SIDE) as f32;
/// A process keeps the maps of this many levels.
const KEPT_MAPS: usize = 4;

/// A level, the rules that its links depend on, and what was baked from them.
type Baked = Arc<(Level, [f32; 2], OnceLock<Arc<Map>>)>;

/// The last to be used comes last.
static BAKED: Mutex<Vec<Baked>> = Mutex::new(Vec::new());

/// It has no crates.
pub(crate) struct Map {
    pub(super) ground: Ground,
    /// The solids that shells destroy, by their places in the level.
    pub(super) fragile: Vec<usize>,
}

#[derive(Clone)]
pub(super) enum Ground {
    Cells(Grid),
    Clusters(Grid, Hierarchy),
    Mesh(Arc<Mesh>),
}

impl Map {
    /// Crews whose levels have the same content get the same map, on whatever thread they are.
    pub(crate) fn of(level: &Level, rules: &Rules) -> Arc<Self> {
        let legs = [rules.jump_height, rules.run_speed];
        let mut kept = BAKED.lock().unwrap_or_else(PoisonError::into_inner);
        let known = kept.iter().position(|baked| baked.1 == legs && baked.0 == *level);
        let baked = known.map_or_else(|| Arc::new((level.clone(), legs, OnceLock::new())), |place| kept.remove(place));
        if kept.len() == KEPT_MAPS {
            kept.remove(0);
        }
        kept.push(baked.clone());
        drop(kept);
        baked.2.get_or_init(|| Arc::new(Self::bake(level, rules))).clone()
    }

    /// For tanks, which drive without one: it knows nothing of the level, and so finds every way straight.
    pub(crate) fn blank(level: &Level) -> Arc<Self> {
        let level = Level { size: level.size, cell: level.size.max_element(), ..Level::default() };
        Arc::new(Self { ground: Ground::Cells(Grid::of_level(&level)), fragile: Vec::new() })
    }

    fn bake(level: &Level, rules: &Rules) -> Self {
        let finder = finder_for(level);
        let warn = |error: &_| tracing::warn!("soldiers plan on one storey, because no mesh could be baked: {error}");
        let mesh = (finder == Finder::Navmesh).then(|| Mesh::of_level(level, rules).inspect_err(warn).ok());
        if let Some(mesh) = mesh.flatten() {
            return Self { ground: Ground::Mesh(Arc::new(mesh)), fragile: Vec::new() };
        }
        let grid = Grid::of_level(level);
        let hierarchy = (finder != Finder::Astar).then(|| Hierarchy::new(&grid, level.navigation.levels as usize));
        let ground = match hierarchy {
            Some(hierarchy) => Ground::Clusters(grid, hierarchy),
            None => Ground::Cells(grid),
        };
        Self { ground, fragile: (0..level.solids.len()).filter(|&solid| level.solids[solid].can_fall()).collect() }
    }
}

fn finder_for(level: &Level) -> Finder {
    let can_be_passed_under = |solid: &Solid| solid.kind != SolidKind::Crate && solid.base.y >= soldier::height(true);
    let is_beyond_a_grid = !level.ladders.is_empty() || !level.navigation.areas.is_empty();
    let has_storeys = !level.meshes.is_empty() || level.solids.iter().any(can_be_passed_under);
    match level.navigation.finder {
        Finder::Auto if is_beyond_a_grid || (has_storeys && Mesh::suits(level)) => Finder::Navmesh,
        Finder::Auto if level.cells().element_product() <= SMALL_CELLS => Finder::Astar,
        Finder::Auto => Finder::Hpa,
        chosen => chosen,
    }
}

impl Ground {
    pub(super) fn grid(&self) -> Option<&Grid> {
        match self {
            Self::Cells(grid) | Self::Clusters(grid, _) => Some(grid),
            Self::Mesh(_) => None,
        }
    }

    pub(super) fn is_straight_walk(&self, from: Vec3, to: Vec2) -> bool {
        match self {
            Self::Cells(grid) | Self::Clusters(grid, _) => grid.is_straight_walk(flat(from), to),
            Self::Mesh(mesh) => mesh.walk(from, to, f32::MAX).is_some(),
        }
    }

    /// Whether a straight walk leads to that storey, and over no dear ground.
    pub(super) fn is_short_cut(&self, from: Vec3, to: Vec3) -> bool {
        match self {
            Self::Mesh(mesh) => mesh.walk(from, flat(to), 1.0).is_some_and(|end| (end.point.y - to.y).abs() < STOREY),
            _ => self.is_straight_walk(from, flat(to)),
        }
    }

    /// Whether one who stands here may have to crouch.
    pub(super) fn is_low(&self, feet: Vec3) -> bool {
        let Self::Mesh(mesh) = self else { return false };
        mesh.has_low_polygons && mesh.locate(feet).is_some_and(|spot| mesh.polygons[spot.polygon as usize].is_low)
    }

    /// Changes the cells under a solid, and repairs the clusters over them.
    pub(super) fn amend(&mut self, solid: &Solid, change: impl FnOnce(&mut Grid)) {
        match self {
            Self::Cells(grid) => change(grid),
            Self::Clusters(grid, hierarchy) => {
                change(grid);
                hierarchy.repair(grid, grid.tiles_under(solid));
            }
            Self::Mesh(_) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_level_is_baked_again_only_when_its_content_differs() {
        let level = |x| {
            let wall = Solid::new(SolidKind::Wall, Vec3::X * x, Vec3::ONE, 0.0);
            Level { size: Vec2::splat(10.0), cell: 0.5, solids: vec![wall], ..Level::default() }
        };
        let [first, other, again] = [1.0, 2.0, 1.0].map(|x| Map::of(&level(x), &Rules::standard()));
        assert!(Arc::ptr_eq(&first, &again) && !Arc::ptr_eq(&first, &other));
    }
}
