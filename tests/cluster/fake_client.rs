//! A client that sends whatever a test tells it to.

use std::{
    io::{Read, Write},
    net::TcpStream,
};

use muss_protocol::{
    link::{self, Key, VERSION},
    wire::{self, from_world, hello::Role, to_world},
};
use prost::Message;

use crate::support::PATIENCE;

pub(crate) struct FakeClient {
    pub stream: TcpStream,
    pub welcome: wire::Welcome,
}

/// The role of a node that takes these seats.
pub(crate) fn node(names: &[&str]) -> Role {
    Role::Node(wire::NodeRole { names: names.iter().map(|&name| name.into()).collect(), ..Default::default() })
}

pub(crate) fn viewer() -> Role {
    Role::Viewer(wire::ViewerRole::default())
}

impl FakeClient {
    pub(crate) fn connect(world: &str) -> Self {
        let stream = TcpStream::connect(world).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_nodelay(true).unwrap();
        Self { stream, welcome: Default::default() }
    }

    /// Connects and says hello. A refusal's reason is the error. `key` is used only if the world asks for one.
    pub(crate) fn join(world: &str, role: Role, key: &str) -> Result<Self, String> {
        let mut client = Self::connect(world);
        client.send(to_world::Kind::Hello(wire::Hello { version: VERSION, role: Some(role) }));
        loop {
            match client.receive().expect("the world answers a hello") {
                from_world::Kind::Challenge(challenge) => {
                    client.send(to_world::Kind::Proof(wire::Proof { mac: Key::new(key).prove(&challenge.nonce) }));
                }
                from_world::Kind::Welcome(welcome) => return Ok(Self { welcome, ..client }),
                from_world::Kind::Refusal(refusal) => return Err(refusal.reason),
                other => panic!("the world answered a hello with {other:?}"),
            }
        }
    }

    pub(crate) fn send(&mut self, frame: to_world::Kind) {
        self.stream.write_all(&link::encode(&wire::ToWorld { kind: Some(frame) })).unwrap();
    }

    /// Returns the next frame that is not a heartbeat, or `None` once the world has hung up.
    pub(crate) fn receive(&mut self) -> Option<from_world::Kind> {
        let mut length = [0; 4];
        if let Err(error) = self.stream.read_exact(&mut length) {
            assert_ne!(error.kind(), std::io::ErrorKind::WouldBlock, "the world fell silent");
            return None;
        }
        let mut frame = vec![0; u32::from_be_bytes(length) as usize];
        self.stream.read_exact(&mut frame).unwrap();
        match wire::FromWorld::decode(&frame[..]).unwrap().kind.unwrap() {
            from_world::Kind::Heartbeat(_) => self.receive(),
            frame => Some(frame),
        }
    }

    pub(crate) fn snapshot(&mut self) -> wire::Snapshot {
        loop {
            if let from_world::Kind::Snapshot(snapshot) = self.receive().expect("a snapshot comes") {
                return snapshot;
            }
        }
    }

    /// Plays its seats to the end of a match. `think` fills in each tick's answer.
    pub(crate) fn play(&mut self, mut think: impl FnMut(&mut Self, &wire::Percepts, &mut wire::Commands)) {
        loop {
            match self.receive().expect("the match ends in good order") {
                from_world::Kind::Briefing(wire::Briefing { match_number, .. }) => {
                    self.send(to_world::Kind::Ready(wire::Ready { match_number, chart: None }));
                }
                from_world::Kind::Percepts(batch) => {
                    let mut answer =
                        wire::Commands { match_number: batch.match_number, tick: batch.tick, ..Default::default() };
                    think(self, &batch, &mut answer);
                    // A late answer may find the link closed, with the end of the match still to be read.
                    let frame = wire::ToWorld { kind: Some(to_world::Kind::Commands(answer)) };
                    self.stream.write_all(&link::encode(&frame)).ok();
                }
                from_world::Kind::MatchEnd(_) => return,
                other => panic!("a node was sent {other:?}"),
            }
        }
    }
}
