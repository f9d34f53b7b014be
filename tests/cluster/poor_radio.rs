//! The radio's simulated loss, delay and range.

use muss_protocol::wire;
use serde_json::Value;

use crate::{
    fake_client::{FakeClient, node},
    outputs::digest_in_process,
    support::{Folder, agent},
};

const CALLS: u32 = 400;

/// The caller speaks at each of the first ticks. Returns the summary, and the tick at which its first call was due.
fn call(radio: &str) -> (Value, Option<u32>) {
    let scenario = format!(
        r#"return {{
          radio = {{ {radio} }},
          society = {{ {{ name = "blue" }} }},
          agents = {{
            {{ name = "caller", association = "blue", at = {{ 0, 0 }} }},
            {{ name = "near", association = "blue", at = {{ 0, 19 }} }},
            {{ name = "far", association = "blue", at = {{ 0, 21 }} }},
          }},
        }}"#
    );
    let folder = Folder::default().with("calls.lua", scenario);
    let (world, address) = folder.host(&format!("world calls.lua --speed max --ticks {} --json", CALLS + 100));
    let mut first_due = None;
    FakeClient::join(&address, node(&["caller", "near", "far"]), "").unwrap().play(|_, batch, answer| {
        if first_due.is_none() && !batch.due.is_empty() {
            first_due = Some(batch.tick);
        }
        if batch.tick < CALLS {
            let text = format!("(tell :sender caller :receiver all :content {})", batch.tick);
            answer.speeches.push(wire::Speech { agent: Some(0), text, group: None });
        }
    });
    (world.finish().json(), first_due)
}

fn received(summary: &Value) -> [u32; 2] {
    ["near", "far"].map(|name| agent(summary, name)["messages_received"].as_u64().unwrap() as u32)
}

#[test]
fn a_perfect_radio_reaches_everyone_at_the_next_tick() {
    let (summary, first_due) = call("");
    assert_eq!(received(&summary), [CALLS, CALLS]);
    assert_eq!(first_due, Some(1));
}

#[test]
fn a_delay_holds_every_message_back() {
    let (summary, first_due) = call("delay = 2");
    assert_eq!(received(&summary), [CALLS, CALLS]);
    assert_eq!(first_due, Some(61));
}

#[test]
fn a_message_carries_as_far_as_the_range() {
    assert_eq!(received(&call("range = 20").0), [CALLS, 0]);
}

#[test]
fn each_listener_loses_its_share() {
    assert!(received(&call("loss = 0.25").0).iter().all(|count| (265..335).contains(count)));
    assert_eq!(received(&call("loss = 1").0), [0, 0]);
}

#[test]
fn a_poor_radio_is_as_poor_across_processes_as_in_one() {
    let scenario = r#"return {
      time_limit = 20,
      radio = { loss = params.loss or 0.3, delay = 0.2, range = 8 },
      society = { { name = "blue" }, { name = "red" } },
      agents = {
        { name = "blue", count = 4, association = "blue", at = { 0, -12 } },
        { name = "red", count = 4, association = "red", at = { 0, 12 }, facing = 180 },
      },
    }"#;
    let folder = Folder::default().with("poor.lua", scenario);
    let across_processes = folder.run("run poor.lua --processes agent --json --listen 127.0.0.1:0").json();
    assert_eq!(across_processes["digest"], digest_in_process(&folder, "poor.lua"));
    assert_ne!(across_processes["digest"], digest_in_process(&folder, "poor.lua --set loss=0"));
}
