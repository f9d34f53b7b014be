//! What each key opens.

use std::{fs, os::unix::fs::PermissionsExt};

use muss_protocol::wire::{self, control, from_world, hello::Role, to_world};

use crate::{
    fake_client::{FakeClient, node, viewer},
    lan::{Lan, WORLD},
    outputs::{digest_in_process, share_by_multicast},
    support::{Folder, MUSS, Running},
};

pub(crate) const KEYS: &str = "
blue = blue-secret
red = red-secret
spectators = spectator-secret
operator = operator-secret
";

fn keyed_world(line: &str) -> (Folder, Running, String) {
    let folder = Folder::default().with("keys.txt", KEYS);
    let (world, address) = folder.host(&format!("world {line} --keys keys.txt --deadline none --json"));
    (folder, world, address)
}

fn start_sides(folder: &Folder, address: &str) -> [Running; 2] {
    ["blue", "red"].map(|side| folder.start(&format!("agent -vv --world {address} --key {side}-secret")))
}

#[test]
fn a_sides_key_opens_only_its_own_seats_and_groups() {
    let (folder, _world, address) = keyed_world("duel --radio multicast");
    let agent = |options: &str| folder.run(&format!("agent --world {address} --association blue {options}"));
    agent("").fails(1, &["needs a key", "MUSS_KEY"]);
    agent("--key not-the-secret").fails(1, &["the key is wrong"]);
    agent("--key red-secret").fails(1, &["does not open the seat of \"blue-1\""]);
    agent("--key spectator-secret").fails(1, &["opens no seat"]);
    assert_eq!(
        FakeClient::join(&address, viewer(), "red-secret").err().unwrap(),
        "a side's key does not open snapshots"
    );
    let status = folder.run(&format!("status --json --world {address} --key red-secret")).json();
    assert_eq!(status["groups"].as_object().unwrap().keys().collect::<Vec<_>>(), ["red"]);
}

#[test]
fn a_stolen_token_is_no_use_with_another_sides_key() {
    let (_folder, _world, address) = keyed_world("duel");
    let blue = FakeClient::join(&address, node(&["blue-1"]), "blue-secret").unwrap();
    let thief = Role::Node(wire::NodeRole { token: blue.welcome.token.clone(), ..Default::default() });
    assert!(FakeClient::join(&address, thief, "red-secret").err().unwrap().contains("does not open"));
}

#[test]
fn only_the_operator_pauses() {
    let (folder, _world, address) = keyed_world("duel --brain blue=idle --brain red=idle");
    let _nodes = start_sides(&folder, &address);
    let pause = || to_world::Kind::Control(wire::Control { kind: Some(control::Kind::Pause(true)) });
    let mut spectator = FakeClient::join(&address, viewer(), "spectator-secret").unwrap();
    spectator.send(pause());
    assert!((0..30).all(|_| !spectator.snapshot().paused));
    let mut operator = FakeClient::join(&address, viewer(), "operator-secret").unwrap();
    operator.send(pause());
    assert!((0..1000).any(|_| spectator.snapshot().paused));
}

#[test]
fn in_a_contest_a_side_hears_only_itself_and_no_key_is_logged() {
    let (folder, world, address) = keyed_world("squads --seed 1 --speed max -vv");
    let mut listener = FakeClient::join(&address, Role::Radio(wire::RadioRole {}), "red-secret").unwrap();
    assert_eq!(listener.welcome.groups, []);
    let nodes = start_sides(&folder, &address);
    let mut heard = Vec::new();
    while let Some(frame) = listener.receive() {
        if let from_world::Kind::Traffic(traffic) = frame {
            heard.extend(traffic.transmissions.into_iter().map(|transmission| transmission.text));
        }
    }
    assert!(!heard.is_empty() && heard.iter().all(|text| text.contains(":association red")), "{heard:?}");
    let world = world.finish();
    for log in nodes.map(|node| node.finish().ok().err).iter().chain([&world.err, &world.out]) {
        assert!(!log.contains("-secret") && !log.contains("warning"), "{log}");
    }
    let summary = world.json();
    assert_eq!(share_by_multicast(&summary), 0.0);
    assert_eq!(summary["digest"], digest_in_process(&folder, "squads"));
}

#[test]
fn a_missing_file_of_keys_is_made_for_its_owner_alone() {
    let folder = Folder::default();
    let _world = folder.host("world battle --keys new.txt");
    let text = folder.read("new.txt");
    let holders: Vec<_> = text.lines().map(|line| line.split_once(" = ").unwrap().0).collect();
    assert_eq!(holders, ["humans", "horde", "monsters", "spectators", "operator"]);
    assert_eq!(fs::metadata(folder.path("new.txt")).unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_bad_file_of_keys_is_named_by_line_and_never_quoted() {
    for (text, words) in [
        ("blue = hunter2", "keys.txt:1: a key needs at least 8"),
        ("\nbleu = hunter2-hunter2", "keys.txt:2: a key's holder is a side"),
        ("hunter2-hunter2", "keys.txt:1: expected HOLDER = KEY"),
        ("blue = hunter2-hunter2\nred = hunter2-hunter2", "keys.txt:2: this key is given twice"),
    ] {
        let finished = Folder::default().with("keys.txt", text).run("world duel --keys keys.txt --listen 127.0.0.1:0");
        finished.fails(2, &[words]);
        assert!(!finished.err.contains("hunter2"), "{}", finished.err);
    }
}

#[test]
fn beyond_loopback_a_world_makes_a_key_and_refuses_a_weak_one() {
    let Some(lan) = Lan::new(2, Folder::default()) else { return };
    lan.on(0, &format!("MUSS_KEY=short '{MUSS}' world --listen {WORLD} 2>&1 | grep 'MUSS_KEY: a key needs at least'"));
    let world = lan.start(0, &format!("world duel --listen {WORLD}"));
    world.await_error("waiting for");
    lan.start(1, &format!("status --world {WORLD}")).finish().fails(1, &["needs a key"]);
}
