//! What a contestant, who has one side's key, cannot do to a match.

mod shares;
mod sizes;
mod time;

use std::net::Shutdown;

use muss_protocol::wire::{self, from_world, hello::Role, to_world};

use crate::{
    fake_client::{FakeClient, node, viewer},
    keys::KEYS,
    outputs::is_taken,
    support::{Folder, Running},
};

const BLUE: u32 = 0;
const RED: u32 = 1;

/// A duel between two who stand still. The tests play red, with red's key.
struct Final {
    world: Running,
    address: String,
    folder: Folder,
}

impl Final {
    fn open(options: &str) -> Self {
        let folder = Folder::default().with("keys.txt", KEYS);
        let line = format!("world duel --brain blue=idle --brain red=idle --keys keys.txt --json {options}");
        let (world, address) = folder.host(&line);
        Self { world, address, folder }
    }

    fn start_node(&self, side: &str, options: &str) -> Running {
        self.folder.start(&format!("agent --world {} --key {side}-secret {options}", self.address))
    }

    fn join(&self, role: Role, holder: &str) -> Result<FakeClient, String> {
        FakeClient::join(&self.address, role, &format!("{holder}-secret"))
    }

    fn red(&self) -> FakeClient {
        self.join(node(&["red-1"]), "red").unwrap()
    }

    fn as_operator(&self) -> String {
        format!("{} --key operator-secret", self.address)
    }

    fn await_seat(&self, name: &str) {
        self.folder.await_status(&self.as_operator(), |status| is_taken(status, name));
    }
}

fn radio() -> Role {
    Role::Radio(wire::RadioRole {})
}

fn say(client: &mut FakeClient, agent: u32, text: &str) -> String {
    client.send(to_world::Kind::Say(wire::Speech { agent: Some(agent), text: text.into(), group: None }));
    loop {
        if let from_world::Kind::Said(said) = client.receive().expect("the world answers") {
            return said.refusal;
        }
    }
}

/// Waits until the world has handled all that this client has sent.
fn leave(mut client: FakeClient) {
    client.stream.shutdown(Shutdown::Write).unwrap();
    while client.receive().is_some() {}
}

#[test]
fn the_radio_is_not_multicast_where_the_other_side_could_listen() {
    let contest = Final::open("");
    assert_eq!(contest.red().welcome.groups, []);
    let asked_for = Final::open("--radio multicast");
    assert_eq!(asked_for.red().welcome.groups.len(), 1);
    asked_for.world.await_error("each side can read the other's radio");
}

#[test]
fn spectators_get_the_worlds_own_chart() {
    let contest = Final::open("--deadline none");
    let mut red = contest.red();
    let forged = wire::Chart { columns: 8, rows: 1, cell: 99.0, blocked: vec![0xff], ..Default::default() };
    red.send(to_world::Kind::Ready(wire::Ready { match_number: 1, chart: Some(forged) }));
    leave(red);
    let mut spectator = contest.join(viewer(), "spectator").unwrap();
    let chart = std::iter::from_fn(|| spectator.receive()).find_map(|frame| match frame {
        from_world::Kind::Chart(chart) => Some(chart),
        _ => None,
    });
    let plan = muss::LineupOptions::default().lineup("duel", &muss::Silent).unwrap().plan(1).unwrap();
    assert_eq!(chart, Some(muss::Arena::new(plan).unwrap().crew().chart()));
}

#[test]
fn only_the_operator_resets_a_world() {
    let contest = Final::open("--matches on-request --seed 5 --deadline none");
    for (holder, seed) in [("red", 6), ("operator", 7)] {
        let mut client = contest.join(node(&["red-1"]), holder).unwrap();
        client.send(to_world::Kind::Reset(wire::Reset { seed }));
        leave(client);
    }
    let summaries = contest.world.interrupt().json_lines();
    assert_eq!(summaries.iter().map(|summary| &summary["seed"]).collect::<Vec<_>>(), [5, 7]);
}

#[test]
fn a_message_from_an_agent_that_does_not_exist_is_refused() {
    let contest = Final::open("--deadline none");
    let mut listener = contest.join(radio(), "red").unwrap();
    assert!(say(&mut listener, u32::MAX, "(tell :sender red-1)").contains(":sender must be"));
    assert_eq!(say(&mut listener, RED, "(tell :sender red-1)"), "");
}
