//! Where the viewer learns of a match.

mod link;
mod mailbox;

use std::sync::Arc;

pub use link::Link;
use muss_protocol::{Setting, wire};

use crate::Playback;

#[derive(Debug)]
pub enum News {
    Welcome(wire::Welcome),
    /// A match begins, or we joined one.
    Setting(Arc<Setting>),
    Chart(wire::Chart),
    Snapshot(wire::Snapshot),
    /// A snapshot that does not follow on from the last one.
    Jump(wire::Snapshot),
    Said(wire::Said),
    Ended(wire::MatchEnd),
    /// Nothing follows this.
    Lost(muss_protocol::link::Error),
}

/// A supply of [`News`]. No method waits.
pub trait Source {
    /// The oldest news that is unread.
    fn next(&mut self) -> Option<News>;

    fn send(&mut self, request: wire::to_world::Kind);

    /// Only a recording can be wound back and forth.
    fn playback(&mut self) -> Option<&mut Playback> {
        None
    }
}
