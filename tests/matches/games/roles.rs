//! Roles, neutral sides, fixed seats, and the rules that games brought.

use muss::Lineup;
use muss_protocol::{AgentId, Command};

use crate::{
    scene::{Play, Scene, forward, shoot},
    support::{Folder, agent},
};

#[test]
fn a_role_sets_an_agents_keys_and_its_own_rules_and_the_agents_entry_wins() {
    let roles = "roles = { scout = { health = 40, ammo = 7, run_speed = 10, shot_damage = 30 } }";
    let scene = Scene::default().blue("ada", [0., 0.], "role = 'scout', ammo = 1").blue("bob", [5., 0.], "ammo = 1");
    let mut play = scene
        .red("cy", [0., 30.], "")
        .red("di", [5., 30.], "")
        .and(&format!("rules = {{ shot_spread = 0 }}, {roles}"))
        .start();
    assert_eq!(
        (play.body("ada").health, play.body("ada").ammo, play.summary("ada").role),
        (40.0, 1, Some("scout".into()))
    );
    let charge = Command { forward: 1.0, ..shoot() };
    play.hold("ada", charge).hold("bob", charge).wait(2.0);
    assert_eq!([play.body("ada").velocity_z, play.body("bob").velocity_z].map(f32::round), [10.0, 5.0]);
    assert_eq!([play.body("cy").health, play.body("di").health], [70.0, 95.0]);
}

#[test]
fn moving_spread_scatters_only_the_shots_of_one_who_moves() {
    let widest_degrees = |command: Command| {
        let mut play =
            Scene::default().blue("ada", [0., -40.], "").and("rules = { shot_spread = 0, moving_spread = 10 }").start();
        play.hold("ada", Command { shoot: true, ..command });
        let mut widest = 0.0_f32;
        for _ in 0..200 {
            play.tick();
            let shots = play.arena.snapshot().shots;
            widest = shots
                .iter()
                .map(|shot| shot.velocity_x.atan2(shot.velocity_z).to_degrees().abs())
                .fold(widest, f32::max);
        }
        widest
    };
    assert_eq!(widest_degrees(Command::default()), 0.0);
    assert!((3.5..5.01).contains(&widest_degrees(Command { forward: 0.5, ..Command::default() })));
    assert!((7.0..10.01).contains(&widest_degrees(forward())));
}

const WITH_SHEEP: &str = "return { time_limit = 20,
    society = { { name = 'blue' }, { name = 'red' }, { name = 'sheep', neutral = true } },
    agents = { { name = 'ada', association = 'blue' }, { name = 'vip', association = 'blue', at = { 0, -9 }, brain = 'idle', fixed = true },
      { name = 'bob', association = 'red', at = { 9, 15 }, health = 5, brain = 'idle' },
      { name = 'dolly', association = 'sheep', at = { -2, 5 }, brain = 'idle' } } }";

#[test]
fn a_neutral_side_is_not_shot_at_and_does_not_keep_a_match_going() {
    let summary = Folder::default().with("s.lua", WITH_SHEEP).run("run s.lua --in-process --json").json();
    assert_eq!([&summary["ended"], &summary["winner"]], ["victory", "blue"]);
    assert_eq!(agent(&summary, "dolly")["health"], 100);
}

#[test]
fn a_fixed_seat_keeps_its_brain() {
    let folder = Folder::default().with("s.lua", WITH_SHEEP);
    let lineup = Lineup::new(folder.path("s.lua").to_str().unwrap()).unwrap().brain("blue", "classic");
    let play = Play::new(&lineup, 1);
    assert_eq!([0, 1].map(|agent| &*play.arena.world().plan().brain(AgentId(agent)).name), ["classic", "idle"]);
}

#[test]
fn without_sticks_an_external_seat_is_refused() {
    let folder = Scene::default().blue("ada", [0., 0.], "brain = 'external'").and("rules = { sticks = false }").save();
    folder.run("run scene.lua --headless").fails(2, &["ada has an external brain", "sticks = false"]);
}
