//! Golden matches: each row of `matches.txt` still plays as it says. The top of that file tells how to rewrite it.

use std::{env, fs, path::PathBuf, process::Command};

use rayon::prelude::*;
use serde_json::Value;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const TABLE: &str = "tests/golden/matches.txt";
/// The fields of an agent's summary that the `agents` column covers. They are named, so that a new field changes no row.
const AGENT_FIELDS: &str = "name association side alive health ammo position goal sees sounds_heard shots hits \
    friendly_hits kills messages_sent messages_received fault";

#[test]
fn every_golden_match_plays_as_the_table_says() {
    let path = PathBuf::from(ROOT).join(TABLE);
    let table = fs::read_to_string(&path).unwrap();
    let pinned: Vec<&str> = table.lines().collect();
    let played: Vec<String> = pinned.par_iter().with_max_len(1).map(|line| replay(line)).collect();
    assert!(pinned.iter().any(|line| arguments_of(line).is_some()), "{TABLE} has no rows");

    if env::var_os("MUSS_REWRITE_GOLDEN").is_some() {
        fs::write(&path, played.join("\n") + "\n").unwrap();
        return;
    }
    let differences: Vec<String> = (pinned.iter().zip(&played).enumerate())
        .filter(|(_, (pinned, played))| pinned != played)
        .map(|(index, (pinned, played))| format!("{TABLE}:{}\n  pinned {pinned}\n  played {played}", index + 1))
        .collect();
    assert!(differences.is_empty(), "{} matches differ:\n{}", differences.len(), differences.join("\n"));
}

/// The arguments of `muss run` in a row. A comment or a blank line has none.
fn arguments_of(line: &str) -> Option<&str> {
    let (outcome, arguments) = line.split_once('|')?;
    (!outcome.starts_with('#')).then_some(arguments.trim())
}

/// Plays a row's match, and returns the row as it would now be written. Any other line is returned unchanged.
fn replay(line: &str) -> String {
    let Some(arguments) = arguments_of(line) else { return line.to_owned() };
    let binary = env::var_os("MUSS_TEST_BINARY").unwrap_or(env!("CARGO_BIN_EXE_muss").into());
    let output = Command::new(binary)
        .args(["run", "--in-process", "--json"])
        .args(arguments.split_whitespace())
        .current_dir(ROOT)
        .output()
        .unwrap();
    match serde_json::from_slice(&output.stdout) {
        Ok(summary) if output.status.success() => format!("{} | {arguments}", outcome(&summary)),
        _ => format!("{}, {:?} | {arguments}", output.status, String::from_utf8_lossy(&output.stderr)),
    }
}

fn outcome(summary: &Value) -> String {
    let text = |field: &str| summary[field].as_str().unwrap_or("-");
    let agents = summary["agents"].as_array().unwrap();
    let total = |field: &str| agents.iter().map(|agent| agent[field].as_u64().unwrap()).sum::<u64>();
    format!(
        "{:<10} {:<8} {:>5} {:>5} {:>5} {:>5}  {}  {:08x}",
        text("ended"),
        text("winner"),
        summary["ticks"].as_u64().unwrap(),
        total("shots"),
        total("hits"),
        total("messages_sent"),
        text("digest"),
        hash_of(agents),
    )
}

/// FNV-1a, because the standard library's hash may change between releases of Rust.
fn hash_of(agents: &[Value]) -> u32 {
    let mut hash = 0x811c_9dc5_u32;
    for agent in agents {
        for field in AGENT_FIELDS.split_whitespace() {
            for byte in format!("{},", agent[field]).bytes() {
                hash = (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
            }
        }
    }
    hash
}
