//! Other people's programs read what we write: Wireshark, pykqml, mcap and pandas.

use std::{fs, net::UdpSocket};

use serde_json::json;

use crate::{
    DRILL, Drill, column, recorded,
    support::{Finished, Folder, RadioSocket, can_run, wait_for},
};

const DISSECTOR: &str = concat!("lua_script:", env!("CARGO_MANIFEST_DIR"), "/deploy/kqml.lua");
const AWKWARD: &str = "a \"quote\", 'another',\na back\\slash, (brackets) and Ελληνικά 漢字";

fn python() -> String {
    std::env::var("MUSS_TEST_PYTHON").unwrap_or("python3".into())
}

fn run_script(folder: &Folder, script: &str, arguments: &[&str]) -> Finished {
    let script = format!("{}/tests/inspection/{script}", env!("CARGO_MANIFEST_DIR"));
    folder.spawn(python(), &[&[script.as_str()], arguments].concat()).finish()
}

/// The values of these fields, for each packet that the dissector accepts.
fn dissect(folder: &Folder, file: &str, fields: &[&str]) -> Vec<Vec<String>> {
    let mut arguments = vec!["-n", "-X", DISSECTOR, "-r", file, "-Y", "kqml", "-T", "json"];
    arguments.extend(fields.iter().flat_map(|field| ["-e", field]));
    let packets = folder.spawn("tshark", &arguments).finish().json();
    let values = |layers: &serde_json::Value| {
        fields.iter().map(|field| layers[field][0].as_str().unwrap_or("").into()).collect()
    };
    packets.as_array().unwrap().iter().map(|packet| values(&packet["_source"]["layers"])).collect()
}

fn sorted<T: Ord>(mut values: Vec<T>) -> Vec<T> {
    values.sort();
    values
}

#[test]
fn the_sniffer_the_recording_and_tshark_show_the_same_whole_match() {
    if !(can_run(&["tshark", "--version"]) && can_run(&["dumpcap", "-i", "lo", "-L"])) {
        return;
    }
    let folder = Folder::default();
    let (world, address) = folder.host("world squads --json --speed 40 --deadline none --record match.mcap");
    let status = folder.await_tick(&address, 0);
    let groups = ["blue", "red"].map(|side| status["groups"][side].as_str().unwrap().split_once(':').unwrap());
    let probe = UdpSocket::bind("127.0.0.1:0").unwrap();
    let own_port = probe.local_addr().unwrap().port();
    let filter = format!("udp and (dst host {} or dst host {} or dst port {own_port})", groups[0].0, groups[1].0);
    let capture = folder.spawn("dumpcap", &["-q", "-i", "lo", "-B", "32", "-f", &filter, "-w", "radio.pcapng"]);
    let await_capture = |word: &str| {
        wait_for("dumpcap", || {
            probe.send_to(word.as_bytes(), ("127.0.0.1", own_port)).unwrap();
            String::from_utf8_lossy(&fs::read(folder.path("radio.pcapng")).ok()?).contains(word).then_some(())
        })
    };
    await_capture("before the match");
    let sniffer = folder.start(&format!("sniff --world {address} --json"));
    sniffer.await_error("listening to");
    let _nodes = ["blue", "red"].map(|side| folder.start(&format!("agent --world {address} --association {side}")));
    let summary = world.finish().json();
    let live = sniffer.finish();
    await_capture("after the match");
    capture.interrupt();

    assert!(!live.err.contains("through the link"), "{}", live.err);
    let kept = folder.run("sniff match.mcap --json --pcap written.pcap").json_lines();
    assert!(summary["radio"]["sent"] == kept.len() && kept.len() > 50 && summary["ended"] != "interrupted");
    let parts = |rows: &[serde_json::Value]| {
        let keys = ["raw", "association", "performative", "sender", "receiver", "content"];
        sorted(rows.iter().map(|row| keys.map(|key| row[key].as_str().unwrap().to_owned()).to_vec()).collect())
    };
    assert_eq!(parts(&live.json_lines()), parts(&kept));
    assert_eq!(parts(&folder.run("sniff radio.pcapng --json").json_lines()), parts(&kept));
    let fields = ["kqml.text", "kqml.association", "kqml.performative", "kqml.sender", "kqml.receiver", "kqml.content"];
    for file in ["radio.pcapng", "written.pcap"] {
        assert_eq!(sorted(dissect(&folder, file, &fields)), parts(&kept), "{file}");
    }
}

#[test]
fn the_dissector_reads_every_form_of_value_and_marks_what_is_malformed() {
    if !can_run(&["tshark", "--version"]) {
        return;
    }
    let drill = Drill::start("");
    let socket = RadioSocket::join(&drill.status, "red");
    let group = drill.status["groups"]["red"].as_str().unwrap();
    let values = [r#""a \"b\" \\ é""#, "#3\"é)", "#2\"éé", "(a (b) ())", "'|a b|", "\"open", &"(".repeat(99)];
    let sniffer = drill.folder.start(&format!("sniff --group {group} --json --count {} --pcap odd.pcap", values.len()));
    sniffer.await_error("listening to");
    for value in values {
        socket.send(format!("(TELL :Content {value})"));
    }
    let ours = sniffer.finish().json_lines();
    let theirs = dissect(&drill.folder, "odd.pcap", &["kqml.content", "_ws.expert.message"]);
    assert_eq!(theirs.iter().map(|fields| fields[0].clone()).collect::<Vec<_>>(), column(&ours, "content"));
    let marked: Vec<_> = theirs.iter().map(|fields| fields[1].as_str()).skip(5).collect();
    assert_eq!(marked, ["a string is not closed", "values nest too deep"]);
}

#[test]
fn the_dissector_gives_the_names_in_fipas_form() {
    if !can_run(&["tshark", "--version"]) {
        return;
    }
    let drill = Drill::start("--record match.mcap");
    let sender = "( AGENT-IDENTIFIER :name \"Jo@host\" )";
    drill
        .say(&format!("(cfp :sender {sender} :receiver (set ada bob) :conversation-id c1)"), "--association blue")
        .ok();
    let (folder, _) = drill.stop_after(3);
    folder.run("sniff match.mcap --pcap fipa.pcap").ok();
    let fields = ["kqml.sender", "kqml.receiver", "kqml.association", "kqml.conversation_id"];
    assert_eq!(dissect(&folder, "fipa.pcap", &fields), [["Jo@host", "(ada bob)", "blue", "c1"]]);
}

#[test]
fn pykqml_parses_what_we_send_and_we_parse_what_it_writes() {
    if !can_run(&[&python(), "-c", "import kqml"]) {
        return;
    }
    let drill = Drill::of(&DRILL.replace("bob", "Βοβ").replace("blue", "μπλε"), "--record match.mcap");
    let memo = muss_protocol::kqml::Element::new("memo").with("note", AWKWARD).to_string();
    drill.say(&memo, "--as Βοβ").ok();
    drill.say("<memo note=\"back\\slash\">\n</memo>", "--as ada").ok();
    drill.say("(ask-one :sender Zoë :receiver Βοβ :content \"<position/>\")", "--wait --timeout 60").ok();
    drill.say("(achieve :sender \"a \\\"b\\\"\" :receiver ada :content \"<hold/>\")", "--wait --timeout 60").ok();

    let written = run_script(&drill.folder, "kqml_peer.py", &["write", AWKWARD]).json_lines();
    let sniffer = drill.sniff("--json --count 2 --association red");
    let socket = RadioSocket::join(&drill.status, "red");
    for message in column(&written, "raw") {
        socket.send(message);
    }
    assert_eq!(column(&sniffer.finish().json_lines(), "content"), column(&written, "content"));

    let (folder, _) = drill.stop_after(3);
    folder.run("run battle --in-process --brain horde=classic --ticks 1200 --record battle.mcap").ok();
    let sent = ["match.mcap --association μπλε", "battle.mcap"]
        .map(|source| folder.run(&format!("sniff --json {source}")).ok().out);
    let folder = folder.with("sent.jsonl", sent.concat());
    let theirs = run_script(&folder, "kqml_peer.py", &["read", "sent.jsonl"]).json_lines();
    let ours: Vec<_> = sent.concat().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    for key in ["performative", "sender", "receiver", "association", "content"] {
        assert_eq!(column(&theirs, key), column(&ours, key));
    }
    assert!(theirs.len() > 100);
    // The messages of one tick are ordered by speaker, guests first, and not by when they were said.
    let mut notes = column(&theirs, "note");
    notes.retain(|note| !note.is_empty());
    notes.sort();
    assert_eq!(notes, [AWKWARD, "back\\slash"]);
}

#[test]
fn python_reads_a_recording_and_its_tables() {
    if !can_run(&[&python(), "-c", "import mcap, mcap_protobuf, pandas"]) {
        return;
    }
    let (folder, summary) = recorded("squads --ticks 100");
    folder.run("export match.mcap --out tables").ok();
    let read = run_script(&folder, "mcap_peer.py", &["match.mcap", "tables", "tampered.mcap"]).json();
    assert_eq!([&read["version"], &read["counts"]["/tick"], &read["summary"]], [&json!(1), &json!(101), &summary]);
    assert_eq!([&read["counts"]["/radio"], &read["rows"]["messages"]], [&summary["radio"]["sent"]; 2]);
    assert_eq!(read["counts"]["/decision"], read["rows"]["decisions"]);
    assert_eq!(read["numbers"], json!(["tick", "time", "x", "y", "z", "facing", "health", "ammo"]));
    let first = summary["agents"][0]["name"].as_str().unwrap();
    folder.run("replay tampered.mcap --verify").fails(1, &[&format!("tick 40 differs, in {first}'s commands")]);
}
