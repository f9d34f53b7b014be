//! The multicast radio, heard and used from outside.

use muss_protocol::kqml::Message;

use crate::{
    scene::Scene,
    support::{Folder, RadioSocket, agent, can_run},
};

#[test]
fn a_plain_socket_hears_its_associations_kqml_and_nothing_of_anothers() {
    let folder = Folder::default();
    let (world, address) = folder.host("world squads --speed max --ticks 600 --json");
    let blue = RadioSocket::join(&folder.await_status(&address, |_| true), "blue");
    let nodes = ["blue", "red"].map(|side| folder.start(&format!("agent --world {address} --association {side}")));
    let heard = std::thread::scope(|scope| {
        let heard = scope
            .spawn(|| std::iter::repeat_with(|| blue.receive()).take_while(|text| text != "over").collect::<Vec<_>>());
        for node in nodes {
            node.finish();
        }
        blue.send("over");
        heard.join().unwrap()
    });
    let summary = world.finish().json();
    let sent_by = |side| {
        (1..=6)
            .map(|number| agent(&summary, &format!("{side}-{number}"))["messages_sent"].as_u64().unwrap())
            .sum::<u64>()
    };
    assert!(sent_by("blue") > 0 && sent_by("red") > 0);
    assert_eq!(heard.len() as u64, sent_by("blue"));
    for message in heard.iter().map(|text| Message::parse(text).unwrap()) {
        assert!(message.sender().unwrap().starts_with("blue-") && message.text("association") == Some("blue"));
    }
}

#[test]
fn at_least_99_in_100_messages_arrive_by_multicast() {
    let summary = Folder::default().run("run --processes agent --ticks 900 --json").json();
    let count = |name| summary["radio"][name].as_u64().unwrap();
    assert!(count("by_multicast") > 1000 && count("repaired") * 99 <= count("by_multicast"), "{}", summary["radio"]);
}

#[test]
fn a_guests_help_call_brings_a_soldier_and_junk_is_counted_and_dropped() {
    for call in [
        "(tell :sender guest :receiver all :content \"<help pos_x='30' pos_z='-20'/>\")",
        "<msg><from>guest</from><to>All</to><context>Info</context><content><help pos_x=30 pos_z=-20 /></content></msg>",
    ] {
        // She stands still until called, and speaks up when she sees who is at the place.
        let scene = Scene::default().blue(
            "ada",
            [0.0, 0.0],
            "brain = 'classic', task = { hold = true }, sight = { range = 5 }",
        );
        let folder = scene.red("grunt", [31.0, -21.0], "health = 1e6").and("time_limit = 86400").save();
        let (launcher, address) = folder.host("run scene.lua --speed 10 --deadline none --json");
        let blue = RadioSocket::join(&folder.await_tick(&address, 1), "blue");
        for junk in [&b"(tell :content"[..], b"\xff\xfe", b"", &[b'('; 1400]] {
            blue.send(junk);
        }
        blue.send("(tell :sender ada :content \"a forgery\")");
        blue.send(call);
        blue.await_message("<enemy name='grunt'");
        let summary = launcher.interrupt().json();
        assert_eq!(
            (&summary["radio"]["malformed"], &agent(&summary, "ada")["messages_received"]),
            (&4.into(), &1.into())
        );
    }
}

/// Runs this file's other tests in a new network namespace, between two shell commands.
fn pass_in_a_namespace(before: &str, after: &str) -> Option<String> {
    let unshare = ["unshare", "--user", "--map-root-user", "--net"];
    if !can_run(&[&unshare[..], &["sh", "-c", before]].concat()) {
        return None;
    }
    let script = format!("{before} && \"$0\" radio:: --skip namespace && {after}");
    let tests = std::env::current_exe().unwrap();
    let arguments = [&unshare[1..], &["sh", "-c", &script, tests.to_str().unwrap()]].concat();
    let out = Folder::default().spawn(unshare[0], &arguments).finish().ok().out;
    assert!(out.contains("3 passed"), "{out}");
    Some(out)
}

#[test]
fn the_radio_works_in_a_namespace_with_only_loopback() {
    pass_in_a_namespace("ip link set lo up", "true");
}

#[test]
fn no_packet_leaves_a_namespace_by_its_default_route() {
    // With no IPv6 address, the kernel itself has nothing to say on the link.
    let before = "ip link set lo up && ip link add way type veth peer name end \
        && ip link set way addrgenmode none && ip link set end addrgenmode none \
        && ip address add 192.0.2.2/24 dev way && ip link set way up && ip link set end up \
        && ip route add default via 192.0.2.1";
    if let Some(out) = pass_in_a_namespace(before, "ip -json -statistics link show way") {
        let link: serde_json::Value = serde_json::from_str(out.lines().last().unwrap()).unwrap();
        assert_eq!(link[0]["stats64"]["tx"]["packets"], 0);
    }
}
