//! Runs the programs in `python/`.

use serde_json::Value;

use crate::{
    HERE, assert_no_brain_failed,
    support::{Folder, Running, binary, can_run},
    users_folder,
};

fn python() -> String {
    std::env::var("MUSS_TEST_PYTHON").unwrap_or("python3".into())
}

fn has_the_package() -> bool {
    can_run(&[&python(), "-c", "from muss import play; import gymnasium, pettingzoo"])
}

fn start(folder: &Folder, script: &str, argument: &str) -> Running {
    folder.spawn(python(), &[&format!("{HERE}/python/{script}"), argument])
}

/// Hosts a match, lets a program play its external seats, and gives the summary.
fn host(folder: &Folder, line: &str, play: impl FnOnce(&str) -> Running) -> Value {
    let (world, address) = folder.host(&format!("world {line} --in-process --speed max --deadline none --json"));
    play(&address).finish().ok();
    let summary = world.finish().json();
    assert_no_brain_failed(&summary);
    summary
}

#[test]
fn an_agent_has_every_sense_and_method() {
    if has_the_package() {
        let folder = users_folder();
        host(&folder, "drill.lua --set brain=external", |address| start(&folder, "agent.py", address));
    }
}

#[test]
fn the_stored_starter_plays() {
    if has_the_package() {
        let folder = users_folder();
        let summary = host(&folder, "duel --brain blue=external", |address| {
            let options = ["--association", "blue", "--name", "blue-1", "--interface", "127.0.0.1", "--key", "unasked"];
            let limits = ["--patience", "inf", "--wait", "60"];
            folder
                .spawn(python(), &[&["stored/starters/python.py", "--world", address][..], &options, &limits].concat())
        });
        assert!(summary["agents"][0]["shots"].as_u64() > Some(0), "{summary}");
    }
}

#[test]
fn a_node_that_was_generated_from_the_released_schema_plays() {
    if has_the_package() {
        let folder = users_folder();
        let line = "duel --brain blue=external --brain red=idle --ticks 30";
        let summary = host(&folder, line, |address| start(&folder, "schema.py", address));
        assert!(summary["agents"][0]["shots"].as_u64() > Some(0), "{summary}");
        assert_eq!(summary["agents"][0]["messages_sent"], 1);
    }
}

#[test]
fn the_learning_environments_step() {
    if has_the_package() {
        start(&users_folder(), "learning.py", binary().to_str().unwrap()).finish().ok();
    }
}
