//! Bodies that a scenario describes as data. No Rust code knows them.

use muss::{Command, Lineup};
use muss_protocol::Touched;

use crate::scene::{Scene, forward, shoot};

const DOG: &str = "body = { model = 'dog', radius = 0.25, height = 0.7, speed = 2, senses = { 'hearing' } }";
const ROVER: &str =
    "body = { like = 'tank', model = 'rover', radius = 1, height = 2, speed = 1.5, breaks_solids = false,
                              gun = { damage = 7, spread = 0 }, senses = { 'sight' } }";

#[test]
fn a_dog_runs_faster_than_a_soldier_and_through_a_hole_that_stops_one() {
    let hole = "walls = { { at = { -10.3, 5 }, size = { 20, 3, 1 } }, { at = { 10.3, 5 }, size = { 20, 3, 1 } },
                          { at = { 0, 5 }, size = { 1, 2, 1 }, elevation = 0.8 } }";
    let run = |body: &str| {
        let mut play = Scene::default().blue("rex", [0.0, 0.0], body).level(hole).start();
        play.hold("rex", forward()).wait(2.0).body("rex")
    };
    let dog = run(DOG);
    assert!(dog.z > 15.0 && (dog.velocity_z - 10.0).abs() < 0.01, "{dog:?}");
    assert!(run("").z < 4.5);
}

#[test]
fn a_dog_has_only_its_own_senses_and_a_level_shot_flies_over_it() {
    let mut play = Scene::default().blue("rex", [0.0, 5.0], DOG).red("bob", [0.0, 0.0], "").start();
    play.hold("bob", shoot()).wait(1.0);
    assert!(play.percepts_of("rex").all(|percept| percept.sight.is_none() && percept.instruments.is_none()));
    assert!(play.summary("rex").sounds_heard > 0);
    assert_eq!(play.summary("rex").health, 100);
    assert_eq!(play.summary("bob").sees, ["rex"]);
}

#[test]
fn a_built_in_soldier_aims_low_enough_to_kill_a_dog() {
    let mut play = Scene::default().blue("rex", [0.0, 12.0], DOG).red("bob", [0.0, 0.0], "brain = 'classic'").start();
    assert!(play.until(30.0, |play| play.body("rex").health == 0.0));
}

#[test]
fn a_rover_drives_at_its_own_speed_and_stops_at_its_own_radius() {
    let wall = "walls = { { at = { 0, 45.5 }, size = { 20, 3, 1 } } }";
    let mut play = Scene::default().blue("rover", [0.0, -40.0], ROVER).level(wall).start();
    let speed = play.hold("rover", forward()).wait(6.0).body("rover").velocity_z;
    assert!((11.0..13.0).contains(&speed), "{speed}");
    assert!(play.wait(8.0).distance("rover", [0.0, 44.0]) < 0.05);
    assert!(play.percepts_of("rover").flat_map(|percept| &percept.touches).any(|touch| touch.touched == Touched::Wall));
}

#[test]
fn a_rover_sees_and_shoots_along_its_turret_with_its_own_gun() {
    let mut play = Scene::default().blue("rover", [0.0, 0.0], ROVER).red("bob", [20.0, 0.0], "").start();
    assert!(play.wait(0.5).summary("rover").sees.is_empty());
    let turn = Command { look: Some(90.0), ..Command::default() };
    assert_eq!(play.hold("rover", turn).wait(1.5).summary("rover").sees, ["bob"]);
    assert_eq!(play.body("rover").facing, 0.0);
    assert_eq!(play.hold("rover", Command { shoot: true, ..turn }).wait(1.0).summary("bob").health, 93);
}

#[test]
fn a_shot_breaks_an_obstacle_only_if_the_body_says_so() {
    let ruins = |body: &str| {
        let obstacle = "obstacles = { { at = { 0, 10 }, radius = 2, health = 5 } }";
        let mut play = Scene::default().blue("ada", [0.0, 0.0], body).level(obstacle).start();
        play.hold("ada", shoot()).wait(1.0).arena.snapshot().ruins.len()
    };
    assert_eq!([ruins(ROVER), ruins(""), ruins("body = { breaks_solids = true }")], [0, 0, 1]);
}

#[test]
fn a_soldier_can_have_instruments() {
    let scene = Scene::default().blue("ada", [0.0, 0.0], "body = { senses = { 'instruments' } }");
    let mut play = scene.red("bob", [0.0, 6.0], "").start();
    let instruments = play.wait(0.2).percepts_of("ada").last().unwrap().instruments.clone().unwrap();
    assert_eq!(instruments.target.unwrap().agent, play.id("bob"));
    assert!((instruments.echoes[0].distance - 4.9).abs() < 0.01, "{instruments:?}");
}

#[test]
fn custom_bodies_play_the_same_in_several_processes_and_in_a_recording() {
    let folder = Scene::default()
        .blue("rex", [0.0, -10.0], &format!("brain = 'veteran', count = 2, {DOG}"))
        .blue("rover", [8.0, -10.0], &format!("brain = 'veteran', {ROVER}"))
        .red("bob", [0.0, 10.0], "brain = 'classic', count = 3, facing = 180")
        .save();
    let json = |line: &str| folder.run(&format!("{line} --json")).json();
    let apart = json("run scene.lua --ticks 150 --record match.mcap");
    assert!(apart["agents"][2]["shots"].as_u64() > Some(0), "{apart}");
    assert_eq!(json("run scene.lua --ticks 150 --in-process")["digest"], apart["digest"]);
    assert_eq!(json("replay match.mcap --verify")["digest"], apart["digest"]);
}

#[test]
fn a_wrong_body_is_refused_by_its_field() {
    for (body, message, help) in [
        ("{ senses = { 'sigt' } }", "body.senses[1]: there is no sense \"sigt\"", Some("did you mean \"sight\"?")),
        ("{ like = 'tnak' }", "body.like: there is no body \"tnak\"", Some("did you mean \"tank\"?")),
        ("{ radius = 2 }", "body.radius: 2 is not from 0.25 to 0.4", None),
        ("{ height = 0.5 }", "body.height: 0.5 is not from 0.8 to 1.8", None),
        ("{ gun = { speed = 0 } }", "body.gun.speed: 0 is not from 1 to 2000", None),
    ] {
        let folder = Scene::default().blue("ada", [0.0, 0.0], &format!("body = {body}")).save();
        let lineup = Lineup::new(folder.path("scene.lua").to_str().unwrap()).unwrap();
        let error = lineup.plan(1).err().unwrap();
        assert!(error.message.ends_with(&format!("agents[1].{message}")), "{error}");
        assert_eq!(error.help.as_deref(), help);
    }
}
