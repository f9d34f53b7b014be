//! The `muss` binary.

mod commands;
mod hosting;
mod inspection;
mod laboratory;
mod terminal;

use std::process::ExitCode;

use clap::{ArgAction, Parser};
use muss::Failure;

/// Multiple Soldier System: teams of autonomous agents that see, hear, reason and talk by radio.
///
/// With no command, muss plays `battle`.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<commands::Command>,

    /// Log more; twice for everything. RUST_LOG works too
    #[arg(short, long, action = ArgAction::Count, global = true)]
    verbose: u8,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let is_launched = hosting::launcher::follow_launcher();
    terminal::start_logging(arguments.verbose, is_launched);
    let command = arguments.command.or_else(|| Arguments::parse_from(["muss", "run"]).command);
    match command.map_or(Ok(()), commands::Command::run) {
        Err(error) if error.failure != Failure::OutputClosed => {
            terminal::show_error(&error);
            ExitCode::from(if error.failure == Failure::BadInput { 2 } else { 1 })
        }
        _ => ExitCode::SUCCESS,
    }
}
