//! One soldier on one storey: which finder it gets, and what it does about things that are not on its map.

use muss_protocol::{Command, Finder, Vec3};

use crate::scene::{Play, Scene};

/// Whether an agent gets within a metre of a point in that time.
pub(crate) fn arrives(play: &mut Play, name: &str, point: [f32; 3], seconds: f32) -> bool {
    play.until(seconds, |play| {
        let body = play.body(name);
        Vec3::new(body.x, body.y, body.z).distance(point.into()) < 1.0
    })
}

fn ada() -> Scene {
    Scene::default().blue("ada", [0.0, -20.0], "task = { go_to = { 0, 20 } }")
}

/// A wall across the level, with a door in the middle and another at x = 41.
const TWO_DOORS: &str = "walls = { { at = { -26, 0 }, size = { 48, 3, 1 } }, { at = { 21, 0 }, size = { 38, 3, 1 } },
    { at = { 46, 0 }, size = { 8, 3, 1 } } }";

#[test]
fn a_level_gets_the_finder_that_suits_it_unless_it_names_one() {
    for (level, levels_of_clusters, has_mesh) in [
        ("size = { 20, 50 }", 0, false),
        ("", 1, false),
        ("navigation = { finder = 'astar' }", 0, false),
        ("navigation = { levels = 2 }", 2, false),
        ("walls = { { at = { 0, 0 }, size = { 4, 1, 4 }, elevation = 3 } }", 0, true),
    ] {
        let chart = ada().level(level).start().arena.crew().chart();
        let levels = chart.clusters.map_or(0, |clusters| clusters.sides.len());
        assert_eq!(levels, levels_of_clusters, "{level}");
        assert_eq!(!chart.polygons.is_empty(), has_mesh, "{level}");
    }
}

#[test]
fn a_crate_in_the_open_is_stepped_round() {
    for (finder, _) in Finder::NAMES {
        let level = format!(
            "navigation = {{ finder = '{finder}' }}, crates = {{ {{ at = {{ 0, 0 }}, size = {{ 5, 1.2, 2 }} }} }}"
        );
        assert!(arrives(&mut ada().level(&level).start(), "ada", [0.0, 0.0, 20.0], 8.5), "{finder}");
    }
}

#[test]
fn a_door_that_a_crate_turns_out_to_seal_is_given_up_for_another() {
    for navigation in ["finder = 'astar'", "finder = 'hpa'", "finder = 'hpa', levels = 2", "finder = 'navmesh'"] {
        let level = format!(
            "{TWO_DOORS}, navigation = {{ {navigation} }}, crates = {{ {{ at = {{ 0, 0 }}, size = {{ 4, 1.2, 2 }} }} }}"
        );
        let scene = Scene::default().blue("ada", [0.0, -20.0], "task = { go_to = { 0, 20 } }, sight = { range = 8 }");
        assert!(arrives(&mut scene.level(&level).start(), "ada", [0.0, 0.0, 20.0], 24.0), "{navigation}");
    }
}

#[test]
fn a_soldier_whose_goal_is_sealed_off_by_crates_goes_as_near_as_it_can() {
    let mut play = ada().level("size = { 40, 60 }, crates = { { at = { 0, 0 }, size = { 40, 1.2, 1 } } }").start();
    assert!(play.wait(8.0).distance("ada", [0.0, -1.2]) < 1.0, "{:?}", play.body("ada"));
    assert_eq!(play.arena.crew().details([play.id("ada")])[0].behaviour, "arrived");
}

#[test]
fn a_wall_that_is_seen_to_have_fallen_opens_a_way() {
    for finder in ["astar", "hpa"] {
        let level = format!(
            "navigation = {{ finder = '{finder}' }}, obstacles = {{ {{ at = {{ 0, 0 }}, size = {{ 4, 3, 1 }}, health = 1 }} }},
            walls = {{ {{ at = {{ -26, 0 }}, size = {{ 48, 3, 1 }} }}, {{ at = {{ 26, 0 }}, size = {{ 48, 3, 1 }} }} }}"
        );
        let gun = "body = 'tank', brain = 'external', facing = 180";
        let scene =
            Scene::default().blue("ada", [0.0, -20.0], "task = { go_to = { 20, 20 } }").blue("gun", [0.0, 30.0], gun);
        let mut play = scene.level(&level).start();
        assert!(play.wait(1.0).distance("ada", [0.0, -20.0]) < 0.1);
        play.hold("gun", Command { shoot: true, ..Command::default() })
            .until(5.0, |play| !play.arena.snapshot().ruins.is_empty());
        assert!(arrives(play.hold("gun", Command::default()), "ada", [20.0, 0.0, 20.0], 12.0), "{finder}");
    }
}
