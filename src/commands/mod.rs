//! The commands, one to a file.

mod agent;
mod batch;
mod check;
mod completions;
mod doctor;
mod evolve;
mod export;
mod list;
mod new;
mod path;
mod replay;
mod report;
mod run;
mod say;
mod sniff;
mod status;
mod think;
mod tournament;
#[cfg(feature = "viewer")]
mod view;
mod world;

use clap::{Args, Subcommand};
use muss::Error;
use muss_protocol::link::{DEFAULT_ADDRESS, Key, Target};

#[derive(Subcommand)]
pub(crate) enum Command {
    Run(run::Run),
    World(world::World),
    Agent(agent::Agent),
    #[cfg(feature = "viewer")]
    View(view::View),
    Status(status::Status),
    Sniff(sniff::Sniff),
    Say(say::Say),
    Replay(replay::Replay),
    Report(report::Report),
    Export(export::Export),
    Batch(batch::Batch),
    Tournament(tournament::Tournament),
    Evolve(evolve::Evolve),
    Think(think::Think),
    Path(path::FindPaths),
    Check(check::Check),
    New(new::New),
    List(list::List),
    Doctor(doctor::Doctor),
    Completions(completions::Completions),
}

impl Command {
    pub(crate) fn run(self) -> Result<(), Error> {
        match self {
            Self::Run(command) => command.run(),
            Self::World(command) => command.run(),
            Self::Agent(command) => command.run(),
            #[cfg(feature = "viewer")]
            Self::View(command) => command.run(),
            Self::Status(command) => command.run(),
            Self::Sniff(command) => command.run(),
            Self::Say(command) => command.run(),
            Self::Replay(command) => command.run(),
            Self::Report(command) => command.run(),
            Self::Export(command) => command.run(),
            Self::Batch(command) => command.run(),
            Self::Tournament(command) => command.run(),
            Self::Evolve(command) => command.run(),
            Self::Think(command) => command.run(),
            Self::Path(command) => command.run(),
            Self::Check(command) => command.run(),
            Self::New(command) => command.run(),
            Self::List(command) => command.run(),
            Self::Doctor(command) => command.run(),
            Self::Completions(command) => command.run(),
        }
    }
}

/// How every client finds its world.
#[derive(Args)]
struct WorldOptions {
    /// The world's address
    #[arg(long, value_name = "HOST:PORT", env = "MUSS_WORLD", default_value = DEFAULT_ADDRESS)]
    world: String,

    /// The key to a world that has keys
    #[arg(long, env = "MUSS_KEY", hide_env_values = true)]
    key: Option<String>,
}

impl WorldOptions {
    /// An address with no port gets the default one.
    fn target(&self) -> Target {
        let (world, (_, port)) = (self.world.trim(), DEFAULT_ADDRESS.split_once(':').unwrap_or_default());
        let address = match world {
            "" => DEFAULT_ADDRESS.into(),
            _ if world.parse::<std::net::Ipv6Addr>().is_ok() => format!("[{world}]:{port}"),
            _ if world.ends_with(']') || !world.contains(':') => format!("{world}:{port}"),
            _ => world.into(),
        };
        Target { address, key: self.key.as_deref().filter(|key| !key.is_empty()).map(Key::new) }
    }
}

/// A word as a shell needs it, for command lines that the user will paste.
fn shell_word(word: &str) -> String {
    let is_plain = word.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
    match word {
        _ if is_plain => word.into(),
        _ if cfg!(windows) => format!("\"{}\"", word.replace('"', "\"\"")),
        _ => format!("'{}'", word.replace('\'', r"'\''")),
    }
}
