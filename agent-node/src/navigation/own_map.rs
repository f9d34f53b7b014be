//! The shared map, with what one agent has found out for itself: crates, and walls that have fallen.

use std::sync::Arc;

use muss_protocol::{
    Solid, Vec2, Vec3,
    geometry::{direction, flat, lift},
    soldier::{self, RADIUS},
};

use super::{
    Map,
    crates::{Crates, crosses},
    map::Ground,
};
use crate::knowledge::Knowledge;

/// How wide a berth a way round a crate gives it.
const BERTH: f32 = RADIUS + 0.15;
/// The crates this near to one that cannot be stepped round go on the map with it, up to so many.
const PILE_METRES: f32 = 6.0;
const MAX_PILE: usize = 8;
/// Beyond this many changes, an agent goes back to the shared map.
const MAX_AMENDMENTS: usize = 64;

pub(super) struct OwnMap {
    shared: Arc<Map>,
    pub crates: Crates,
    amendments: Option<Box<Amendments>>,
}

struct Amendments {
    /// It shares all but the tiles and clusters that have changed.
    ground: Ground,
    barriers: Vec<Solid>,
    /// Places in the level's solids.
    fallen: Vec<usize>,
}

impl OwnMap {
    pub(super) fn new(shared: Arc<Map>) -> Self {
        Self { shared, crates: Crates::default(), amendments: None }
    }

    pub(super) fn ground(&self) -> &Ground {
        self.amendments.as_ref().map_or(&self.shared.ground, |own| &own.ground)
    }

    /// The crates that searches must avoid. Others are stepped round on the way.
    pub(super) fn barriers(&self) -> &[Solid] {
        self.amendments.as_ref().map_or(&[], |own| &own.barriers)
    }

    pub(super) fn is_straight_walk(&self, from: Vec3, to: Vec2) -> bool {
        self.ground().is_straight_walk(from, to) && self.crates.across(from, to).next().is_none()
    }

    /// Whether a straight walk leads to that storey, and over no dear ground.
    pub(super) fn is_short_cut(&self, from: Vec3, to: Vec3) -> bool {
        self.ground().is_short_cut(from, to) && self.crates.across(from, flat(to)).next().is_none()
    }

    /// The shortest way past a crate by its corners: the first and the last of them, which may be the same.
    /// What lies beyond the crate is left for later.
    pub(super) fn way_round(&self, solid: &Solid, from: Vec3, to: Vec2) -> Option<[Vec3; 2]> {
        let corners = solid.corners(BERTH).map(|corner| lift(corner, from.y));
        let mut ways: [_; 12] = std::array::from_fn(|way| [corners[way / 3], corners[(way / 3 + way % 3 + 3) % 4]]);
        let length = |&[first, last]: &[Vec3; 2]| from.distance(first) + first.distance(last) + flat(last).distance(to);
        ways.sort_by_key(|way| length(way).to_bits());
        ways.into_iter().find(|&[first, last]| {
            !crosses(solid, last, to)
                && self.is_straight_walk(from, flat(first))
                && self.is_straight_walk(first, flat(last))
                && self.ground().is_straight_walk(last, to)
        })
    }

    /// Puts a crate and its neighbours on the map. Whether that is news.
    pub(super) fn add_barrier(&mut self, solid: &Solid) -> bool {
        if self.barriers().contains(solid) {
            return false;
        }
        let own = Amendments::of(&mut self.amendments, &self.shared);
        let pile = self.crates.near(flat(solid.base), flat(solid.base), PILE_METRES).take(MAX_PILE);
        for solid in std::iter::once(solid).chain(pile) {
            if !own.barriers.contains(solid) {
                own.barriers.push(*solid);
                own.ground.amend(solid, |grid| grid.block(solid));
            }
        }
        true
    }

    /// Takes off the map a solid that the agent has just seen straight through. Whether there was one.
    pub(super) fn notice_a_ruin(&mut self, knowledge: &Knowledge) -> bool {
        if self.shared.fragile.is_empty() || !knowledge.has_just_looked() {
            return false;
        }
        let (level, eye) = (&knowledge.setting.level, knowledge.position.y + soldier::eye(knowledge.crouching));
        let range = knowledge.member().sight_range * knowledge.setting.rules.senses_boost.min(1.0);
        let (forward, clear) = (direction(knowledge.facing), knowledge.wall_ahead.unwrap_or(range));
        let has_fallen = |&index: &usize| {
            let solid = &level.solids[index];
            let along = (flat(solid.base) - knowledge.place()).dot(forward).clamp(0.0, clear);
            solid.clearance(knowledge.place() + forward * along).0 < -0.1
                && (solid.base.y..solid.top()).contains(&eye)
                && self.amendments.as_ref().is_none_or(|own| !own.fallen.contains(&index))
        };
        let Some(index) = self.shared.fragile.iter().copied().find(has_fallen) else { return false };
        let Amendments { ground, barriers, fallen } = Amendments::of(&mut self.amendments, &self.shared);
        fallen.push(index);
        let standing = level.solids.iter().enumerate().filter(|(index, _)| !fallen.contains(index));
        let standing = standing.map(|(_, solid)| solid).chain(&*barriers);
        ground.amend(&level.solids[index], |grid| grid.clear(&level.solids[index], level, standing));
        true
    }
}

impl Amendments {
    fn of<'a>(own: &'a mut Option<Box<Self>>, shared: &Map) -> &'a mut Self {
        own.take_if(|own| own.barriers.len() + own.fallen.len() >= MAX_AMENDMENTS);
        own.get_or_insert_with(|| {
            Box::new(Self { ground: shared.ground.clone(), barriers: Vec::new(), fallen: Vec::new() })
        })
    }
}
