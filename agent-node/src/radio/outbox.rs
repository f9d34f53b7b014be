//! The messages that wait to be sent, and the count of those that never will be.

use std::{
    collections::{BTreeSet, VecDeque},
    sync::{Mutex, PoisonError},
};

use muss_files::printable;
use muss_protocol::{Commands, Speech, radio::MAX_MESSAGE_BYTES};

use crate::{decision::MAX_QUEUED, knowledge::MAX_UNREAD};

/// Why a message reaches nobody.
pub(super) enum Loss {
    TooLong,
    QueueFull,
    InboxFull,
    /// Holds the reason.
    Misaddressed(String),
}

#[derive(Default)]
pub(super) struct Outbox {
    queue: VecDeque<Speech>,
    /// Since the last tick.
    lost: u32,
    /// The first of each kind since the last tick.
    losses: Vec<Loss>,
}

impl Outbox {
    pub(super) fn push(&mut self, speech: Speech) {
        if speech.text.len() > MAX_MESSAGE_BYTES {
            self.lose(Loss::TooLong, 1);
        } else if self.queue.len() == MAX_QUEUED {
            self.lose(Loss::QueueFull, 1);
        } else {
            self.queue.push_back(speech);
        }
    }

    pub(super) fn lose(&mut self, loss: Loss, messages: usize) {
        self.lost = self.lost.saturating_add(messages as u32);
        if self.losses.iter().all(|known| known.number() != loss.number()) {
            self.losses.push(loss);
        }
    }

    /// Sends as many messages as one tick takes, and reports those that were lost.
    #[inline]
    pub(super) fn flush(&mut self, brain: &str, out: &mut Commands) {
        if !self.queue.is_empty() {
            out.speeches.extend(self.queue.drain(..self.queue.len().min(Speech::MAX_PER_TICK)));
        }
        if self.lost > 0 {
            out.dropped = out.dropped.saturating_add(std::mem::take(&mut self.lost));
            for loss in self.losses.drain(..) {
                loss.warn_once(brain);
            }
        }
    }
}

impl Loss {
    fn number(&self) -> u8 {
        match self {
            Self::TooLong => 0,
            Self::QueueFull => 1,
            Self::InboxFull => 2,
            Self::Misaddressed(_) => 3,
        }
    }

    /// A process warns once for each brain and kind of loss, however many agents and matches have that brain.
    fn warn_once(self, brain: &str) {
        static WARNED: Mutex<BTreeSet<(String, u8)>> = Mutex::new(BTreeSet::new());
        if !WARNED.lock().unwrap_or_else(PoisonError::into_inner).insert((brain.into(), self.number())) {
            return;
        }
        let reason = match self {
            Self::TooLong => format!("a message is dropped: with its envelope it has over {MAX_MESSAGE_BYTES} bytes"),
            Self::QueueFull => format!(
                "a message is dropped: {MAX_QUEUED} already wait to be sent, at {} in a tick",
                Speech::MAX_PER_TICK
            ),
            Self::InboxFull => format!("a message is dropped: {MAX_UNREAD} already wait for this brain to read them"),
            Self::Misaddressed(reason) => format!("a message reaches nobody: {reason}"),
        };
        tracing::warn!("{}", printable(&format!("{brain}: {reason}; the summary's radio.dropped counts all such")));
    }
}
