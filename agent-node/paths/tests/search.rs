//! Searches through the crate's public face, by each finder.

use muss_paths::{Beginning, Budget, Destination, Map, NoObstacles, Obstacles, PathSearch, Route, blocks_walk};
use muss_protocol::{Finder, Level, Navigation, Rules, Solid, SolidKind, Vec2, Vec3};

const START: Vec3 = Vec3::new(-6.0, 0.0, -14.0);
const GOAL: Vec2 = Vec2::new(-2.0, 14.0);

/// A piece of wall along the line z = 0.
fn wall(from_x: f32, to_x: f32) -> Solid {
    Solid::new(SolidKind::Wall, Vec3::X * from_x.midpoint(to_x), Vec3::new(to_x - from_x, 3.0, 1.0), 0.0)
}

fn map_of(finder: Finder, solids: Vec<Solid>) -> Map {
    let navigation = Navigation { finder, ..Navigation::default() };
    let level = Level { size: Vec2::splat(40.0), cell: 0.5, solids, navigation, ..Level::default() };
    Map::clone(&Map::of(&level, &Rules::standard()))
}

/// The wall has a near door, from x = 0 to 3, and a far one from x = 15 to 18.
fn two_doors(finder: Finder) -> Map {
    map_of(finder, vec![wall(-20.0, 0.0), wall(3.0, 15.0), wall(18.0, 20.0)])
}

fn route(map: &Map, obstacles: &dyn Obstacles) -> Route {
    let Beginning::Search(mut search) = PathSearch::begin(map, obstacles, START, Destination::new(GOAL, None)) else {
        panic!("no search began");
    };
    let mut route = Route::new();
    while !search.resume(map, obstacles, START, &mut Budget::new(600), &mut route) {}
    search.recycle();
    route
}

fn takes_the_far_door(route: &Route) -> bool {
    route.iter().any(|waypoint| waypoint.point.x > 14.0)
}

struct Barrier([Solid; 1]);

impl Obstacles for Barrier {
    fn any_near(&self, feet: Vec3, margin: f32) -> bool {
        self.0[0].clearance(Vec2::new(feet.x, feet.z)).0 < margin
    }

    fn one_blocking(&self, from: Vec3, to: Vec2) -> Option<&Solid> {
        self.0.iter().find(|solid| blocks_walk(solid, from, to))
    }

    fn barriers(&self) -> &[Solid] {
        &self.0
    }
}

#[test]
fn a_barrier_closes_a_door_only_for_the_walker_who_knows_of_it() {
    for (name, finder) in Finder::NAMES {
        let shared = two_doors(finder);
        let barrier = Barrier([wall(-0.5, 3.5)]);
        let mut own = shared.clone();
        own.block(&barrier.0[0]);
        assert!(takes_the_far_door(&route(&own, &barrier)), "{name}");
        assert!(!takes_the_far_door(&route(&shared, &NoObstacles)), "{name}");
    }
}

#[test]
fn a_destination_far_behind_an_unbroken_wall_is_unreachable_without_a_search() {
    for (name, finder) in Finder::NAMES {
        let map = map_of(finder, vec![wall(-20.0, 20.0)]);
        let beginning = PathSearch::begin(&map, &NoObstacles, START, Destination::new(GOAL, None));
        assert!(matches!(beginning, Beginning::Unreachable), "{name}");
    }
}
