//! The engine through its public interface.

mod host;
mod language;
mod limits;
mod oracle;
mod parser;
mod scene;
