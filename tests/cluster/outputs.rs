//! Reading statuses, summaries and logs.

use serde_json::Value;

use crate::support::{Folder, Running, wait_for};

/// The digest of a match that is played in one process. `line` is a scenario and its options.
pub(crate) fn digest_in_process(folder: &Folder, line: &str) -> Value {
    folder.run(&format!("run {line} --in-process --json --listen 127.0.0.1:0")).json()["digest"].take()
}

/// The share of deliveries that came by multicast.
pub(crate) fn share_by_multicast(summary: &Value) -> f64 {
    let count = |name: &str| summary["radio"][name].as_f64().unwrap();
    assert!(count("by_multicast") + count("repaired") >= 100.0, "too quiet to judge: {}", summary["radio"]);
    count("by_multicast") / (count("by_multicast") + count("repaired"))
}

pub(crate) fn seats(status: &Value) -> impl Iterator<Item = &Value> {
    status["seats"].as_array().unwrap().iter()
}

pub(crate) fn is_taken(status: &Value, name: &str) -> bool {
    seats(status).any(|seat| seat["name"] == name && seat["taken"] == true)
}

pub(crate) fn tick(status: &Value) -> u64 {
    status["tick"].as_u64().unwrap()
}

/// Waits until the process logs these words, and returns the number after their last occurrence.
pub(crate) fn number_after(process: &Running, words: &str) -> u64 {
    wait_for(words, || {
        let log = process.errors();
        let (_, rest) = log.rsplit_once(words)?;
        rest.split_once(|c: char| !c.is_ascii_digit())?.0.parse().ok()
    })
}
