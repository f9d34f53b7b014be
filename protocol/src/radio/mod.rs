//! The radio: datagrams, and the multicast sockets that carry them.

mod probe;
mod socket;

use std::sync::OnceLock;

pub use probe::Probe;
use sha2::{Digest, Sha256};
pub use socket::{Mailbox, PORTS, Receiver, Transmitter, draw_groups, interface_towards};

use crate::kqml::{ALL, Element, Message, SyntaxError};

/// Keeps a message inside one Ethernet frame, even through a tunnel.
pub const MAX_MESSAGE_BYTES: usize = 1200;

/// Names a datagram: the first 16 bytes of its SHA-256.
pub type Hash = [u8; 16];

pub fn hash(bytes: &[u8]) -> Hash {
    let digest = Sha256::digest(bytes);
    std::array::from_fn(|index| digest[index])
}

/// Why a datagram is not a message.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Malformed {
    #[error("a message may have at most {MAX_MESSAGE_BYTES} bytes")]
    TooLong,
    #[error("byte {0}: this is not UTF-8")]
    NotUtf8(usize),
    #[error(transparent)]
    Syntax(#[from] SyntaxError),
}

/// One well-formed message, parsed once for all who hear it.
#[derive(Debug)]
pub struct Datagram {
    text: String,
    hash: Hash,
    message: Message,
    is_for_all: bool,
    content: OnceLock<Option<Element>>,
}

impl Datagram {
    pub fn parse(bytes: &[u8]) -> Result<Self, Malformed> {
        if bytes.len() > MAX_MESSAGE_BYTES {
            return Err(Malformed::TooLong);
        }
        let text = str::from_utf8(bytes).map_err(|error| Malformed::NotUtf8(error.valid_up_to()))?;
        let message = Message::parse(text)?;
        let is_for_all = message.is_for(ALL);
        Ok(Self { text: text.into(), hash: hash(bytes), message, is_for_all, content: OnceLock::new() })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn hash(&self) -> &Hash {
        &self.hash
    }

    pub fn message(&self) -> &Message {
        &self.message
    }

    #[inline]
    pub fn is_for(&self, name: &str) -> bool {
        self.is_for_all || self.message.is_for(name)
    }

    /// The content, if it is one XML element.
    pub fn content(&self) -> Option<&Element> {
        self.content.get_or_init(|| Element::parse(self.message.text("content")?).ok()).as_ref()
    }
}
