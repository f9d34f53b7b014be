//! The link's version and its limits.

use std::io::Write;

use muss_protocol::{
    Speech,
    link::VERSION,
    wire::{self, from_world, hello::Role, to_world},
};

use crate::{
    fake_client::{FakeClient, node, viewer},
    outputs::is_taken,
    support::{Folder, agent},
};

fn refusal(client: &mut FakeClient) -> String {
    match client.receive() {
        Some(from_world::Kind::Refusal(refusal)) => refusal.reason,
        other => panic!("expected a refusal, and got {other:?}"),
    }
}

#[test]
fn a_client_of_another_version_is_told_both() {
    let (_world, address) = Folder::default().host("world duel");
    let mut client = FakeClient::connect(&address);
    client.send(to_world::Kind::Hello(wire::Hello { version: 77, role: Some(viewer()) }));
    let reason = refusal(&mut client);
    assert!(reason.contains(&format!("version {VERSION} ")) && reason.contains("version 77"), "{reason}");
}

#[test]
fn a_browser_is_turned_away() {
    let (_world, address) = Folder::default().host("world duel");
    let mut browser = FakeClient::connect(&address);
    browser.stream.write_all(b"GET / HTTP/1.1\r\n\r\n").unwrap();
    assert!(refusal(&mut browser).contains("is the other end muss?"));
}

#[test]
fn a_node_that_announces_too_large_a_frame_loses_its_seat() {
    let folder = Folder::default();
    let (_world, address) = folder.host("world duel --deadline none");
    let mut client = FakeClient::join(&address, node(&["red-1"]), "").unwrap();
    client.stream.write_all(&(2_u32 << 20).to_be_bytes()).unwrap();
    folder.await_status(&address, |status| !is_taken(status, "red-1"));
}

#[test]
fn spectators_have_a_limit_that_keeps_no_node_out() {
    let (_world, address) = Folder::default().host("world duel --deadline none");
    let listen = || FakeClient::join(&address, Role::Radio(wire::RadioRole {}), "");
    let _spectators: Vec<_> = (0..64).map(|_| listen().unwrap()).collect();
    assert_eq!(listen().err().unwrap(), "it has its limit of 64 viewers and listeners");
    assert!(FakeClient::join(&address, node(&["red-1"]), "").is_ok());
}

#[test]
fn an_agent_says_only_so_much_in_a_tick() {
    let (world, address) = Folder::default().host("world duel --speed max --ticks 3 --json");
    let speech = wire::Speech { agent: Some(0), text: "(tell :sender blue-1)".into(), group: None };
    let mut client = FakeClient::join(&address, node(&["blue-1", "red-1"]), "").unwrap();
    client.play(|_, _, answer| answer.speeches = vec![speech.clone(); 100]);
    assert_eq!(agent(&world.finish().json(), "blue-1")["messages_sent"], 3 * Speech::MAX_PER_TICK);
}
