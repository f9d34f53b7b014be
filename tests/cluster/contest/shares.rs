//! A contestant shuts nobody out.

use std::net::{SocketAddr, TcpStream};

use muss_protocol::{
    link::{Key, VERSION},
    wire::{self, from_world, hello::Role, to_world},
};
use socket2::{Domain, Socket, Type};

use super::{BLUE, Final, RED, radio, say};
use crate::{
    fake_client::{FakeClient, node, viewer},
    keys::KEYS,
    support::{Folder, wait_for},
};

/// Joins until it is refused, and returns the clients and the reason.
fn join_until_refused(contest: &Final, role: &Role, holder: &str) -> (Vec<FakeClient>, String) {
    let mut clients = Vec::new();
    loop {
        match contest.join(role.clone(), holder) {
            Ok(client) => clients.push(client),
            Err(reason) => return (clients, reason),
        }
    }
}

#[test]
fn each_key_has_its_own_share_of_listeners_and_doctors() {
    let contest = Final::open("--deadline none");
    let (_listeners, reason) = join_until_refused(&contest, &radio(), "red");
    assert_eq!(reason, "this key has its limit of 8 viewers and listeners");
    let (_viewers, reason) = join_until_refused(&contest, &viewer(), "spectator");
    assert_eq!(reason, "this key has its limit of 64 viewers and listeners");
    let doctor = Role::Probe(wire::ProbeRole {});
    let (_doctors, reason) = join_until_refused(&contest, &doctor, "red");
    assert_eq!(reason, "this key has its limit of 8 doctors");

    for (role, holder) in [(radio(), "blue"), (viewer(), "operator"), (doctor, "blue"), (node(&["red-1"]), "red")] {
        assert_eq!(contest.join(role, holder).err(), None);
    }
}

#[test]
fn each_side_has_its_own_share_of_nodes() {
    let scenario = r#"
      local society = { { name = "blue" }, { name = "red" } }
      for side = 3, 200 do society[side] = { name = "side" .. side } end
      return { level = { size = { 40, 40 } }, society = society, agents = {
        { name = "blue", association = "blue", at = { 9, 9 } }, { name = "red", count = 4, association = "red" } } }"#;
    let folder = Folder::default().with("keys.txt", KEYS).with("many.lua", scenario);
    let (_world, address) = folder.host("world many.lua --keys keys.txt --deadline none");
    let join = |name: &str, key| FakeClient::join(&address, node(&[name]), key);
    let _nodes = ["red-1", "red-2", "red-3"].map(|name| join(name, "red-secret").unwrap());
    assert_eq!(join("red-4", "red-secret").err().unwrap(), "this key has its limit of 3 nodes");
    assert_eq!(join("blue", "blue-secret").err(), None);
}

#[test]
fn a_key_that_connects_without_pause_must_wait_and_no_other() {
    let contest = Final::open("");
    let status = || Role::Status(wire::StatusRole {});
    let reason = wait_for("a refusal", || (0..100).find_map(|_| contest.join(status(), "red").err()));
    assert_eq!(reason, "this key connects too often");
    assert_eq!(contest.join(status(), "blue").err(), None);
    wait_for("red to be let in again", || contest.join(status(), "red").ok());
}

#[test]
fn a_side_that_fills_its_queue_of_messages_leaves_the_others_theirs() {
    let contest = Final::open("--deadline none");
    let mut red = contest.join(radio(), "red").unwrap();
    let refusal = (0..100).map(|_| say(&mut red, RED, "(tell :sender red-1)")).find(|refusal| !refusal.is_empty());
    assert_eq!(refusal.unwrap(), "too many messages wait for the next tick");
    for holder in ["blue", "operator"] {
        assert_eq!(say(&mut contest.join(radio(), holder).unwrap(), BLUE, "(tell :sender blue-1)"), "");
    }
}

#[test]
fn idle_connections_from_one_host_do_not_push_out_the_handshake_of_another() {
    let contest = Final::open("");
    let world: SocketAddr = contest.address.parse().unwrap();
    let mut blue = FakeClient::connect(&contest.address);
    blue.send(to_world::Kind::Hello(wire::Hello { version: VERSION, role: Some(node(&["blue-1"])) }));
    let Some(from_world::Kind::Challenge(challenge)) = blue.receive() else { panic!("a challenge comes first") };

    let from_other_host = |_| {
        let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
        socket.bind(&SocketAddr::from(([127, 0, 0, 2], 0)).into()).unwrap();
        socket.connect(&world.into()).unwrap();
        TcpStream::from(socket)
    };
    let mut idle: Vec<_> = (0..128).map(from_other_host).collect();
    let mut oldest = FakeClient { stream: idle.remove(0), welcome: Default::default() };
    assert_eq!(oldest.receive(), None);

    blue.send(to_world::Kind::Proof(wire::Proof { mac: Key::new("blue-secret").prove(&challenge.nonce) }));
    assert!(matches!(blue.receive(), Some(from_world::Kind::Welcome(_))));
}
