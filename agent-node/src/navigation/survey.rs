//! What an agent can tell about a place from its own map, with no search.

use std::cell::Cell;

use muss_paths::Ground;
use muss_protocol::{
    Solid, SolidKind, Vec2, Vec3,
    body::Locomotion,
    geometry::{flat, lift},
    soldier::STEP,
};

use super::{
    navigator::{Navigator, height_of},
    own_map::OwnMap,
    shapes::{Shapes, meets},
};
use crate::{decision::Why, knowledge::Knowledge};

/// The work of finding the ground at a place, of trying one more piece of ground, and of trying a line on one box.
const GROUND_WORK: u64 = 300;
const CANDIDATE_WORK: u64 = 50;
const BOX_WORK: u64 = 20;
/// What is in a body's way at this height is too high to step on.
const KNEE: Vec3 = Vec3::new(0.0, STEP + 0.05, 0.0);
/// A map keeps a body up to this much further from a solid than its radius, besides the size of a cell.
const MARGIN_METRES: f32 = 0.35;
/// Ground this near to a place is at that place.
const SAME_PLACE_METRES: f32 = 0.01;

impl Navigator {
    /// Whether a shot along this line passes the level's solids and the crates that the agent knows.
    pub(crate) fn is_clear_shot(&self, line: [Vec3; 2], knowledge: &Knowledge) -> bool {
        let survey = Survey {
            map: &self.map,
            knowledge,
            shapes: &self.shapes,
            own_ground: None,
            ignored: None,
            work: Cell::new(0),
        };
        survey.is_clear(line, |_| true)
    }
}

/// One look at the map, which counts its work.
pub(super) struct Survey<'a> {
    pub map: &'a OwnMap,
    pub knowledge: &'a Knowledge,
    shapes: &'a Shapes,
    /// `None` for an agent that is off its map. It then takes the whole floor to be open.
    pub own_ground: Option<Ground>,
    /// A crate that lines pass through.
    ignored: Option<Solid>,
    work: Cell<u64>,
}

impl<'a> Survey<'a> {
    pub(super) fn new(navigator: &'a Navigator, knowledge: &'a Knowledge) -> Self {
        let own_ground = navigator.map.terrain().ground_under(knowledge.position);
        Self {
            map: &navigator.map,
            knowledge,
            shapes: &navigator.shapes,
            own_ground,
            ignored: None,
            work: Cell::new(GROUND_WORK),
        }
    }

    pub(super) fn ignoring(self, ignored: Option<Solid>) -> Self {
        Self { ignored, ..self }
    }

    pub(super) fn work(&self) -> u64 {
        self.work.get()
    }

    pub(super) fn add_work(&self, work: u64) {
        self.work.set(self.work.get() + work);
    }

    pub(super) fn can_stand(&self, place: Vec2) -> bool {
        self.is_in_level(place)
            && self
                .standing_point(place)
                .is_some_and(|feet| !self.map.crates.any_near(feet, self.knowledge.body.shape.radius))
    }

    pub(super) fn can_see(&self, from: Vec2, to: Vec2) -> bool {
        let eyes = |place: Vec2| {
            let is_own_place = self.knowledge.distance(place) < self.knowledge.body.shape.radius;
            let feet = if is_own_place { Some(self.knowledge.position) } else { self.standing_point(place) };
            lift(place, feet.map_or(0.0, |feet| feet.y) + self.knowledge.body.shape.standing.eye)
        };
        self.is_in_level(from) && self.is_in_level(to) && self.is_clear([eyes(from), eyes(to)], |_| true)
    }

    /// Why the agent cannot get to a place, if its map shows that. Crates that close every way there take a search.
    pub(super) fn obstacle(&self, place: Vec2) -> Option<Why> {
        if !self.is_in_level(place) {
            return Some(Why::OutsideLevel);
        }
        let is_in_reach = |feet: Vec3| self.has_room([feet, lift(place, feet.y)]);
        let can_get_there = match self.own_ground {
            Some(_) => self
                .ground_near(place, self.reach(), |ground| self.leads_to(ground) && is_in_reach(ground.point))
                .is_some(),
            None => is_in_reach(lift(place, 0.0)),
        };
        let here = self.knowledge.position;
        // With large cells, the ground that is nearest to the agent may be on the other side of a wall.
        if can_get_there || (self.map.is_straight_walk(here, place) && is_in_reach(here)) {
            None
        } else if self.has_room([lift(place, 0.0); 2]) {
            Some(Why::NoWay)
        } else {
            Some(Why::Blocked)
        }
    }

    /// A place beside a solid counts as reached from this far away.
    pub(super) fn reach(&self) -> f32 {
        let cell = self.map.terrain().cell_size().unwrap_or(self.knowledge.setting.level.cell);
        self.knowledge.body.shape.radius + MARGIN_METRES + cell
    }

    /// False for a place that is not a number, too.
    pub(super) fn is_in_level(&self, place: Vec2) -> bool {
        place.abs().cmple(self.knowledge.setting.level.size / 2.0).all()
    }

    /// Where feet would be at a place: on ground that the agent can reach, or else on the floor. A map has ground on
    /// top of a thick wall too, and a mesh has some inside it.
    fn standing_point(&self, place: Vec2) -> Option<Vec3> {
        let is_floor_free = || self.has_room([lift(place, 0.0); 2]);
        if self.own_ground.is_none() {
            return is_floor_free().then_some(lift(place, 0.0));
        }
        let is_usable = |ground: Ground| self.leads_to(ground) && self.has_room([ground.point; 2]);
        let cut_off = || self.ground_near(place, SAME_PLACE_METRES, |ground| ground.point.y <= STEP && is_floor_free());
        self.ground_near(place, SAME_PLACE_METRES, is_usable).or_else(cut_off).map(|ground| ground.point)
    }

    fn ground_near(&self, place: Vec2, within: f32, accepts: impl Fn(Ground) -> bool) -> Option<Ground> {
        self.add_work(GROUND_WORK);
        let height = height_of(place, self.knowledge).unwrap_or(0.0);
        self.map.terrain().ground_near(lift(place, height), within, |ground| {
            self.add_work(CANDIDATE_WORK);
            accepts(ground)
        })
    }

    fn leads_to(&self, ground: Ground) -> bool {
        self.own_ground.is_some_and(|own| self.map.terrain().joins(own, ground))
    }

    /// Whether nothing stops a body between two points on the ground. A body on tracks knocks trees down.
    pub(super) fn has_room(&self, line: [Vec3; 2]) -> bool {
        let fells_trees = self.knowledge.body.locomotion == Locomotion::Tracks;
        self.is_clear(line.map(|feet| feet + KNEE), |kind| !(fells_trees && kind == SolidKind::Tree))
    }

    /// Whether a line passes the crates that the agent knows, and the solids of the kinds that count.
    pub(super) fn is_clear(&self, line @ [from, to]: [Vec3; 2], counts: impl Fn(SolidKind) -> bool) -> bool {
        let level = &self.knowledge.setting.level;
        let is_in_the_way = |index: usize| counts(level.solids[index].kind) && !self.map.has_fallen(index);
        self.add_work(BOX_WORK + self.map.crates.solids.len() as u64);
        !self
            .map
            .crates
            .near(flat(from), flat(to), 0.0)
            .any(|solid| Some(solid) != self.ignored.as_ref() && meets(solid, from, to))
            && self.shapes.is_clear(level, line, is_in_the_way, || self.add_work(BOX_WORK))
    }
}
