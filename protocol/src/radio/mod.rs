//! The radio: datagrams, and the multicast sockets that carry them.

mod probe;
mod socket;
mod usual;

use std::sync::OnceLock;

use glam::Vec2;
pub use probe::Probe;
use sha2::{Digest, Sha256};
pub use socket::{Mailbox, PORTS, Receiver, Transmitter, draw_groups, interface_towards};
pub use usual::Located;
use usual::Parts;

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
    is_for_all: bool,
    /// A message in the usual form is not parsed until someone asks for more than these.
    parts: Option<Parts>,
    message: OnceLock<Message>,
    content: OnceLock<Option<Box<Element>>>,
}

impl Datagram {
    pub fn parse(bytes: &[u8]) -> Result<Self, Malformed> {
        if bytes.len() > MAX_MESSAGE_BYTES {
            return Err(Malformed::TooLong);
        }
        let text = str::from_utf8(bytes).map_err(|error| Malformed::NotUtf8(error.valid_up_to()))?;
        let parts = Parts::find(text);
        let (is_for_all, message) = match &parts {
            Some(Parts([_, _, receiver, ..])) => (text[receiver.clone()].eq_ignore_ascii_case(ALL), OnceLock::new()),
            None => Message::parse(text).map(|message| (message.is_for(ALL), message.into()))?,
        };
        Ok(Self { text: text.into(), hash: hash(bytes), is_for_all, parts, message, content: OnceLock::new() })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn hash(&self) -> &Hash {
        &self.hash
    }

    pub fn message(&self) -> &Message {
        self.message.get_or_init(|| Message::parse(&self.text).expect("the usual form is KQML"))
    }

    pub fn sender(&self) -> Option<&str> {
        self.usual().map(|[_, sender, ..]| sender).or_else(|| self.message().sender())
    }

    pub fn association(&self) -> Option<&str> {
        self.usual().map(|[.., association, _]| association).or_else(|| self.message().text("association"))
    }

    #[inline]
    pub fn is_for(&self, name: &str) -> bool {
        self.is_for_all || self.message().is_for(name)
    }

    /// The content, if it is one XML element.
    pub fn content(&self) -> Option<&Element> {
        self.content.get_or_init(|| Element::parse(self.message().text("content")?).ok().map(Box::new)).as_deref()
    }

    /// Of a `tell` whose content has a place: the element's name, its value for the attribute that is asked of
    /// that element, and the place.
    pub fn tells(&self, attribute: impl FnOnce(&str) -> &'static str) -> Option<(&str, Option<&str>, Vec2)> {
        if let Some(["tell", .., content]) = self.usual()
            && let Some(Located { element, detail, place }) = Located::read(content)
        {
            let wanted = attribute(element);
            return Some((element, detail.filter(|&(name, _)| name == wanted).map(|(_, value)| value), place));
        }
        let element = self.content().filter(|_| self.message().performative() == "tell")?;
        Some((&element.name, element.attribute(attribute(&element.name)), element.place()?))
    }

    #[inline]
    fn usual(&self) -> Option<[&str; 5]> {
        self.parts.as_ref().map(|Parts(parts)| parts.each_ref().map(|part| &self.text[part.clone()]))
    }
}
