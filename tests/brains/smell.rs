//! Scents, and following them.

use crate::{
    ada_with,
    scene::{Play, Scene},
};

const BLIND_AND_DEAF: &str = "sight = { range = 0 }, hearing = { memory = 0 }";

/// Bob, of this association, walks away from ada, who has these senses.
fn passer_by(association: &str, senses: &str) -> Play {
    let scene = Scene::default().blue("ada", [0.0, 0.0], senses).and("rules = { scent_seconds = 5 }");
    scene.agent("bob", association, [2.0, 0.0], "task = { go_to = { 30, 0 } }").start()
}

#[test]
fn a_nose_tells_an_enemys_trail_from_a_friends_until_it_fades() {
    for (association, friendly) in [("red", false), ("gold", true)] {
        let mut play = passer_by(association, "smell = { range = 5 }");
        let scents: Vec<_> = play.wait(9.0).percepts_of("ada").flat_map(|percept| percept.scents.clone()).collect();
        assert!(scents.iter().all(|scent| scent.friendly == friendly && scent.place.length() <= 5.0));
        assert!((4.8..5.3).contains(&scents.last().unwrap().age), "{scents:?}");
    }
}

#[test]
fn smell_is_off_by_default() {
    assert!(passer_by("red", "").wait(2.0).percepts.iter().all(|percept| percept.scents.is_empty()));
}

#[test]
fn a_seeker_with_only_a_nose_follows_a_trail_round_a_wall_in_any_process() {
    let scene = || {
        let hound = format!("brain = 'classic', spawn_at = 8, smell = {{ range = 4 }}, {BLIND_AND_DEAF}");
        let scene = Scene::default().level("walls = { { at = { 0, 15 }, size = { 30, 3, 1 } } }");
        scene.blue("ada", [0.0, 0.0], &hound).red("fox", [2.0, 0.0], "task = { go_to = { -5, 35 } }")
    };
    assert!(
        scene().start().until(22.0, |play| play.arena.world().tick() > 240 && play.distance("ada", [-5.0, 35.0]) < 2.0)
    );
    let folder = scene().save();
    let [in_process, across_processes] = ["--in-process", "--listen 127.0.0.1:0 --record hunt.mcap"]
        .map(|how| folder.run(&format!("run scene.lua --ticks 400 --json {how}")).json());
    assert_eq!(in_process["digest"], across_processes["digest"]);
    folder.run("replay hunt.mcap --verify").ok();
}

#[test]
fn rules_read_a_scent() {
    let scene = ada_with("none.clp", "").file("nose.clp", "(defrule run (scent (kind enemy)) => (assert (goal flee)))");
    let scene =
        scene.blue("bob", [10.0, 0.0], &format!("brain = 'nose.clp', smell = {{ range = 4 }}, {BLIND_AND_DEAF}"));
    assert_eq!(scene.red("fox", [12.0, 0.0], "").start().goals("bob", 0.6), ["hold", "flee"]);
}
