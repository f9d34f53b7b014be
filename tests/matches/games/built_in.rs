//! The built-in games, their level, and the games of the manual.

use std::collections::BTreeSet;

use muss::Lineup;
use muss_protocol::{Solid, Vec2};

use super::first_lua_block;
use crate::support::Folder;

#[test]
fn each_game_scores_and_is_one_match_in_any_placement_and_in_its_recording() {
    let folder = Folder::default();
    for game in ["ctf --brain red=idle", "hill", "search", "haul"] {
        let play = |options: &str| {
            let mut summary = folder.run(&format!("run {game} --set time=50 --headless --json {options}")).json();
            summary["radio"].take();
            summary
        };
        let in_process = play("--in-process --record game.mcap");
        assert!(in_process["scores"]["blue"].as_f64() > Some(0.0), "{in_process}");
        assert_eq!(play("--processes agent"), in_process);
        assert_eq!(folder.run("replay game.mcap --verify --json").json()["digest"], in_process["digest"]);
    }
}

#[test]
fn ctf_is_short_enough_to_read() {
    assert!(include_str!("../../../scripts/scenarios/ctf.lua").lines().count() < 200);
}

#[test]
fn a_users_own_folder_wins_over_a_game_of_its_name() {
    let own = "return { name = 'mine', society = { { name = 'a' } }, agents = { { name = 'b', association = 'a' } } }";
    let folder =
        Folder::default().with("ctf/scenario.lua", own).with("duel/scenario.lua", own).with("hill/notes.txt", "");
    let played = |name| folder.run(&format!("run {name} --in-process --ticks 1 --json")).json()["scenario"].take();
    assert_eq!(["ctf", "duel", "hill"].map(played), ["mine", "duel", "hill"]);
}

fn arena(options: &str, seed: u64) -> Vec<Solid> {
    let source = format!(
        "return {{ level = require('muss.arena')({{ {options} }}), society = {{ {{ name = 'a' }} }},
          agents = {{ {{ name = 'b', count = 9, association = 'a', at = {{ math.random(-35, 35), math.random(-35, 35) }} }} }} }}"
    );
    let folder = Folder::default().with("s.lua", source);
    Lineup::new(folder.path("s.lua").to_str().unwrap()).unwrap().plan(seed).unwrap().setting().level.solids.clone()
}

#[test]
fn an_arena_differs_by_seed_has_room_for_any_start_and_stays_symmetric() {
    let mut levels = BTreeSet::new();
    for seed in 1..=40 {
        for (options, to_twin) in [("", Vec2::NEG_ONE), ("symmetry = 'mirror', density = 1", Vec2::new(-1.0, 1.0))] {
            let solids = arena(options, seed);
            let place = |solid: &Solid| Vec2::new(solid.base.x, solid.base.z);
            let has_twin =
                |one: &Solid| solids.iter().any(|other| place(other) == place(one) * to_twin && other.size == one.size);
            assert!(solids.len() > 20 && solids.iter().all(has_twin), "seed {seed}");
            levels.insert(format!("{solids:?}"));
        }
    }
    assert_eq!(levels.len(), 80);
}

#[test]
fn the_manuals_example_plays_and_its_gem_is_carried_home() {
    let carrier = "return function(know) return { goal = know.self.carrying and { 'go-to', -30, 0 } or { 'go-to', 0, 0 }, act = { 'heal' } } end";
    let folder =
        Folder::default().with("g.lua", first_lua_block(include_str!("../../../docs/games.md"))).with("b.lua", carrier);
    let summary = folder.run("run g.lua --in-process --json --brain blue=b.lua --brain red=idle").json();
    assert!(summary["scores"]["blue"].as_u64() >= Some(3) && summary["winner"] == "blue", "{summary}");
}

#[test]
fn the_tutorials_game_is_short_and_each_of_its_teams_scores_more_than_the_last() {
    let mut folder = Folder::default();
    for block in include_str!("../../../docs/game-tutorial.md").split("```lua\n").skip(1) {
        let source = block.split("```").next().unwrap();
        folder = folder.with(source.split_whitespace().nth(1).unwrap(), source);
    }
    assert!(folder.read("forage.lua").lines().count() < 40);
    let finished = folder.run("tournament idle gatherer.lua sharer.lua --scenario forage.lua --matches 6 --json").ok();
    assert!(!finished.err.contains("warning"), "{}", finished.err);
    let standings = finished.json()["standings"].take();
    assert_eq!([0, 1, 2].map(|place| &standings[place]["brain"]), ["sharer.lua", "gatherer.lua", "idle"]);
}
