//! The sniffer, `say`, recordings and what is made of them, through the real binary.

mod conversations;
mod damage;
mod games;
mod library;
mod marks;
mod page;
mod peers;
#[cfg(feature = "viewer")]
mod playback;
mod recordings;
mod saying;
mod sniffing;
#[path = "../support/mod.rs"]
pub mod support;
mod text;

use serde_json::Value;
use support::{Finished, Folder, MUSS, Running};

/// Ada outranks Bob, and no agent acts unless it is asked to.
const DRILL: &str = r#"return {
  name = "drill", time_limit = 3600,
  society = { { name = "blue", ranks = { leader = 2, soldier = 1 } }, { name = "red" } },
  agents = {
    { name = "ada", association = "blue", rank = "leader", at = { 0, 0 }, brain = "idle" },
    { name = "bob", association = "blue", rank = "soldier", at = { 5, 0 }, brain = "idle" },
    { name = "eve", association = "red", at = { -45, -45 }, facing = 180, brain = "idle" },
  },
}"#;

/// A running match of `DRILL`.
struct Drill {
    folder: Folder,
    world: Running,
    address: String,
    status: Value,
}

impl Drill {
    fn start(options: &str) -> Self {
        Self::of(DRILL, options)
    }

    fn of(scenario: &str, options: &str) -> Self {
        let folder = Folder::default().with("drill.lua", scenario);
        let (world, address) = folder.host(&format!("run drill.lua --json --speed 2 --deadline none {options}"));
        Self { status: folder.await_tick(&address, 1), folder, world, address }
    }

    fn say(&self, message: &str, options: &str) -> Finished {
        let arguments = ["say", message, "--world", &self.address].into_iter().chain(options.split_whitespace());
        self.folder.spawn(MUSS, &arguments.collect::<Vec<_>>()).finish()
    }

    fn sniff(&self, options: &str) -> Running {
        let sniffer = self.folder.start(&format!("sniff --world {} {options}", self.address));
        sniffer.await_error("listening to");
        sniffer
    }

    /// Plays a little longer, and returns the folder and the summary.
    fn stop_after(self, ticks: u64) -> (Folder, Value) {
        let now = self.folder.await_tick(&self.address, 0)["tick"].as_u64().unwrap();
        self.folder.await_tick(&self.address, now + ticks);
        (self.folder, self.world.interrupt().json())
    }
}

/// A folder with `match.mcap` in it, and that match's summary.
fn recorded(arguments: &str) -> (Folder, Value) {
    let folder = Folder::default();
    let summary = folder.run(&format!("run {arguments} --in-process --json --record match.mcap")).json();
    (folder, summary)
}

/// One field of each JSON row, as text.
fn column(rows: &[Value], key: &str) -> Vec<String> {
    rows.iter().map(|row| row[key].as_str().unwrap_or_default().into()).collect()
}
