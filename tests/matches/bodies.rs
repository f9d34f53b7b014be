//! Moving, shooting and taking items.

use muss::Ending;
use muss_protocol::Command;

use crate::scene::{Scene, crouch, forward, shoot};

fn ada() -> Scene {
    Scene::default().blue("ada", [0.0, 0.0], "")
}

#[test]
fn a_soldier_stops_at_anothers_body() {
    let mut play = ada().red("bob", [0.0, 5.0], "").start();
    play.hold("ada", forward()).wait(3.0);
    assert!(play.distance("ada", [0.0, 4.2]) < 0.01);
    assert_eq!(play.distance("bob", [0.0, 5.0]), 0.0);
}

#[test]
fn a_soldier_slides_along_a_wall_and_stays_inside_the_fence() {
    let scene = Scene::default().blue("ada", [0.0, 0.0], "facing = 45");
    let mut play = scene.level("size = { 40, 40 }, walls = { { at = { 0, 3 }, size = { 40, 3, 0.1 } } }").start();
    assert!(play.hold("ada", forward()).wait(8.0).distance("ada", [19.6, 2.55]) < 0.01);
}

#[test]
fn a_soldier_climbs_steps_and_ramps_but_not_a_crate() {
    for (level, height) in [
        ("walls = { { at = { 0, 12 }, size = { 4, 0.3, 20 } }, { at = { 0, 13 }, size = { 4, 0.6, 20 } } }", 0.6),
        ("ramps = { { at = { 0, 4 }, size = { 3, 2, 4 } } }, walls = { { at = { 0, 16 }, size = { 3, 2, 20 } } }", 2.0),
        ("ramps = { { at = { 0, 4 }, size = { 3, 6, 3 } } }", 0.0),
        ("crates = { { at = { 0, 4 } } }", 0.0),
    ] {
        let mut play = ada().level(level).start();
        let body = play.hold("ada", forward()).wait(3.0).body("ada");
        assert!((body.y - height).abs() < 0.01 && (body.z > 10.0) == (height > 0.0), "{level}: {body:?}");
    }
}

#[test]
fn a_task_leads_up_a_ramp() {
    let scene = Scene::default().blue("ada", [0.0, -30.0], "task = { go_to = { 0, 0 } }");
    let level = "ramps = { { at = { 0, 7 }, size = { 3, 2, 6 }, facing = 180 } }, walls = { { at = { 0, 0 }, size = { 8, 2, 8 } } }";
    let mut play = scene.level(level).start();
    assert!(play.until(15.0, |play| play.distance("ada", [0.0, 0.0]) < 1.0 && play.body("ada").y == 2.0));
}

#[test]
fn a_jump_rises_a_metre_and_comes_down() {
    let mut play = ada().start();
    play.hold("ada", Command { jump: true, ..Command::default() }).tick();
    play.hold("ada", Command::default()).wait(1.5);
    let highest = play.percepts.iter().map(|percept| percept.position.y).fold(0.0, f32::max);
    assert!((highest - 1.0).abs() < 0.02 && play.body("ada").y == 0.0);
}

#[test]
fn crouching_is_slower_and_turning_is_limited() {
    let mut play = ada().blue("bob", [5.0, 0.0], "").blue("eve", [10.0, 0.0], "").start();
    play.hold("ada", forward()).hold("bob", Command { forward: 1.0, ..crouch() });
    play.hold("eve", Command { look: Some(170.0), ..Command::default() }).wait(0.3);
    assert!((play.body("ada").velocity_z - 5.0).abs() < 0.01 && (play.body("bob").velocity_z - 2.5).abs() < 0.01);
    assert!((play.body("eve").facing - 108.0).abs() < 0.01);
}

#[test]
fn a_shot_costs_one_round_and_five_health_even_of_a_friend() {
    let mut play = ada().blue("bob", [0.0, 10.0], "").start();
    play.hold("ada", shoot()).tick();
    assert_eq!(play.body("bob").health, 100.0, "a shot takes time to arrive");
    play.hold("ada", Command::default()).wait(1.0);
    let ada = play.summary("ada");
    assert_eq!((ada.ammo, ada.shots, ada.hits, ada.friendly_hits, play.summary("bob").health), (99, 1, 1, 1, 95));
}

#[test]
fn a_crate_stops_shots_and_an_empty_gun_fires_none() {
    let scene = Scene::default().blue("ada", [0.0, 0.0], "ammo = 3").red("bob", [0.0, 10.0], "");
    let mut play = scene.level("crates = { { at = { 0, 5 }, size = { 2, 2, 1 } } }").start();
    play.hold("ada", shoot()).wait(3.0);
    assert_eq!((play.summary("ada").shots, play.summary("bob").health), (3, 100));
}

#[test]
fn a_strike_is_short_free_and_does_two() {
    for (metres, health) in [(1.2, 98), (2.0, 100), (-1.2, 100)] {
        let mut play = ada().red("bob", [0.0, metres], "").start();
        play.hold("ada", Command { strike: true, ..Command::default() }).wait(0.1);
        assert_eq!((play.summary("ada").ammo, play.summary("bob").health), (100, health));
    }
}

#[test]
fn an_item_is_taken_on_touch_and_comes_back() {
    let scene = Scene::default().blue("ada", [0.0, 0.0], "health = 20").and("rules = { item_respawn = 2 }");
    let mut play =
        scene.level("items = { { kind = 'health', at = { 0, 0.5 } }, { kind = 'ammo', at = { 0, 0 } } }").start();
    assert_eq!(play.wait(1.0).body("ada").health, 70.0);
    assert_eq!(play.arena.world().snapshot().items.len(), 1, "she has no use for the ammunition");
    assert_eq!(play.wait(1.5).body("ada").health, 100.0);
}

#[test]
fn a_side_stands_while_a_member_is_yet_to_spawn() {
    let scene = ada().red("bob", [0.0, 5.0], "health = 5").red("late", [0.0, 0.0], "spawn_at = 2");
    let mut play = scene.start();
    play.hold("ada", shoot()).wait(1.0);
    assert!(!play.summary("bob").alive && !play.summary("late").alive && play.arena.world().ending().is_none());
    assert!(play.wait(1.1).distance("late", [0.0, 0.0]) >= 0.8, "it appears beside whoever is on its spot");
}

#[test]
fn one_side_plays_until_its_time_limit() {
    let summary = ada().and("time_limit = 2").start().arena.finish();
    assert_eq!(
        (summary.ended, summary.winner, summary.ticks, summary.agent_seconds),
        (Ending::TimeLimit, None, 60, 2.0)
    );
}
