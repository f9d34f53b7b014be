//! Files that the release wrote, and frames that it sent.

use std::{
    io::{Read, Write},
    net::TcpStream,
};

use muss_protocol::{
    Briefing,
    wire::{FromWorld, ToWorld, from_world},
};
use prost::Message;

use crate::{assert_no_brain_failed, support::PATIENCE, users_folder};

const TO_WORLD: &[u8] = include_bytes!("files/stored/link/to-world.frames");
const FROM_WORLD: &[u8] = include_bytes!("files/stored/link/from-world.frames");

#[test]
fn stored_scenarios_and_brains_play() {
    let folder = users_folder();
    let starters = ["clips.clp", "lua.lua", "goap.lua", "tree.xml"].map(|file| format!("starters/{file}"));
    for brain in starters.iter().map(String::as_str).chain(["veteran.clp", "champion.gp"]) {
        folder.run(&format!("check stored/{brain}")).ok();
        let summary = folder.run(&format!("run duel --brain blue=stored/{brain} --in-process --json")).json();
        assert_no_brain_failed(&summary);
        assert!(summary["agents"][0]["messages_sent"].as_u64() > Some(0), "{brain}: {summary}");
    }
    for line in ["stored/battle.lua", "stored/starters --brain blue=classic", "tanks.lua --set brain=stored/tank.lua"] {
        assert_no_brain_failed(&folder.run(&format!("run {line} --in-process --ticks 60 --json")).json());
    }
}

#[test]
fn stored_recordings_verify_and_open_in_every_tool() {
    let folder = users_folder();
    for (name, ticks) in [("match", 210), ("tanks", 150)] {
        assert_eq!(folder.run(&format!("replay stored/{name}.mcap --verify --json")).json()["ticks"], ticks);
        folder.run(&format!("report stored/{name}.mcap")).ok();
        assert!(folder.read(&format!("stored/{name}.html")).contains("<svg"));
        folder.run(&format!("sniff stored/{name}.mcap --diagram {name}.svg --pcap {name}.pcap")).ok();
        assert!(folder.read(&format!("{name}.svg")).contains("<svg"));
    }
}

#[test]
fn a_stored_capture_is_read() {
    let messages = users_folder().run("sniff stored/radio.pcap --json").json_lines();
    assert!(messages.len() == 5 && messages.iter().all(|message| message["sender"].is_string()), "{messages:?}");
}

#[test]
fn a_stored_checkpoint_resumes() {
    let result = users_folder().run("evolve --resume --out stored/champion.gp --generations 3 --json").json();
    assert_eq!(result["generations"], 3);
}

/// Its soldiers stand still, so that no mended behaviour changes its rows.
#[test]
fn a_stored_batch_resumes() {
    let folder = users_folder();
    let before = folder.read("stored/batch.csv");
    let batch = "batch duel --brain blue=idle --brain red=idle --ticks 30 --sweep loss=0.5 --out stored/batch.csv";
    folder.run(&format!("{batch} --seeds 1..5")).ok();
    let after = folder.read("stored/batch.csv");
    assert_eq!(after.lines().count(), 6);
    assert!(before.lines().zip(after.lines()).all(|(before, after)| after.starts_with(before)), "{after}");
}

#[test]
fn stored_keys_admit_their_holders() {
    let folder = users_folder();
    let (_world, address) = folder.host("world duel --keys stored/keys.txt");
    let keys = folder.read("stored/keys.txt");
    let holders: Vec<_> = keys.lines().filter_map(|line| line.split_once(" = ")).collect();
    assert_eq!(holders.len(), 4);
    for (_, key) in holders {
        folder.run(&format!("status --world {address} --key {key}")).ok();
    }
    folder.run(&format!("status --world {address} --key not-one-of-them")).fails(1, &["key"]);
}

/// Splits captured bytes into frames, each with its four bytes of length.
fn frames(mut bytes: &[u8]) -> Vec<&[u8]> {
    let mut frames = Vec::new();
    while let Some(length) = bytes.first_chunk() {
        let (frame, rest) = bytes.split_at(4 + u32::from_be_bytes(*length) as usize);
        frames.push(frame);
        bytes = rest;
    }
    frames
}

/// A field that had lost its number or its type would be dropped on the way.
#[test]
fn captured_frames_are_decoded_and_encoded_without_loss() {
    for frame in frames(TO_WORLD) {
        assert_eq!(muss_protocol::link::encode(&ToWorld::decode(&frame[4..]).unwrap()), frame);
    }
    let mut briefings = Vec::new();
    for frame in frames(FROM_WORLD) {
        let message = FromWorld::decode(&frame[4..]).unwrap();
        assert_eq!(muss_protocol::link::encode(&message), frame);
        if let Some(from_world::Kind::Briefing(briefing)) = message.kind {
            briefings.push(Briefing::try_from(briefing).unwrap());
        }
    }
    assert!(briefings.len() == 1 && briefings[0].seats.len() == 2);
}

#[test]
fn a_released_node_s_hello_is_welcomed() {
    let folder = users_folder();
    let (_world, address) = folder.host("world duel");
    let mut stream = TcpStream::connect(address).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    stream.write_all(frames(TO_WORLD)[0]).unwrap();
    let mut length = [0; 4];
    stream.read_exact(&mut length).unwrap();
    let mut body = vec![0; u32::from_be_bytes(length) as usize];
    stream.read_exact(&mut body).unwrap();
    let answer = FromWorld::decode(&body[..]).unwrap().kind;
    assert!(matches!(&answer, Some(from_world::Kind::Welcome(welcome)) if welcome.agents == [0, 1]), "{answer:?}");
}
