//! The goal `push`.

use muss_protocol::Vec2;

use crate::{Play, outcomes::ada_pursues};

/// Ada and her friends, who all push the object `it` to a place.
fn pushing(friends: usize, object: &str, [x, z]: [f32; 2], level: &str) -> Play {
    let mut scene = ada_pursues(&format!("'push it {x} {z}'"));
    for (name, at) in [("bob", [-6.0, 14.0]), ("cy", [8.0, 2.0])].into_iter().take(friends) {
        scene = scene.blue(name, at, "brain = 'a.lua'");
    }
    let game = format!("objects = {{ {{ name = 'it', at = {{ 0, 6 }}, {object} }} }}");
    scene.level(&format!("size = {{ 50, 50 }}, {level}")).and(&game).start()
}

fn assert_arrives(friends: usize, object: &str, place: [f32; 2], level: &str) {
    let mut play = pushing(friends, object, place, level);
    let has_arrived = play.until(50.0, |play| play.outcome() == "done");
    let is_there = has_arrived && play.wait(3.0).object("it").distance(place.into()) < 0.8;
    assert!(is_there, "{object} to {place:?} is at {}: {}", play.object("it"), play.outcome());
}

#[test]
fn one_agent_pushes_a_light_object_anywhere() {
    for object in [
        "mass = 60, size = { 1.2, 1, 1.2 }",
        "mass = 10, size = { 2, 1, 1 }, facing = 35",
        "mass = 40, radius = 0.6, height = 1",
        "mass = 1, look = 'ball'",
    ] {
        for place in [[0.0, 16.0], [-9.0, -5.0]] {
            assert_arrives(0, object, place, "");
        }
    }
}

#[test]
fn a_heavy_crate_takes_as_many_as_its_mass_needs() {
    let mut alone = pushing(0, "mass = 150, size = { 1.2, 1, 1.2 }", [10.0, -4.0], "");
    assert_eq!(alone.outcomes(10.0), ["running", "failed too-heavy"]);
    assert!(alone.object("it").distance(Vec2::Y * 6.0) < 0.01);
    assert_arrives(1, "mass = 150, size = { 1.2, 1, 1.2 }", [10.0, -4.0], "");
    assert_arrives(2, "mass = 150, size = { 2, 1, 2 }, facing = 20", [10.0, -4.0], "");
    assert_arrives(2, "mass = 240, size = { 1.2, 1, 1.2 }", [10.0, -4.0], "");
    assert_arrives(1, "mass = 150, radius = 1, height = 1", [10.0, -4.0], "");
}

#[test]
fn an_object_is_pushed_round_a_wall() {
    let wall = "walls = { { at = { 0, 11 }, size = { 9, 3, 1 } } }";
    assert_arrives(0, "mass = 50, size = { 1.3, 1, 1.3 }", [0.0, 18.0], wall);
    assert_arrives(1, "mass = 140, size = { 2, 1, 2 }", [0.0, 18.0], wall);
    assert_arrives(0, "mass = 50, radius = 0.6, height = 1", [0.0, 18.0], wall);
}

#[test]
fn a_crowd_of_pushers_does_not_jam_at_a_turn() {
    let game = "objects = { { name = 'it', at = { 0, 6 }, mass = 140, size = { 2, 1, 2 } } }";
    for seed in 1..=4 {
        let scene = ada_pursues("'push it 6 12'").blue("helper", [3.0, -3.0], "brain = 'a.lua', count = 6");
        let mut play = scene.and(game).start_with_seed(seed);
        assert!(play.until(25.0, |play| play.object("it").distance(Vec2::new(6.0, 12.0)) < 0.75), "seed {seed}");
    }
}

#[test]
fn a_push_that_cannot_succeed_says_why() {
    assert_eq!(pushing(0, "solid = true", [0.0, 16.0], "").wait(1.0).outcome(), "failed immovable");
    let wall = "walls = { { at = { 0, 11 }, size = { 50, 3, 1 } } }";
    assert_eq!(pushing(0, "mass = 50", [0.0, 16.0], wall).wait(8.0).outcome(), "failed no-way");
}
