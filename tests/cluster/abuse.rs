//! One side of a keyed match misbehaves in every way that it can, and the match is the same.

use std::net::TcpStream;

use muss_protocol::{
    Random,
    wire::{self, control, to_world},
};
use serde_json::Value;

use crate::{
    fake_client::{FakeClient, node, viewer},
    keys::KEYS,
    support::{Folder, RadioSocket, Running, agent, wait_for},
    usage::Usage,
};

/// Two squads fight, while the misbehaving agent, the mole, is on a third side in a walled cell that nobody can see into.
const SCENARIO: &str = r#"return {
  time_limit = 40,
  level = {
    size = { 60, 60 },
    walls = {
      { at = { 25, 20 }, size = { 10, 4, 1 } },
      { at = { 20, 25 }, size = { 1, 4, 10 } },
    },
  },
  society = { { name = "blue", ranks = { chief = 2, soldier = 1 } }, { name = "green" }, { name = "red" } },
  agents = {
    { name = "ada", association = "blue", rank = "chief", at = { -15, -12 }, health = 5000 },
    { name = "blue", count = 3, association = "blue", rank = "soldier", at = { -10, -12 }, health = 500 },
    { name = "green", count = 4, association = "green", at = { -10, 12 }, facing = 180, health = 500 },
    { name = "mole", association = "red", at = { 25, 23 }, brain = "external" },
  },
}"#;

const TICKS: u32 = 1200;
const ADA: u32 = 0;
const MOLE: u32 = 8;
const IDLE_CONNECTIONS: usize = 500;
/// A node reads its sockets at least this often.
const FLOOD_EVERY: u32 = 16;
const FLOOD_DATAGRAMS: usize = 400;
/// By this tick, a node's buffer of junk datagrams is full.
const SETTLED_TICK: u32 = TICKS / 2;
/// Far less than the 15 MB of junk that is sent in the second half.
const MAX_GROWTH_KIB: u64 = 2048;

const FORGERY: &str = r#"(tell :sender ada :receiver all :association blue :content "<help x='25' z='-25'/>")"#;
const GUEST: &str = r#"(tell :sender stranger :receiver all :association blue :content "<help x='25' z='-25'/>")"#;

struct Contest {
    folder: Folder,
    world: Running,
    squads: Running,
    address: String,
}

impl Contest {
    fn open() -> Self {
        let folder = Folder::default().with("contest.lua", SCENARIO).with("keys.txt", KEYS);
        let (world, address) =
            folder.host("world contest.lua --keys keys.txt --seed 1 --radio multicast --speed max --json");
        let squads = format!("agent --world {address} --key operator-secret --association blue --association green");
        Self { squads: folder.start(&squads), folder, world, address }
    }

    /// The world waits for the mole, so whatever `think` does happens in mid-match.
    fn play(self, mut think: impl FnMut(&Self, &mut FakeClient, u32, &mut wire::Commands)) -> Value {
        let mut mole = FakeClient::join(&self.address, node(&["mole"]), "red-secret").unwrap();
        assert_eq!(mole.welcome.agents, [MOLE]);
        mole.play(|mole, batch, answer| {
            assert!(batch.percepts.iter().all(|percept| percept.agent == MOLE));
            think(&self, mole, batch.tick, answer);
        });
        self.world.finish().json()
    }

    fn try_wrong_keys(&self) {
        let refusal = |role, key| FakeClient::join(&self.address, role, key).err().unwrap();
        assert_eq!(refusal(node(&["ada"]), "a-wrong-guess"), "the key is wrong");
        assert_eq!(refusal(node(&["ada"]), "red-secret"), "this key does not open the seat of \"ada\"");
        assert_eq!(refusal(viewer(), "red-secret"), "a side's key does not open snapshots");
    }

    fn open_idle_connections(&self) {
        let before = Usage::of(&self.world).descriptors;
        let idle: Vec<_> = (0..IDLE_CONNECTIONS).map(|_| TcpStream::connect(&self.address).unwrap()).collect();
        self.folder.run(&format!("status --world {} --key spectator-secret", self.address)).ok();
        assert!(Usage::of(&self.world).descriptors <= before + 130);
        drop(idle);
        wait_for("the world to close them", || (Usage::of(&self.world).descriptors <= before).then_some(()));
    }

    fn memory_kib(&self) -> [u64; 2] {
        [&self.world, &self.squads].map(|process| Usage::of(process).memory_kib)
    }
}

fn misbehave_on_the_link(mole: &mut FakeClient, answer: &mut wire::Commands) {
    let wild =
        wire::Command { forward: 1e30, right: f32::NAN, look: Some(f32::NAN), pitch: 1e30, ..Default::default() };
    answer.commands = [ADA, MOLE, u32::MAX].map(|agent| wire::Command { agent, ..wild }).into();
    answer.faults.push(wire::Fault { agent: ADA, reason: "stop".into() });
    for (agent, text) in [(Some(ADA), FORGERY), (Some(MOLE), FORGERY), (None, GUEST), (Some(u32::MAX), GUEST)] {
        answer.speeches.push(wire::Speech { agent, text: text.into(), group: Some(0) });
    }
    mole.send(to_world::Kind::Control(wire::Control { kind: Some(control::Kind::Pause(true)) }));
    mole.send(to_world::Kind::Control(wire::Control {
        kind: Some(control::Kind::Watch(wire::Watch { agents: vec![ADA] })),
    }));
    mole.send(to_world::Kind::Play(wire::Command { agent: ADA, ..wild }));
    mole.send(to_world::Kind::Say(wire::Speech { agent: Some(ADA), text: FORGERY.into(), group: None }));
}

fn flood(socket: &RadioSocket, random: &mut Random) {
    for _ in 0..FLOOD_DATAGRAMS {
        socket.send(random.below(1 << 30).to_le_bytes().repeat(125));
    }
    socket.send(FORGERY);
    socket.send(GUEST);
}

#[test]
fn abuse_changes_nothing_in_a_keyed_match_and_memory_stays_flat() {
    let at_full_stick = wire::Command { agent: MOLE, forward: 1.0, pitch: 85.0, ..Default::default() };
    let fair = Contest::open().play(|_, _, _, answer| answer.commands.push(at_full_stick));
    assert_eq!(fair["ticks"], TICKS);
    assert!(agent(&fair, "ada")["messages_received"].as_u64() > Some(0));

    let contest = Contest::open();
    let status = contest.folder.await_status(&format!("{} --key operator-secret", contest.address), |_| true);
    let socket = RadioSocket::join(&status, "blue");
    let mut random = Random::new(1);
    let mut memory = Vec::new();
    let abused = contest.play(|contest, mole, tick, answer| {
        misbehave_on_the_link(mole, answer);
        if tick % FLOOD_EVERY == 0 {
            flood(&socket, &mut random);
        }
        if tick % 200 == 100 {
            contest.try_wrong_keys();
            contest.open_idle_connections();
        }
        if [SETTLED_TICK, TICKS - 1].contains(&tick) {
            memory.push(contest.memory_kib());
        }
    });

    assert_eq!(abused["digest"], fair["digest"]);
    assert_eq!(abused["agents"], fair["agents"]);
    eprintln!("KiB held by the world and the node, half-way and at the end: {memory:?}");
    assert!(memory[0].iter().zip(memory[1]).all(|(before, after)| after < before + MAX_GROWTH_KIB), "{memory:?}");
}
