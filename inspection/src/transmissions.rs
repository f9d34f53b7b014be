//! Reads the messages that a world sequenced, in order.

use std::collections::BTreeSet;

use muss_protocol::{Setting, wire};

use crate::RadioMessage;

const MAX_GUESTS: usize = 1024;

/// A world lists only the agents that a message reached. This remembers the guests who have spoken, so that a message
/// to one of them is not taken for unheard.
#[derive(Debug, Default)]
pub struct TransmissionReader {
    guests: BTreeSet<String>,
}

impl TransmissionReader {
    pub fn read(&mut self, said: &wire::Transmission, setting: &Setting) -> RadioMessage {
        let mut heard = RadioMessage::sequenced(said, setting);
        let Ok(message) = &heard.message else { return heard };
        heard.is_unheard &= !message.receivers().any(|name| self.guests.contains(name));
        if said.sender.is_none() && self.guests.len() < MAX_GUESTS {
            self.guests.extend(message.sender().map(String::from));
        }
        heard
    }
}
