//! The navigation mesh: storeys, links, low passages and costly ground.

use muss::{Arena, Lineup};
use muss_protocol::Random;

use crate::{
    scene::{Play, Scene},
    walking::arrives,
};

/// Ada alone in the level of `fort`.
fn in_the_fort(at: [f32; 2], more: &str) -> Play {
    let fort = muss::catalogue::SCENARIOS.iter().find(|scenario| scenario.name == "fort").unwrap().source;
    let level = "local level = require('fort').level level.crates = nil return level";
    let scene = Scene::default().blue("ada", at, more).file("fort.lua", fort).file("level.lua", level);
    scene.and("level = require('level')").start()
}

/// The greatest height that the feet have reached.
fn highest(play: &Play) -> f32 {
    play.percepts.iter().map(|percept| percept.position.y).fold(0.0, f32::max)
}

fn ada_crosses(level: &str, to: [f32; 3], seconds: f32) -> Play {
    let task = format!("task = {{ go_to = {{ {}, {} }}, elevation = {} }}", to[0], to[2], to[1]);
    let level = format!("size = {{ 20, 30 }}, navigation = {{ finder = 'navmesh' }}, {level}");
    let mut play = Scene::default().blue("ada", [0.0, -10.0], &task).level(&level).start();
    assert!(arrives(&mut play, "ada", to, seconds), "{level}: {:?}", play.body("ada"));
    play
}

#[test]
fn one_soldier_climbs_to_the_bridge_on_the_rampart_and_another_walks_under_it() {
    let mut above = in_the_fort([0.0, 14.0], "task = { go_to = { 0, 6 }, elevation = 3.5 }");
    assert!(arrives(&mut above, "ada", [0.0, 3.5, 6.0], 10.0), "{:?}", above.body("ada"));
    let mut below = in_the_fort([0.0, 14.0], "task = { go_to = { 0, 6 } }");
    assert!(arrives(&mut below, "ada", [0.0, 0.0, 6.0], 3.0));
    let mut through = in_the_fort([6.0, -2.0], "task = { go_to = { 0, 14 } }");
    assert!(arrives(&mut through, "ada", [0.0, 0.0, 14.0], 5.0) && highest(&through) == 0.0);
}

#[test]
fn a_ladder_leads_up_and_a_drop_down() {
    let mut up = in_the_fort([-25.0, 20.0], "task = { go_to = { -16.5, 26 }, elevation = 3.5 }");
    assert!(arrives(&mut up, "ada", [-16.5, 3.5, 26.0], 6.0), "{:?}", up.body("ada"));
    let mut down = in_the_fort([-16.5, 28.0], "elevation = 3.5, task = { go_to = { -25, 28 } }");
    assert!(arrives(&mut down, "ada", [-25.0, 0.0, 28.0], 3.0), "{:?}", down.body("ada"));
}

#[test]
fn a_culvert_is_taken_crouching() {
    let mut play = in_the_fort([4.0, 37.0], "task = { go_to = { -4, 26 } }");
    assert!(arrives(&mut play, "ada", [-4.0, 0.0, 26.0], 6.0), "{:?}", play.body("ada"));
    assert!(play.percepts.iter().any(|percept| percept.crouching) && !play.body("ada").crouching);
}

#[test]
fn a_ledge_a_low_wall_and_a_gap_are_jumped() {
    ada_crosses("walls = { { at = { 0, 5 }, size = { 20, 0.8, 8 } } }", [0.0, 0.8, 6.0], 5.0);
    ada_crosses("walls = { { at = { 0, 0 }, size = { 20, 0.7, 0.4 } } }", [0.0, 0.0, 6.0], 5.0);
    let gap = "ramps = { { at = { 0, -6 }, size = { 4, 2, 4 } } },
        walls = { { at = { 0, -2 }, size = { 4, 2, 4 } }, { at = { 0, 5.5 }, size = { 4, 2, 8 } } }";
    assert!(highest(&ada_crosses(gap, [0.0, 2.0, 7.0], 6.0)) > 2.9);
}

#[test]
fn stairs_are_walked_up() {
    let step = |step: u8| {
        format!("{{ at = {{ 6, {} }}, size = {{ 2, {}, 0.4 }} }},", f32::from(step) * 0.4 - 4.2, f32::from(step) * 0.25)
    };
    let floor = "{ at = { 0, 4.8 }, size = { 16, 0.3, 8 }, elevation = 2.7 }";
    ada_crosses(&format!("walls = {{ {} {floor} }}", (1..=12).map(step).collect::<String>()), [-4.0, 3.0, 6.0], 9.0);
}

#[test]
fn costly_ground_is_walked_round_unless_the_detour_costs_more() {
    for (cost, goes_round) in [(1, false), (5, true)] {
        let play = ada_crosses(
            &format!("areas = {{ {{ at = {{ 0, 0 }}, size = {{ 10, 6 }}, cost = {cost} }} }}"),
            [0.0, 0.0, 10.0],
            6.0,
        );
        assert_eq!(play.percepts.iter().any(|percept| percept.position.x.abs() > 4.5), goes_round);
    }
}

#[test]
fn a_mesh_is_baked_from_any_heap_of_solids() {
    let mut random = Random::new(1);
    for _ in 0..12 {
        let mut solids = |count| {
            let solid = |_| {
                let [x, z, elevation, wide, high, deep, facing] =
                    [(-12., 12.), (-8., 14.), (-4., 4.), (0.1, 8.), (0.1, 3.), (0.1, 8.), (0., 360.)]
                        .map(|(low, high)| random.between(low, high));
                format!(
                    "{{ at = {{ {x}, {z} }}, elevation = {}, size = {{ {wide}, {high}, {deep} }}, facing = {facing} }},",
                    elevation.max(0.0)
                )
            };
            (0..count).map(solid).collect::<String>()
        };
        let level = format!(
            "size = {{ 30, 32 }}, navigation = {{ finder = 'navmesh' }}, walls = {{ {} }}, ramps = {{ {} }}",
            solids(20),
            solids(8)
        );
        let chart = Scene::default().blue("ada", [0.0, -15.0], "").level(&level).start().arena.crew().chart();
        assert!(chart.polygons.len() > 20, "{level}");
    }
}

#[test]
fn the_fort_is_held_from_its_rampart_far_more_often_than_from_its_yard() {
    let [rampart, yard] = ["true", "false"].map(|rampart| {
        let lineup = Lineup::new("fort").unwrap().set("rampart", rampart);
        let winner = |seed| Arena::new(lineup.plan(seed).unwrap()).unwrap().finish().winner;
        (1..=30).filter(|&seed| winner(seed).as_deref() == Some("blue")).count()
    });
    assert!(rampart >= yard + 7, "{rampart} and {yard}");
}
