//! Recording a match, and getting it back.

use std::{fs, path::Path};

use muss_protocol::{
    link::{Client, Target},
    recording::Reader,
    wire::{self, hello::Role, to_world},
};
use serde_json::Value;

use crate::{
    Drill, column, recorded,
    support::{Folder, MUSS, RadioSocket, agent},
};

#[test]
fn a_recording_stands_alone_and_changes_nothing() {
    let scenario = r#"return { time_limit = 20, radio = { loss = 0.2, delay = 0.1 },
      level = { size = { 40, 40 }, crates = { { at = { 3, 3 }, size = { 1, 1, 1 } } }, items = { { kind = "ammo", at = { 0, 0 } } } },
      society = { { name = "a" }, { name = "b" } },
      agents = { { name = "a", count = 3, association = "a", at = { math.random(-9, 9), -9 }, brain = "mine.clp" },
                 { name = "b", count = 3, association = "b", at = { 0, 9 }, spawn_at = 1 } } }"#;
    let brain = include_str!("../../scripts/brains/classic.clp");
    let folder = Folder::default().with("own.lua", scenario).with("mine.clp", brain);
    let played = folder.run("run own.lua --seed 5 --mute b --json --record match.mcap").json();
    assert_eq!(played["digest"], folder.run("run own.lua --seed 5 --mute b --json --in-process").json()["digest"]);
    let elsewhere = Folder::default().with("moved.mcap", fs::read(folder.path("match.mcap")).unwrap());
    drop(folder);
    assert_eq!(elsewhere.run("replay moved.mcap --json").json(), played);
    assert_eq!(elsewhere.run("replay moved.mcap --json --verify").json(), played);
    assert_eq!(Reader::open(&elsewhere.path("moved.mcap")).unwrap().plan().brains[0].source, brain);
}

#[test]
fn a_player_and_a_guest_are_played_again() {
    let drill = Drill::start("--record match.mcap");
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let _player = runtime.block_on(async {
        let role = Role::Viewer(wire::ViewerRole { play: "ada".into(), ..<_>::default() });
        let mut player = Client::connect(&Target { address: drill.address.clone(), key: None }, role).await.unwrap();
        let wild = wire::Command { forward: 7.0, right: -0.0, pitch: f32::NAN, shoot: true, ..<_>::default() };
        player.send(to_world::Kind::Play(wild)).await.unwrap();
        player
    });
    let socket = RadioSocket::join(&drill.status, "blue");
    socket.send("(ask-all :sender visitor :content \"<position/>\")");
    socket.await_message(":sender bob");
    let (folder, played) = drill.stop_after(20);
    assert!(agent(&played, "ada")["shots"].as_u64() > Some(0) && played["radio"]["sent"].as_u64() >= Some(2));
    assert_eq!(folder.run("replay match.mcap --verify --json").json(), played);
    let goals = column(&folder.run("replay match.mcap --why ada --json").json_lines(), "goal");
    assert_eq!(goals.iter().filter(|goal| *goal == "played").count(), 1);
}

#[test]
fn each_decision_has_the_rules_and_facts_behind_it() {
    let folder = Folder::default();
    folder.run("run duel --brain blue=classic --brain red=classic --ticks 900 --record match.mcap").ok();
    let name = folder.run("replay match.mcap --json").json()["agents"][0]["name"].as_str().unwrap().to_owned();
    let decisions = folder.run(&format!("replay match.mcap --why {name} --json")).json_lines();
    let attack = decisions.iter().find(|decision| decision["goal"].as_str().unwrap().starts_with("attack")).unwrap();
    assert!(attack["rules"].to_string().contains("fight-") && attack["facts"].to_string().contains("(enemy-on-sight)"));
    assert_eq!(
        folder.run(&format!("replay match.mcap --why {name} --at-tick {} --json", attack["tick"])).json(),
        *attack
    );
    folder.run("replay match.mcap --why nobody").fails(2, &["match.mcap", "no agent"]);
    folder.run(&format!("replay match.mcap --why {name} --at-tick 9999")).fails(2, &["it ends at tick"]);
}

#[test]
fn the_manuals_mistake_is_real_and_its_rules_mend_it() {
    let block = |language: &str| {
        let manual = include_str!("../../docs/debugging.md");
        manual.split(&format!("```{language}\n")).nth(1).unwrap().split("```").next().unwrap()
    };
    let patient = include_str!("../../scripts/brains/classic.clp").to_owned() + block("clips");
    let folder = Folder::default().with("crate.lua", block("lua")).with("patient.clp", patient);
    let searches = |brain: &str| {
        folder.run(&format!("run crate.lua --in-process --brain blue={brain} --record crate.mcap")).ok();
        folder.run("replay crate.mcap --why ada").ok().out.matches("rules: search").count()
    };
    assert!(searches("classic") >= 3);
    assert_eq!(searches("patient.clp"), 0);
}

#[test]
fn each_of_several_matches_has_its_own_recording() {
    let folder = Folder::default();
    let (world, address) = folder.host("world duel --matches 2 --ticks 40 --speed max --json --record m.mcap");
    let _nodes = ["blue", "red"].map(|side| folder.start(&format!("agent --world {address} --association {side}")));
    let replayed = [1, 2].map(|number| format!("replay m-{number}.mcap --verify --json"));
    assert_eq!(world.finish().json_lines(), replayed.map(|line| folder.run(&line).json()));
}

#[test]
fn a_killed_world_leaves_all_but_its_last_second() {
    let drill = Drill::start("--in-process --record match.mcap");
    let reached = drill.folder.await_tick(&drill.address, 70)["tick"].as_u64().unwrap();
    drop(drill.world);
    let replay = drill.folder.run("replay match.mcap --verify --json");
    assert!(replay.err.contains("cut short"), "{replay:?}");
    assert!(replay.json()["ticks"].as_u64().unwrap() + 30 > reached);
}

#[test]
fn a_full_disk_ends_the_recording_and_not_the_match() {
    let folder = Folder::default();
    let line = format!(
        "trap '' XFSZ; ulimit -f 200; exec '{MUSS}' run squads --in-process --ticks 400 --json --record m.mcap"
    );
    let run = folder.spawn("sh", &["-c", &line]).finish();
    run.fails(1, &["m.mcap: the recording stops at tick"]);
    assert_eq!(serde_json::from_str::<Value>(&run.out).unwrap()["ticks"], 400);
    let kept = folder.run("replay m.mcap --verify --json").json()["ticks"].as_u64().unwrap();
    let stop: u64 = run.err.split("stops at tick ").nth(1).unwrap().split(':').next().unwrap().parse().unwrap();
    assert!(kept > 0 && kept + 60 >= stop, "{kept} of {stop}");
}

#[test]
fn a_wrong_file_is_named_and_left_alone() {
    let folder = Folder::default().with("mine.lua", "return { agents = {} }").with("empty.mcap", "");
    folder.run("run duel --in-process --record mine.lua").fails(2, &["mine.lua", "is not a recording"]);
    assert_eq!(folder.read("mine.lua"), "return { agents = {} }");
    folder.run("run duel --in-process --record no/such.mcap").fails(2, &["no/such.mcap"]);
    for command in ["replay", "report", "page", "export", "sniff"] {
        folder.run(&format!("{command} mine.lua")).fails(2, &["mine.lua", "a recording"]);
        folder.run(&format!("{command} empty.mcap")).fails(2, &["empty.mcap", "holds nothing"]);
        folder.run(&format!("{command} missing.mcap")).fails(2, &["missing.mcap"]);
        folder.run(&format!("{command} .")).fails(2, &["not a file"]);
    }
}

#[test]
fn the_tables_and_the_page_agree_with_the_summary() {
    let (folder, summary) = recorded("duel");
    folder.run("export match.mcap --out tables").ok();
    let rows = |table: &str, words: &str| {
        folder.read(&format!("tables/{table}.csv")).lines().skip(1).filter(|row| row.contains(words)).count() as u64
    };
    let total =
        |key| summary["agents"].as_array().unwrap().iter().map(|agent| agent[key].as_u64().unwrap()).sum::<u64>();
    assert_eq!([rows("events", ",shot,"), rows("events", ",kill,")], [total("shots"), total("kills")]);
    assert_eq!(summary["radio"]["sent"], rows("messages", ""));
    assert!(rows("agents", "") == 2 && rows("tracks", "") >= summary["ticks"].as_u64().unwrap() / 3 * 2);
    folder.run("report match.mcap").ok();
    let page = folder.read("match.html");
    assert_eq!(page.matches(" kills ").count() as u64, total("kills"));
    assert!(page.contains(summary["digest"].as_str().unwrap()) && page.contains("rules: "));
    assert!(["src=", "href=", "url(", "<script"].iter().all(|link| !page.contains(link)));
}

/// The world's rules have changed since it was recorded, so it is not verified.
#[test]
fn a_version_1_recording_opens_whole() {
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/recording-v1.mcap");
    let mut reader = Reader::open(&fixture).unwrap();
    let moments: Vec<_> = reader.by_ref().collect();
    assert_eq!((moments.len(), reader.flaw(), reader.release()), (91, None, "0.1.0"));
    assert!(moments.iter().flat_map(|moment| &moment.decisions).any(|decision| !decision.rules.is_empty()));
    let folder = Folder::default().with("old.mcap", fs::read(fixture).unwrap());
    let summary = folder.run("replay old.mcap --json").json();
    assert_eq!(summary["digest"], "4baf8ddbd9a4f264eb067a82464f9f61");
    assert_eq!(summary["winner"], "blue");
    assert_eq!(summary["radio"]["sent"], folder.run("sniff old.mcap --json").json_lines().len());
    for command in ["report", "page", "export"] {
        assert_eq!(folder.run(&format!("{command} old.mcap")).ok().err, "");
    }
}
