//! The seed and the key that a world draws for itself, and what becomes of them when it is killed.

use std::{fs, net::TcpListener, os::unix::fs::PermissionsExt, path::PathBuf};

use muss_protocol::{
    Random,
    wire::{self, from_world},
};
use serde_json::Value;

use crate::{
    fake_client::{FakeClient, node},
    keys::KEYS,
    lan::Lan,
    outputs::digest_in_process,
    support::{Folder, Running, wait_for},
};

const DUEL: &str = "duel --brain blue=idle --brain red=idle";

fn contest_folder() -> Folder {
    Folder::default().with("keys.txt", KEYS)
}

fn kept_files(folder: &Folder) -> Vec<PathBuf> {
    let files = folder.path(Folder::STATE).join("muss").read_dir().into_iter().flatten();
    let paths = files.map(|file| file.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "secrets")).collect()
}

fn seed_of(summary: &Value) -> u64 {
    summary["seed"].as_u64().unwrap()
}

/// The seed of red's seat, which is all that red is told.
fn reds_seed(address: &str) -> u64 {
    match FakeClient::join(address, node(&["red-1"]), "red-secret").unwrap().receive() {
        Some(from_world::Kind::Briefing(wire::Briefing { seats, .. })) => seats[0].seed,
        other => panic!("expected a briefing, and got {other:?}"),
    }
}

fn reds_seed_before_a_kill(folder: &Folder, line: &str) -> u64 {
    let (_world, address) = folder.host(line);
    reds_seed(&address)
}

fn start_sides(folder: &Folder, address: &str) -> [Running; 2] {
    ["blue", "red"].map(|side| folder.start(&format!("agent --world {address} --key {side}-secret")))
}

#[test]
fn a_keyed_world_draws_large_seeds_and_shows_each_only_at_its_end() {
    let folder = contest_folder();
    let mut seeds = Vec::new();
    for _ in 0..2 {
        let (world, address) = folder.host("world duel --keys keys.txt --matches 2 --speed max --json");
        let _nodes = start_sides(&folder, &address);
        let finished = world.finish();
        assert!(finished.err.contains("playing duel with a secret seed"), "{}", finished.err);
        let log = finished.err.clone();
        for summary in finished.json_lines() {
            let seed = seed_of(&summary);
            assert!(seed > 1 << 32 && !log.contains(&seed.to_string()), "{seed} {log}");
            assert!(seeds.iter().all(|&earlier| seed.abs_diff(earlier) > 1 << 32), "{seed} {seeds:?}");
            assert_eq!(summary["digest"], digest_in_process(&folder, &format!("duel --seed {seed}")));
            seeds.push(seed);
        }
        assert!(kept_files(&folder).is_empty());
    }
    assert_eq!(seeds.len(), 4);
}

#[test]
fn a_given_seed_is_played_and_an_open_world_plays_seed_1() {
    let folder = contest_folder();
    for (options, seed) in [("--keys keys.txt --seed 7", 7), ("", 1)] {
        let (_world, address) = folder.host(&format!("world duel {options}"));
        assert_eq!(reds_seed(&address), Random::derive_seed(seed, "red-1"));
        assert!(kept_files(&folder).is_empty());
    }
}

#[test]
fn a_killed_world_keeps_its_seed_in_a_private_file_until_it_has_shown_it() {
    let folder = contest_folder();
    let line = "world duel --keys keys.txt --json";
    let first = reds_seed_before_a_kill(&folder, line);
    let [file] = &kept_files(&folder)[..] else { panic!("one file is kept") };
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);

    let (world, address) = folder.host(line);
    assert_eq!(reds_seed(&address), first);
    let (_twin, twins_address) = folder.host(line);
    assert_ne!(reds_seed(&twins_address), first);
    assert_eq!(Random::derive_seed(seed_of(&world.interrupt().json()), "red-1"), first);
    assert_ne!(reds_seed_before_a_kill(&folder, line), first);
}

#[test]
fn version_1_of_the_kept_file_opens_and_a_newer_or_damaged_one_is_refused() {
    let fixture = include_str!("../fixtures/world-v1.secrets");
    let folder = contest_folder();
    let line = "world duel --keys keys.txt --json";
    drop(folder.host(line));
    let file = kept_files(&folder).remove(0);
    for (old, new, words) in [("version 1", "version 2", "use a newer muss"), ("seed = ", "seed = x", "delete it")] {
        fs::write(&file, fixture.replace(old, new)).unwrap();
        folder.run(&format!("{line} --listen 127.0.0.1:0")).fails(2, &[".secrets", words]);
    }
    fs::write(&file, fixture).unwrap();
    assert_eq!(seed_of(&folder.host(line).0.interrupt().json()), 3_409_371_804_817_966_496);
}

#[test]
fn a_world_that_can_keep_nothing_says_so_and_plays() {
    let folder = contest_folder().with(Folder::STATE, "a file in the folder's way");
    let (world, address) = folder.host("world duel --keys keys.txt --speed max --ticks 3");
    let _nodes = start_sides(&folder, &address);
    assert!(world.finish().ok().err.contains("a restart would draw them anew"));
}

#[test]
fn a_killed_series_goes_on_with_its_seeds_and_its_nodes_and_a_finished_one_is_not_replaced() {
    let folder = contest_folder();
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
    let line = format!("world {DUEL} --keys keys.txt --listen {address} --matches 2 --record f.mcap --ticks 5 --json");
    let line = format!("{line} --deadline none");
    let world = folder.start(&line);
    let blue = folder.start(&format!("agent --world {address} --key blue-secret"));
    world.await_error("waiting for");
    let mut red = FakeClient::join(&address, node(&["red-1"]), "red-secret").unwrap();
    red.play(|_, _, _| {});
    let Some(from_world::Kind::Briefing(second)) = red.receive() else { panic!("a second match follows") };
    drop(world);
    let whole = fs::read(folder.path("f-1.mcap")).unwrap();

    let world = folder.start(&line);
    let red = folder.start(&format!("agent --world {address} --key red-secret"));
    let summary = world.finish().json();
    assert_eq!(Random::derive_seed(seed_of(&summary), "red-1"), second.seats[0].seed);
    blue.finish().ok();
    red.finish().ok();
    assert!(folder.run(&line).ok().err.contains("no match is left"));
    assert_eq!(fs::read(folder.path("f-1.mcap")).unwrap(), whole);
    assert!(kept_files(&folder).is_empty());
}

/// Red's node joins again first, when the next free association is blue.
#[test]
fn nodes_rejoin_a_killed_world_with_the_key_that_it_made_and_on_their_own_sides() {
    let Some(lan) = Lan::new(2, Folder::default()) else { return };
    let line = format!("world {DUEL} --listen 0.0.0.0:7700 --record final.mcap --deadline none --json");
    let flags_of = |world: &Running| {
        world.await_error("waiting for");
        world.errors().split_once("muss agent ").unwrap().1.split_once(" --association").unwrap().0.to_owned()
    };
    let world = lan.start(0, &line);
    let flags = flags_of(&world);
    let nodes = [(); 2].map(|()| {
        let node = lan.start(1, &format!("agent {flags}"));
        node.await_error("joined the world");
        node
    });
    world.await_error("playing duel");
    nodes[0].signal("STOP");
    drop(world);

    let world = lan.start(0, &line);
    assert_eq!(flags_of(&world), flags);
    world.await_error("waiting for blue (blue-1)\n");
    nodes[0].signal("CONT");
    let status = || lan.start(1, &format!("status --json {flags}")).finish().json();
    wait_for("the match to be played", || (status()["tick"].as_u64() > Some(3)).then_some(()));
    world.interrupt().ok();
    for node in nodes {
        node.finish().ok();
    }
    assert_ne!(flags_of(&lan.start(0, &line)), flags);
}
