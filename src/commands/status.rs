//! `muss status`

use std::collections::BTreeMap;

use clap::Args;
use muss::Error;
use muss_files::printable;
use muss_inspection::status;
use muss_protocol::wire;
use serde_json::json;

use crate::{
    hosting::block_on,
    options::WorldOptions,
    terminal::{Table, print, print_json},
};

/// Show a world's state, seats and radio groups
#[derive(Args)]
#[command(after_help = "Example:\n  muss status --world 192.168.1.20:7700 --json")]
pub(crate) struct Status {
    #[command(flatten)]
    world: WorldOptions,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Status {
    pub(super) fn run(self) -> Result<(), Error> {
        let status = block_on(status::fetch(&self.world.target()))?;
        let state = status.state().as_str_name().to_lowercase();
        if !self.json {
            return print_tables(&status, &state);
        }
        let seat = |seat: &wire::status::Seat| json!({ "name": seat.name, "association": seat.association, "taken": seat.taken });
        print_json(&json!({
            "scenario": status.scenario,
            "state": state,
            "tick": status.tick,
            "seats": status.seats.iter().map(seat).collect::<Vec<_>>(),
            "groups": status.groups.iter().map(|group| (&group.name, &group.address)).collect::<BTreeMap<_, _>>(),
        }))
    }
}

fn print_tables(status: &wire::Status, state: &str) -> Result<(), Error> {
    print(&printable(&format!("{}: {state}, at tick {}", status.scenario, status.tick)))?;
    let mut seats = Table::new(&["seat", "association", "state"]);
    for seat in &status.seats {
        seats.row(&[&seat.name, &seat.association, &if seat.taken { "taken" } else { "free" }]);
    }
    print("")?;
    seats.print()?;
    print("")?;
    if status.groups.is_empty() {
        return print("the link carries the radio");
    }
    let mut groups = Table::new(&["association", "radio group"]);
    for group in &status.groups {
        groups.row(&[&group.name, &group.address]);
    }
    groups.print()
}
