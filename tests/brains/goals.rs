//! Following, guarding and facing.

use muss_protocol::geometry::wrap;

use crate::{
    Scene, ada_with,
    outcomes::{ada_as, ada_pursues, pursuer, walled},
    tree,
};

const SEEING_TANK: &str = "body = { like = 'tank', senses = { 'sight', 'hearing' } }";
const BLIND_TANK: &str = "body = 'tank'";

#[test]
fn every_language_has_the_three_goals() {
    for (goal, place) in [("follow bob", [0.0, 6.2]), ("guard 4 0", [4.0, 0.0]), ("face 5 0", [0.0, 0.0])] {
        for (file, source) in [
            ("a.clp", format!("(defrule r => (assert (goal {goal})))")),
            ("a.lua", pursuer(&format!("'{goal}'"))),
            ("a.xml", tree(&format!("<Pursue goal='{goal}'/>"))),
            ("plan.lua", format!("return {{ goals = {{}}, actions = {{}}, always = '{goal}' }}")),
        ] {
            let mut play = ada_with(file, &source).blue("bob", [0.0, 9.0], "").start();
            assert!(play.wait(2.0).distance("ada", place) < 0.6, "{goal} in {file}");
            assert!(goal.starts_with(&play.summary("ada").goal), "{goal} in {file}");
        }
    }
}

#[test]
fn every_body_turns_on_the_spot_to_face_a_place() {
    for body in ["", SEEING_TANK, BLIND_TANK] {
        let mut play = ada_as(body, "{ 'face', -7, -7 }").start();
        assert_eq!(play.outcomes(6.0), ["running", "done"], "{body}");
        assert!(wrap(play.body("ada").facing + 135.0).abs() < 2.5 && play.distance("ada", [0.0, 0.0]) < 0.3, "{body}");
    }
}

#[test]
fn a_follower_finds_a_friend_or_enemy_behind_it_and_keeps_near_round_corners() {
    for association in ["blue", "red"] {
        let walker = "task = { patrol = { { 6, 3 }, { 6, 13 }, { -6, 13 }, { -6, 3 } } }, body = { speed = 0.7 }";
        let scene = ada_pursues("{ 'follow', 'bob' }").agent("bob", association, [2.0, -3.0], walker);
        let mut play = scene.level(&walled("astar")).start();
        play.wait(2.0);
        let is_amiss = |play: &crate::Play| {
            play.outcome() != "running" || !(1.5..7.0).contains(&play.place("ada").distance(play.place("bob")))
        };
        assert!(!play.until(10.0, is_amiss), "{association}: {}", play.outcome());
    }
}

#[test]
fn tanks_follow_by_sight_or_by_radio_and_reach_a_post() {
    for body in [SEEING_TANK, BLIND_TANK] {
        let scene = ada_as(body, "'follow bob'").file("b.clp", "(defrule r => (assert (say position)))");
        let mut play = scene.blue("bob", [15.0, 15.0], "brain = 'b.clp'").start();
        let metres = play.wait(10.0).distance("ada", [15.0, 15.0]);
        assert!((3.0..6.0).contains(&metres), "{body}: {metres}");
        let mut play = ada_as(body, "'guard -12 9'").start();
        assert_eq!(play.outcomes(10.0), ["running"], "{body}");
        assert!(play.distance("ada", [-12.0, 9.0]) < 3.0, "{body}");
    }
}

#[test]
fn a_guard_kills_one_who_comes_from_behind_and_chases_nobody() {
    let passer = "task = { patrol = { { 10, -12 }, { -10, -12 } } }, body = { speed = 0.1 }, health = 30, spawn_at = 2";
    let scene = ada_pursues("{ 'guard', 0, 5 }").red("eve", [0.0, -12.0], passer);
    let mut play = scene.red("far", [0.0, 44.0], "health = 1e5, spawn_at = 12").start();
    play.wait(1.5);
    assert!(!play.until(14.0, |play| play.distance("ada", [0.0, 5.0]) > 5.0));
    assert_eq!(play.summary("ada").kills, 1);
    assert_eq!(play.outcome(), "running");
}

#[test]
fn a_name_or_place_that_is_missing_is_an_error_and_a_misspelt_name_a_warning() {
    let run = |goal: &str| {
        let scene: Scene = ada_pursues(goal).blue("bob", [0.0, 9.0], "").and("time_limit = 0.5");
        scene.save().run("run scene.lua").ok().err
    };
    assert!(run("{ 'follow', know.target and know.target.name }").contains("follow takes an agent's name"));
    assert!(run("{ 'guard', 3 }").contains("guard takes a place"));
    assert_eq!(run("'follow bbo'").matches("a.lua: ada cannot follow, because no agent has that name").count(), 1);
    assert_eq!(ada_pursues("'follow bbo'").start().outcomes(0.5), ["failed no-such-agent"]);
}
