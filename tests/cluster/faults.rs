//! Nodes that are killed, frozen and cut off.

use std::{thread::sleep, time::Duration};

use muss_protocol::wire::{self, hello::Role};

use crate::{
    fake_client::{FakeClient, node},
    lan::{Lan, WORLD},
    outputs::{digest_in_process, is_taken, number_after, tick},
    support::{Folder, Running, agent, wait_for},
    usage::Usage,
};

/// Two walkers set out side by side on a long patrol. A mind that is kept walks on after a break. A fresh one takes
/// up the route at its nearest place, and so turns back.
const WALK: &str = r#"
local function walker(name, x)
  return { name = name, association = name, at = { x, 0 }, brain = "idle", task = { patrol = { { x, 0 }, { x, 900 } } } }
end
return {
  time_limit = 3600,
  level = { size = { 20, 2000 } },
  society = { { name = "walkers", children = { { name = "steady" }, { name = "shaky" } } } },
  agents = { walker("steady", -5), walker("shaky", 5) },
}"#;

const MISSED: &str = "shaky missed the deadline at tick ";
const GONE: &str = "shaky is gone at tick ";

fn walk_folder() -> Folder {
    Folder::default().with("walk.lua", WALK)
}

/// A match in real time, in which the node of `shaky` is on host 2.
struct Walk {
    world: Running,
    shaky: Running,
    _steady: Running,
    lan: Lan,
}

impl Walk {
    fn start(options: &str) -> Option<Self> {
        let lan = Lan::new(3, walk_folder())?;
        let world = lan.start_world(&format!("walk.lua {options}"));
        let _steady = start_node(&lan, 1, "steady");
        let shaky = start_node(&lan, 2, "shaky");
        lan.await_tick(120);
        Some(Self { world, shaky, _steady, lan })
    }

    /// Waits until the world has freed the silent node's seat. Returns the tick at which the node fell silent.
    fn await_seat_freed(&self) -> u64 {
        let gone = number_after(&self.world, GONE);
        let missed = number_after(&self.world, MISSED);
        eprintln!("the world played ticks {missed} to {gone} while the node was silent");
        // A world that waited out the deadline every tick would have played five ticks in those five seconds.
        assert!(gone - missed >= 30, "{}", self.world.errors());
        missed
    }

    /// Waits until the seat is taken again, and plays on a little. Returns how far `shaky` has then walked from where
    /// it stopped, which is negative if it has turned back.
    fn metres_since(self, stopped_at_tick: u64) -> f64 {
        let back = tick(&self.lan.await_status(|status| is_taken(status, "shaky")));
        self.lan.await_tick(back + 75);
        let summary = self.world.interrupt().json();
        assert!(summary["missed_ticks"].as_u64() > Some(0));
        let walked = |name| agent(&summary, name)["position"][2].as_f64().unwrap();
        walked("shaky") - walked("steady") / summary["ticks"].as_f64().unwrap() * stopped_at_tick as f64
    }
}

fn start_node(lan: &Lan, host: usize, association: &str) -> Running {
    lan.start(host, &format!("agent --world {WORLD} --association {association}"))
}

#[test]
fn a_killed_node_restarts_with_fresh_minds() {
    let Some(mut walk) = Walk::start("") else { return };
    walk.shaky.signal("KILL");
    let gone = number_after(&walk.world, GONE);
    walk.lan.await_tick(gone + 30);
    walk.shaky = start_node(&walk.lan, 2, "shaky");
    let metres = walk.metres_since(gone);
    assert!(metres < -4.0, "{metres}");
}

#[test]
fn a_frozen_node_thaws_with_its_minds() {
    let Some(walk) = Walk::start("") else { return };
    walk.shaky.signal("STOP");
    let missed = walk.await_seat_freed();
    walk.shaky.signal("CONT");
    walk.shaky.await_error("rejoined the world");
    let metres = walk.metres_since(missed);
    assert!(metres > 4.0, "{metres}");
}

#[test]
fn a_node_that_is_cut_off_comes_back_with_its_minds() {
    let Some(walk) = Walk::start("") else { return };
    walk.lan.cut_off(2);
    let missed = walk.await_seat_freed();
    walk.lan.reconnect(2);
    walk.shaky.await_error("rejoined the world");
    let metres = walk.metres_since(missed);
    assert!(metres > 4.0, "{metres}");
}

#[test]
fn a_node_that_is_only_late_keeps_its_link() {
    let Some(walk) = Walk::start("--deadline 3s") else { return };
    walk.shaky.signal("STOP");
    let missed = number_after(&walk.world, MISSED);
    walk.shaky.signal("CONT");
    walk.world.await_error("shaky is back in time");
    assert!(!walk.world.errors().contains(GONE));
    let metres = walk.metres_since(missed);
    assert!(metres > 4.0, "{metres}");
}

/// The frozen node falls silent before the other is cut off. So if the world dropped nodes merely for their silence, it
/// would drop the frozen one first.
#[test]
fn with_no_deadline_a_debugger_is_waited_for_and_a_dead_host_is_not() {
    let Some(walk) = Walk::start("--deadline none") else { return };
    let folder = walk_folder();
    let line = "walk.lua --ticks 300";
    let (debugged_world, address) = folder.host(&format!("world {line} --speed max --json"));
    let debugged = folder.start(&format!("agent --world {address} --association shaky"));
    folder.await_status(&address, |status| is_taken(status, "shaky"));
    debugged.signal("STOP");
    let _other = folder.start(&format!("agent --world {address} --association steady"));
    folder.await_status(&address, |status| is_taken(status, "steady"));

    walk.lan.cut_off(2);
    let gone = number_after(&walk.world, GONE);
    walk.lan.await_tick(gone + 10);

    debugged.signal("CONT");
    let summary = debugged_world.finish().json();
    assert_eq!(summary["digest"], digest_in_process(&folder, line));
    assert!(!debugged.finish().ok().err.contains("rejoined"));
}

#[test]
fn a_token_evicts_the_old_connection_and_nothing_else_does() {
    let folder = walk_folder();
    let (_world, address) = folder.host("world walk.lua --deadline none");
    let mut old = FakeClient::join(&address, node(&["shaky"]), "").unwrap();
    let role_with = |token| Role::Node(wire::NodeRole { names: vec!["shaky".into()], token, ..Default::default() });
    assert_eq!(FakeClient::join(&address, role_with(vec![7; 16]), "").err().unwrap(), "the seat of \"shaky\" is taken");
    let new = FakeClient::join(&address, role_with(old.welcome.token.clone()), "").unwrap();
    assert_eq!(new.welcome.agents, old.welcome.agents);
    while old.receive().is_some() {}
    assert!(is_taken(&folder.await_status(&address, |_| true), "shaky"));
}

#[test]
fn a_spare_node_takes_over_from_one_that_is_killed() {
    let folder = walk_folder();
    let (_world, address) = folder.host("world walk.lua");
    let start = || folder.start(&format!("agent --world {address}"));
    let nodes = [start(), start()];
    folder.await_tick(&address, 1);
    let spare = start();
    spare.await_error("every seat is taken");
    nodes[0].signal("KILL");
    spare.await_error("joined the world");
    folder.await_status(&address, |status| is_taken(status, "steady") && is_taken(status, "shaky"));
}

#[test]
fn the_dead_are_not_waited_for() {
    let scenario = r#"return {
      time_limit = 20,
      level = { size = { 40, 400 } },
      society = { { name = "hunters" }, { name = "prey" }, { name = "hermits" } },
      agents = {
        { name = "hunter", association = "hunters", at = { 0, -190 } },
        { name = "rabbit", association = "prey", at = { 0, -184 }, health = 1 },
        { name = "hermit", association = "hermits", at = { 0, 190 }, brain = "idle" },
      },
    }"#;
    let folder = Folder::default().with("hunt.lua", scenario);
    let (world, address) = folder.host("world hunt.lua --speed max --json");
    let _others = folder.start(&format!("agent --world {address} --name hunter --name hermit"));
    let mut last_asked = 0;
    FakeClient::join(&address, node(&["rabbit"]), "").unwrap().play(|_, batch, _| last_asked = batch.tick);
    let summary = world.finish().json();
    assert_eq!(agent(&summary, "rabbit")["alive"], false);
    assert!(last_asked < 300, "{last_asked}");
    assert_eq!(summary["ticks"], 600);
    assert_eq!(summary["missed_ticks"], 0);
}

#[test]
fn a_world_that_nobody_is_left_in_sleeps_until_someone_comes() {
    let folder = walk_folder();
    let (world, address) = folder.host("world walk.lua");
    let start = || folder.start(&format!("agent --world {address} --association walkers"));
    let first = start();
    folder.await_tick(&address, 10);
    drop(first);
    wait_for("a whole second in which the world does not run", || {
        let before = Usage::of(&world).activity;
        sleep(Duration::from_secs(1));
        (Usage::of(&world).activity == before).then_some(())
    });
    let status = folder.await_status(&address, |_| true);
    assert_eq!(status["state"], "running");
    let _second = start();
    folder.await_tick(&address, tick(&status) + 10);
}
