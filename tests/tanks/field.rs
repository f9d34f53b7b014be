//! The built-in scenario: where things are placed and spawn, and one digest in any process.

use muss::Lineup;
use muss_protocol::{BodyKind, Solid, geometry::flat, wire::event::Kind};

use crate::{
    scene::{Play, SEEDS, Scene, place},
    support::Folder,
};

/// Asserts that no new body overlaps another body or a solid. At tick 0 all are new, and later those that just spawned.
fn assert_arrivals_have_room(play: &Play) {
    let world = play.arena.world();
    let setting = world.plan().setting();
    let radius = |agent: u32| BodyKind::radius(setting.society.members()[agent as usize].body);
    let has_arrived = |agent| world.events().iter().any(|event| event.kind() == Kind::Spawn && event.agent == agent);
    for body in play.snapshot.bodies.iter().filter(|body| world.tick() == 0 || has_arrived(body.agent)) {
        for other in play.snapshot.bodies.iter().filter(|other| other.agent != body.agent && other.health > 0.0) {
            assert!(place(body).distance(place(other)) >= radius(body.agent) + radius(other.agent));
        }
        assert!(setting.level.solids.iter().all(|solid| solid.clearance(place(body)).0 >= radius(body.agent)));
    }
}

#[test]
fn nothing_in_the_built_in_field_starts_inside_anything_else() {
    for (seed, start) in SEEDS.zip(["partition", "grid"].into_iter().cycle()) {
        let lineup = Lineup::new("tanks").unwrap().set("tanks", "300").set("wave_seconds", "1").set("start", start);
        let mut play = Play::new(&lineup, seed).unwrap();
        let solids = &play.arena.world().plan().setting().level.solids;
        for (index, solid) in solids.iter().enumerate() {
            let least_distance = |other: &Solid| (flat(solid.size).length() + flat(other.size).length()) / 2.0;
            assert!(solids[..index].iter().all(|other| other.base.distance(solid.base) > least_distance(other)));
        }
        assert_arrivals_have_room(&play);
        assert!(play.snapshot.bodies.len() < 301);
        play.watch(4.0, assert_arrivals_have_room);
        assert_eq!(play.snapshot.bodies.len(), 301);
    }
}

#[test]
fn tanks_and_soldiers_that_want_one_spot_each_get_room() {
    for seed in SEEDS {
        let mut play =
            Scene::new(seed, "obstacles = { { at = { 12, 0 }, radius = 5 } }, trees = { { at = { 0, 8 } } }")
                .agent([0.0; 2], "count = 5, brain = 'idle'")
                .tank([0.0; 2], "count = 6")
                .tank([0.0; 2], "spawn_at = 1, count = 3")
                .tank_near([-60.0, 0.0], "tank", "task = { go_to = { -40, 0 } }")
                .tank([-40.0, 0.0], "spawn_at = 5")
                .start();
        assert_arrivals_have_room(&play);
        play.watch(6.0, assert_arrivals_have_room);
        assert_eq!(play.snapshot.bodies.len(), 16);
    }
}

#[test]
fn a_field_too_full_to_place_is_refused() {
    Folder::default().run("run tanks --set size=600 --set tanks=5000").fails(2, &["tanks.lua", "too full"]);
    let refusal = |scene: Scene| scene.load().err().unwrap().message;
    let small = refusal(Scene::new(1, "size = { 30, 30 }").tank([0.0; 2], "count = 50"));
    assert!(small.contains("scene.lua: agents[1].at") && small.contains("no room"), "{small}");
    let inside = refusal(Scene::new(1, "obstacles = { { at = { 6, 0 }, radius = 5 } }").tank([0.0; 2], ""));
    assert!(inside.contains("inside an obstacle"), "{inside}");
}

#[test]
fn the_digest_is_the_same_in_process_across_processes_and_in_a_replay() {
    for seed in 1..=3 {
        let folder = Folder::default();
        let settings = "--set size=900 --set tanks=12 --set wave_seconds=3 --set debris=500";
        let run = |how| folder.run(&format!("run tanks --headless --json --ticks 1200 --seed {seed} {settings} {how}"));
        let in_process = run("--in-process").json();
        let across_processes = run("--deadline none --record match.mcap").json();
        assert_eq!(in_process["digest"], across_processes["digest"]);
        assert_eq!(folder.run("replay match.mcap --verify --json").json()["digest"], in_process["digest"]);
        assert!(in_process["agents"][0]["hits"].as_u64().unwrap() > 0);
    }
}
