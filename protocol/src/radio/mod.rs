//! The radio: datagrams, and the multicast sockets that carry them.

mod fast_path;
mod probe;
mod socket;

use std::sync::OnceLock;

pub use fast_path::Located;
use fast_path::Spans;
use glam::Vec2;
pub use probe::Probe;
use sha2::{Digest, Sha256};
pub use socket::{Mailbox, PORTS, Receiver, Transmitter, draw_groups, interface_towards};

use crate::kqml::{ALL, Element, Message, SyntaxError, Term, fipa};

/// Keeps a message inside one Ethernet frame, even through a tunnel.
pub const MAX_MESSAGE_BYTES: usize = 1200;

/// Identifies a datagram: the first 16 bytes of its SHA-256.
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

/// One well-formed message, parsed once for all who hear it. One in FIPA's form reads as KQML.
#[derive(Debug)]
pub struct Datagram {
    text: String,
    hash: Hash,
    is_for_all: bool,
    fipa_act: Option<Box<str>>,
    /// `Some` for a message in the standard form, which is not parsed until someone asks for more than these spans.
    spans: Option<Spans>,
    message: OnceLock<Message>,
    content: OnceLock<Option<Box<Element>>>,
}

impl Datagram {
    pub fn parse(bytes: &[u8]) -> Result<Self, Malformed> {
        if bytes.len() > MAX_MESSAGE_BYTES {
            return Err(Malformed::TooLong);
        }
        let text = str::from_utf8(bytes).map_err(|error| Malformed::NotUtf8(error.valid_up_to()))?;
        let spans = Spans::find(text);
        let mut fipa_act = None;
        let (is_for_all, message) = match &spans {
            Some(spans) => (text[spans.receiver.clone()].eq_ignore_ascii_case(ALL), OnceLock::new()),
            None => {
                let message = match fipa::read(text) {
                    Some(translation) => {
                        fipa_act = Some(translation.act.into());
                        translation.message
                    }
                    None => Message::parse(text)?,
                };
                (message.is_for(ALL), OnceLock::from(message))
            }
        };
        Ok(Self {
            text: text.into(),
            hash: hash(bytes),
            is_for_all,
            fipa_act,
            spans,
            message,
            content: OnceLock::new(),
        })
    }

    /// The same text, read as another message.
    pub fn read_as(&self, message: Message) -> Self {
        Self {
            text: self.text.clone(),
            hash: self.hash,
            is_for_all: message.is_for(ALL),
            fipa_act: self.fipa_act.clone(),
            spans: None,
            message: message.into(),
            content: OnceLock::new(),
        }
    }

    /// The act as it was written, if the message has FIPA's form.
    pub fn fipa_act(&self) -> Option<&str> {
        self.fipa_act.as_deref()
    }

    #[inline]
    pub fn is_fipa(&self) -> bool {
        self.fipa_act.is_some()
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn hash(&self) -> &Hash {
        &self.hash
    }

    pub fn message(&self) -> &Message {
        self.message.get_or_init(|| Message::parse(&self.text).expect("the standard form is KQML"))
    }

    pub fn sender(&self) -> Option<&str> {
        match &self.spans {
            Some(spans) => Some(&self.text[spans.sender.clone()]),
            None => self.message().sender(),
        }
    }

    pub fn association(&self) -> Option<&str> {
        match &self.spans {
            Some(spans) => Some(&self.text[spans.association.clone()]),
            None => self.message().text("association"),
        }
    }

    #[inline]
    pub fn is_for(&self, name: &str) -> bool {
        self.is_for_all || self.message().is_for(name)
    }

    /// The content, if it is one XML element.
    pub fn content(&self) -> Option<&Element> {
        self.content.get_or_init(|| Element::parse(self.message().text("content")?).ok().map(Box::new)).as_deref()
    }

    /// The content, if it is a term.
    pub fn term(&self) -> Option<Term> {
        Term::from_element(self.content()?)
    }

    /// For a `tell` whose content has a place, returns the element's name, the value of one attribute, and the place.
    /// `attribute` is given the element's name, and returns the name of the attribute that is wanted.
    pub fn tells(&self, attribute: impl FnOnce(&str) -> &'static str) -> Option<(&str, Option<&str>, Vec2)> {
        if let Some(spans) = &self.spans
            && &self.text[spans.performative.clone()] == "tell"
            && let Some(Located { element, detail, place }) = Located::read(&self.text[spans.content.clone()])
        {
            let wanted = attribute(element);
            return Some((element, detail.filter(|&(name, _)| name == wanted).map(|(_, value)| value), place));
        }
        let element = self.content().filter(|_| self.message().performative() == "tell")?;
        Some((&element.name, element.attribute(attribute(&element.name)), element.place()?))
    }
}
