//! The `muss` binary.

mod commands;
mod hosting;
mod inspection;
mod laboratory;
mod terminal;

use std::process::ExitCode;

use clap::{ArgAction, CommandFactory, Parser};
use muss::{Error, Failure};

/// Percepts and messages are made on one core and dropped on another, which costs the system's allocator a seventh of
/// a large match.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const EXAMPLES: &str = "\
Examples:
  muss run squads --seed 7
  muss new myteam
  muss help tournament

Exit status: 0 done, 1 failed, 2 bad usage or bad input.";

/// Multiple Soldier System: teams of autonomous agents that see, hear, reason and talk by radio.
///
/// With no command, muss plays `battle`.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Option<commands::Command>,

    /// Log more; twice for everything. RUST_LOG works too
    #[arg(short, long, action = ArgAction::Count, global = true)]
    verbose: u8,
}

fn main() -> ExitCode {
    match run() {
        Err(error) if error.failure != Failure::OutputClosed => {
            terminal::show_error(&error);
            ExitCode::from(if error.failure == Failure::BadInput { 2 } else { 1 })
        }
        _ => ExitCode::SUCCESS,
    }
}

fn run() -> Result<(), Error> {
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(error) if error.use_stderr() => return Err(terminal::usage_error(&error, &typed_command())),
        Err(help_or_version) => return help_or_version.print().map_err(terminal::output_error),
    };
    let is_launched = hosting::launcher::follow_launcher();
    terminal::start_logging(arguments.verbose, is_launched);
    let command = arguments.command.or_else(|| Arguments::parse_from(["muss", "run"]).command);
    command.map_or(Ok(()), commands::Command::run)
}

/// `muss`, with its command if one was named.
fn typed_command() -> String {
    let known = Arguments::command();
    let command = std::env::args_os().skip(1).find_map(|word| known.find_subcommand(word));
    command.map_or("muss".into(), |command| format!("muss {}", command.get_name()))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Quotes, which the examples use for messages, are all that it knows of a shell.
    fn words(line: &str) -> Vec<&str> {
        let quote = line.chars().find(|c| ['\'', '"'].contains(c)).unwrap_or('\'');
        let pieces = line.split(quote).enumerate();
        let words =
            pieces.flat_map(|(n, piece)| if n % 2 == 1 { vec![piece] } else { piece.split_whitespace().collect() });
        words.take_while(|word| ![">", "|", "#"].contains(word)).collect()
    }

    #[test]
    fn every_command_and_option_is_explained_and_has_an_example_that_parses() {
        for command in Arguments::command().get_subcommands() {
            let (name, help) = (command.get_name(), command.get_after_help().unwrap_or_default().to_string());
            assert!(command.get_about().is_some() && help.contains(&format!("\n  muss {name}")), "{name}");
            assert!(command.get_arguments().all(|argument| argument.get_help().is_some()), "{name}");
            for line in help.lines().filter(|line| line.starts_with("  muss ")) {
                Arguments::try_parse_from(words(&line.replace("\\\"", "")))
                    .unwrap_or_else(|error| panic!("{line}: {error}"));
            }
        }
    }
}
