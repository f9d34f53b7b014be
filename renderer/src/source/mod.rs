//! Where the viewer gets a match from: a live world or a recording.

mod link;
mod playback;
mod queue;
mod recorded_game;
mod recorded_match;

use std::sync::Arc;

pub use link::Link;
use muss_protocol::{Setting, wire};
pub use playback::Playback;
pub(crate) use playback::{Landmark, Seek};
pub use recorded_match::RecordedMatch;

#[derive(Debug)]
pub enum Update {
    Welcome(wire::Welcome),
    /// A match begins, or we joined one.
    Setting(Arc<Setting>),
    Chart(wire::Chart),
    /// What a game adds to the snapshot, or the jump, that comes next.
    Game(wire::GameSnapshot),
    Snapshot(wire::Snapshot),
    /// A snapshot that does not follow on from the last one.
    Jump(wire::Snapshot),
    Said(wire::Said),
    Ended(wire::MatchEnd),
    /// The connection is lost. This is the last update.
    Lost(muss_protocol::link::Error),
}

/// A supply of [`Update`]s. None of its methods may block.
pub trait Source {
    /// Takes the oldest unread update.
    fn next(&mut self) -> Option<Update>;

    fn send(&mut self, request: wire::to_world::Kind);

    /// Returns the playback if this source is a recording, which can seek.
    fn playback(&mut self) -> Option<&mut Playback> {
        None
    }
}
