//! An interpreter for AgentSpeak, made for untrusted programs that many agents share.
//!
//! A file is compiled once into a [`Program`]. Each [`Agent`] has its own beliefs, events and intentions, and counts
//! every step that it takes. It meets the world only through a [`Host`]. A [`System`] is a host with no world, in
//! which agents talk to each other on simulated time.
//!
//! ```
//! use muss_agentspeak::{Program, Source, System};
//!
//! let text = r#"likes(tea). !offer. +!offer : likes(Drink) <- .print("some ", Drink, "?")."#;
//! let program = Program::compile(Source::new("host.asl", text), &Default::default())?;
//!
//! let mut system = System::new(1);
//! system.add("ada", &program)?;
//! system.run(f64::INFINITY);
//! assert_eq!(system.printed()[0].text, "some tea?");
//! # Ok::<(), muss_agentspeak::Error>(())
//! ```

mod agent;
mod beliefs;
mod compile;
mod dialect;
mod error;
mod host;
mod limits;
mod maths;
mod program;
mod syntax;
mod system;
mod term;

pub use agent::{Agent, IntentionView, Run};
pub use compile::{ActionCall, Include, Options, Source};
pub use dialect::Dialect;
pub use error::Error;
pub use host::{Failure, Host, HostAction, Message, Reply, Ticket};
pub use limits::Limits;
pub use program::{Mention, Program, Role};
pub use system::{Ending, Printed, Project, System};
pub use term::{Term, Text};
