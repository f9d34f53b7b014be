//! `muss doctor` names what is really wrong.

use serde_json::Value;

use crate::{
    lan::{Lan, WORLD},
    support::{Finished, Folder, Running},
};

const MULTICAST: &str = "ip daddr 224.0.0.0/4";

fn check(finished: &Finished, name: &str) -> Value {
    let report: Value = serde_json::from_str(&finished.out).unwrap_or_else(|_| panic!("{finished:#?}"));
    report["checks"].as_array().unwrap().iter().find(|check| check["check"] == name).unwrap().clone()
}

/// Asserts that the doctor failed, and that this check's cause or help contains each of `words`.
#[track_caller]
pub(crate) fn assert_blames(finished: &Finished, name: &str, words: &[&str]) {
    let check = check(finished, name);
    assert_eq!(check["verdict"], "failed", "{check}");
    assert!(words.iter().all(|words| format!("{} {}", check["cause"], check["help"]).contains(words)), "{check}");
    finished.fails(1, &[name]);
}

fn world_on_a_lan() -> Option<(Running, Lan)> {
    let lan = Lan::new(3, Folder::default())?;
    Some((lan.start_world("duel"), lan))
}

/// Runs `muss doctor` on host 1.
fn run_doctor(lan: &Lan, options: &str) -> Finished {
    lan.start(1, &format!("doctor --json --world {WORLD} {options}")).finish()
}

#[test]
fn a_healthy_network_passes_both_ways() {
    let Some((_world, lan)) = world_on_a_lan() else { return };
    let finished = run_doctor(&lan, "").ok();
    let multicast = check(&finished, "multicast");
    assert_eq!(
        multicast["found"],
        "on eth0 (192.168.1.21), 20 of 20 pings reached the world and 20 of 20 came from it"
    );
    assert_eq!(multicast["verdict"], "ok");
    assert_eq!(check(&finished, "link")["verdict"], "ok");
    assert!(check(&finished, "graphics")["found"].is_string());
}

#[test]
fn a_firewall_is_placed_on_the_right_machine() {
    let Some((_world, lan)) = world_on_a_lan() else { return };
    for (host, hook, rule, cause) in [
        (1, "input", "", "a firewall on this machine"),
        (1, "input", "ip saddr != 192.168.1.21", "a firewall on this machine"),
        (1, "output", "", "the firewall or the interface of this machine"),
        (0, "input", "", "a firewall on the world's machine"),
        (0, "input", "ip saddr != 192.168.1.20", "a firewall on the world's machine"),
    ] {
        lan.firewall(host, hook, &format!("{MULTICAST} {rule} drop"));
        assert_blames(&run_doctor(&lan, ""), "multicast", &[cause, "allow UDP to 239.0.0.0/8"]);
        lan.on(host, "nft flush ruleset");
    }
}

#[test]
fn a_switch_that_drops_multicast_is_blamed() {
    let Some((_world, lan)) = world_on_a_lan() else { return };
    lan.on_switch("ip link set eth0 type bridge mcast_snooping 0");
    lan.on_switch("for port in eth0-0 eth0-1; do bridge link set dev $port mcast_flood off; done");
    assert_blames(&run_doctor(&lan, ""), "multicast", &["the network between", "IGMP"]);
}

#[test]
fn the_wrong_interface_is_named_with_the_right_one() {
    let Some((_world, lan)) = world_on_a_lan() else { return };
    lan.add_network("eth1", "10.9.9");
    let words = ["eth1 (10.9.9.21) does not lead to the world", "eth0 (192.168.1.21) does", "drop --interface"];
    assert_blames(&run_doctor(&lan, "--interface eth1"), "multicast", &words);
}

#[test]
fn a_router_and_address_translation_are_told_apart() {
    let Some((_world, lan)) = world_on_a_lan() else { return };
    lan.add_network("eth1", "10.9.9");
    lan.on(0, "ip link delete eth1; ip route add default via 192.168.1.22");
    lan.on(1, "ip link delete eth0; ip route add default via 10.9.9.22");
    lan.on(2, "echo 1 > /proc/sys/net/ipv4/ip_forward");
    assert_blames(&run_doctor(&lan, ""), "multicast", &["outside the subnet of the interface eth1", "one subnet"]);
    lan.on(2, "nft 'table ip nat { chain out { type nat hook postrouting priority 100; masquerade; }; }'");
    assert_blames(&run_doctor(&lan, ""), "multicast", &["sees 10.9.9.21 as 192.168.1.22", "Docker", "--network host"]);
}

#[test]
fn a_world_on_loopback_or_behind_a_firewall_is_explained() {
    let Some(lan) = Lan::new(2, Folder::default()) else { return };
    let _world = lan.start(0, "world duel");
    lan.await_status(|_| true);
    assert_blames(&run_doctor(&lan, ""), "link", &["--listen 0.0.0.0"]);
    lan.firewall(0, "input", "tcp dport 7700 reject with icmpx admin-prohibited");
    assert_blames(&run_doctor(&lan, ""), "link", &["firewall", "TCP"]);
}

#[test]
fn with_no_world_it_tests_this_machine_alone() {
    let Some(lan) = Lan::new(1, Folder::default()) else { return };
    let report = lan.start(0, "doctor").finish().ok().out;
    assert!(report.contains("note   link: no world answers at 127.0.0.1:7700"), "{report}");
    assert!(report.contains("ok     multicast: on lo (127.0.0.1), this machine heard 20 of its own 20"), "{report}");
}
