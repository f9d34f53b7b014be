//! The messages that wait for the brain's next decision.

use std::sync::Arc;

use muss_protocol::radio::Datagram;

pub(crate) const MAX_UNREAD: usize = 256;

#[derive(Default)]
pub(crate) struct Inbox {
    unread: Vec<Arc<Datagram>>,
    current: Vec<Arc<Datagram>>,
}

impl Inbox {
    /// Returns whether there was room for it.
    pub(crate) fn add(&mut self, datagram: &Arc<Datagram>) -> bool {
        let has_room = self.unread.len() < MAX_UNREAD;
        if has_room {
            self.unread.push(datagram.clone());
        }
        has_room
    }

    pub(crate) fn has_unread(&self) -> bool {
        !self.unread.is_empty()
    }

    /// Starts a decision, which gets the messages that have come since the last one.
    #[inline]
    pub(crate) fn open(&mut self) {
        self.current.clear();
        std::mem::swap(&mut self.current, &mut self.unread);
    }

    /// This decision's messages, oldest first.
    pub(crate) fn current(&self) -> &[Arc<Datagram>] {
        &self.current
    }
}
