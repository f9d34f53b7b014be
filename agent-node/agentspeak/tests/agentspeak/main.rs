//! The interpreter as its users meet it.

mod host;
mod language;
mod limits;
mod messages;
mod oracle;
mod parser;
mod scene;
