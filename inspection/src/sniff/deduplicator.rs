//! Shows each message once, although it reaches the sniffer twice: on its group, and in the world's list.

use std::{
    collections::{BTreeMap, VecDeque, btree_map::Entry},
    time::Duration,
};

use muss_protocol::radio::{Hash, hash};
use tokio::time::Instant;

use crate::RadioMessage;

/// How long a datagram waits for the world to give it its tick and its place in the order.
const HOLD: Duration = Duration::from_millis(400);
/// The most datagrams that may wait, and the most messages that are remembered as shown.
const MAX_REMEMBERED: usize = 1 << 16;

/// A message's association, and the hash of its bytes.
type Fingerprint = (String, Hash);

#[derive(Default)]
pub(super) struct Deduplicator {
    /// The datagrams that wait for the world's list, by order of arrival, each with the time to give up.
    held: BTreeMap<u64, (Instant, RadioMessage)>,
    held_by_fingerprint: BTreeMap<Fingerprint, VecDeque<u64>>,
    arrivals: u64,
    /// Shown from a group, but not yet listed by the world.
    shown_unlisted: RecentCounts,
    /// Shown from the world's list, but not yet heard on a group.
    shown_unheard: RecentCounts,
}

impl Deduplicator {
    pub(super) fn overhear(&mut self, heard: RadioMessage) {
        let fingerprint = fingerprint_of(&heard);
        if !self.shown_unheard.take(&fingerprint) {
            self.arrivals += 1;
            self.held_by_fingerprint.entry(fingerprint).or_default().push_back(self.arrivals);
            self.held.insert(self.arrivals, (Instant::now() + HOLD, heard));
        }
    }

    pub(super) fn has_overheard(&self, listed: &RadioMessage) -> bool {
        let fingerprint = fingerprint_of(listed);
        self.held_by_fingerprint.contains_key(&fingerprint) || self.shown_unlisted.counts.contains_key(&fingerprint)
    }

    /// The message to show for one in the world's list, unless it has been shown.
    pub(super) fn list(&mut self, listed: RadioMessage) -> Option<RadioMessage> {
        let fingerprint = fingerprint_of(&listed);
        if self.shown_unlisted.take(&fingerprint) {
            return None;
        }
        let Some(RadioMessage { source, captured, .. }) = self.take_held(fingerprint.clone()) else {
            self.shown_unheard.add(fingerprint);
            return Some(listed);
        };
        Some(RadioMessage { source, captured, ..listed })
    }

    pub(super) fn next_release(&self) -> Option<Instant> {
        self.held.first_key_value().map(|(_, &(due, _))| due)
    }

    /// A datagram that the world has not listed by `now`. With `None`, any that waits.
    pub(super) fn release(&mut self, now: Option<Instant>) -> Option<RadioMessage> {
        let (_, (due, heard)) = self.held.first_key_value()?;
        if now.is_some_and(|now| now < *due) && self.held.len() <= MAX_REMEMBERED {
            return None;
        }
        let fingerprint = fingerprint_of(heard);
        self.shown_unlisted.add(fingerprint.clone());
        self.take_held(fingerprint)
    }

    fn take_held(&mut self, fingerprint: Fingerprint) -> Option<RadioMessage> {
        let Entry::Occupied(mut arrivals) = self.held_by_fingerprint.entry(fingerprint) else { return None };
        let first = arrivals.get_mut().pop_front()?;
        if arrivals.get().is_empty() {
            arrivals.remove();
        }
        self.held.remove(&first).map(|(_, heard)| heard)
    }
}

fn fingerprint_of(heard: &RadioMessage) -> Fingerprint {
    (heard.association.clone(), hash(&heard.bytes))
}

/// Counts the latest fingerprints, and forgets older ones.
#[derive(Default)]
struct RecentCounts {
    counts: BTreeMap<Fingerprint, u32>,
    order: VecDeque<Fingerprint>,
}

impl RecentCounts {
    fn add(&mut self, fingerprint: Fingerprint) {
        *self.counts.entry(fingerprint.clone()).or_default() += 1;
        self.order.push_back(fingerprint);
        if self.order.len() > MAX_REMEMBERED
            && let Some(oldest) = self.order.pop_front()
        {
            self.take(&oldest);
        }
    }

    fn take(&mut self, fingerprint: &Fingerprint) -> bool {
        let Some(count) = self.counts.get_mut(fingerprint) else { return false };
        *count -= 1;
        if *count == 0 {
            self.counts.remove(fingerprint);
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn heard(tick: Option<u32>) -> RadioMessage {
        RadioMessage {
            tick,
            ..RadioMessage::on_group("(tell)".into(), "239.1.1.1:20000".parse().unwrap(), Some("blue"), 0.0)
        }
    }

    #[test]
    fn a_message_is_shown_once_whichever_way_it_comes_first() {
        let mut deduplicator = Deduplicator::default();
        deduplicator.overhear(heard(None));
        assert_eq!(deduplicator.list(heard(Some(1))).unwrap().tick, Some(1));
        assert_eq!(deduplicator.list(heard(Some(2))).unwrap().tick, Some(2));
        deduplicator.overhear(heard(None));
        assert!(deduplicator.release(None).is_none());
        deduplicator.overhear(heard(None));
        assert_eq!(deduplicator.release(None).unwrap().tick, None);
        assert!(deduplicator.list(heard(Some(3))).is_none());
    }
}
