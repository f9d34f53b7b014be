//! The link: protobuf frames over TCP, each after its length as four big-endian bytes.

mod client;
mod frame;
mod key;

use std::{io, time::Duration};

pub use client::{Client, Target};
pub use frame::{FrameReader, encode, tune};
pub use key::Key;

/// The version of the link. Both ends state it in their first frame.
pub const VERSION: u32 = 1;

pub const DEFAULT_ADDRESS: &str = "127.0.0.1:7700";

/// The largest frame that a client accepts. It must hold a briefing, which carries the level's models.
pub const MAX_FRAME_BYTES: usize = 64 << 20;

/// How often an end that has nothing else to send sends a heartbeat.
pub const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(1);

/// How long connecting and proving a key may take.
pub const HANDSHAKE_LIMIT: Duration = Duration::from_secs(5);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("no world answers at {address}: {cause}")]
    Unreachable { address: String, cause: io::Error },
    #[error("\"{0}\" is not an address: write HOST:PORT, as in {DEFAULT_ADDRESS}")]
    BadAddress(String),
    #[error("the world refused: {reason}")]
    Refused { reason: String, for_now: bool },
    #[error("this world needs a key: give --key or set MUSS_KEY")]
    KeyNeeded,
    #[error("the link was closed")]
    Closed,
    #[error("the link fell silent")]
    Silent,
    #[error("the link broke: {0}")]
    Broken(#[from] io::Error),
    #[error("the link carried a frame of {length} bytes, and the limit is {limit}: is the other end muss?")]
    TooLarge { length: usize, limit: usize },
    #[error("the link carried a frame of more than {limit} messages and strings")]
    TooManyParts { limit: usize },
    #[error("the link carried something that is not a muss frame: {0}")]
    Garbled(#[from] prost::DecodeError),
    #[error(transparent)]
    Invalid(#[from] crate::Invalid),
}

impl Error {
    /// Whether trying again later may succeed.
    pub fn is_passing(&self) -> bool {
        matches!(
            self,
            Self::Unreachable { .. }
                | Self::Refused { for_now: true, .. }
                | Self::Closed
                | Self::Silent
                | Self::Broken(_)
        )
    }
}
