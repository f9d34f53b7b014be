//! Each message reaches the sniffer twice, on its group and in the world's list, and is to be shown once.

use std::{
    collections::{BTreeMap, VecDeque, btree_map::Entry},
    time::Duration,
};

use muss_protocol::radio::{Hash, hash};
use tokio::time::Instant;

use crate::inspection::Heard;

/// How long a datagram waits for the world to give it its tick and its place in the order.
const HOLD: Duration = Duration::from_millis(400);
/// Of the datagrams that wait, and of the messages that are remembered as shown.
const MAX_REMEMBERED: usize = 1 << 16;

type Name = (String, Hash);

#[derive(Default)]
pub(super) struct Ledger {
    /// By order of arrival.
    held: BTreeMap<u64, (Instant, Heard)>,
    held_by_name: BTreeMap<Name, VecDeque<u64>>,
    arrivals: u64,
    /// What has been shown from one side, and has yet to come by the other.
    shown_unlisted: Tally,
    shown_unheard: Tally,
}

impl Ledger {
    pub(super) fn overhear(&mut self, heard: Heard) {
        let name = name_of(&heard);
        if !self.shown_unheard.take(&name) {
            self.arrivals += 1;
            self.held_by_name.entry(name).or_default().push_back(self.arrivals);
            self.held.insert(self.arrivals, (Instant::now() + HOLD, heard));
        }
    }

    pub(super) fn has_overheard(&self, listed: &Heard) -> bool {
        let name = name_of(listed);
        self.held_by_name.contains_key(&name) || self.shown_unlisted.counts.contains_key(&name)
    }

    /// The message to show for one in the world's list, unless it has been shown.
    pub(super) fn list(&mut self, listed: Heard) -> Option<Heard> {
        let name = name_of(&listed);
        if self.shown_unlisted.take(&name) {
            return None;
        }
        let Some(Heard { source, captured, .. }) = self.take_held(name.clone()) else {
            self.shown_unheard.add(name);
            return Some(listed);
        };
        Some(Heard { source, captured, ..listed })
    }

    pub(super) fn next_release(&self) -> Option<Instant> {
        self.held.first_key_value().map(|(_, &(due, _))| due)
    }

    /// A datagram that the world has not listed by `now`. With no time, any that waits.
    pub(super) fn release(&mut self, now: Option<Instant>) -> Option<Heard> {
        let (_, (due, heard)) = self.held.first_key_value()?;
        if now.is_some_and(|now| now < *due) && self.held.len() <= MAX_REMEMBERED {
            return None;
        }
        let name = name_of(heard);
        self.shown_unlisted.add(name.clone());
        self.take_held(name)
    }

    fn take_held(&mut self, name: Name) -> Option<Heard> {
        let Entry::Occupied(mut arrivals) = self.held_by_name.entry(name) else { return None };
        let first = arrivals.get_mut().pop_front()?;
        if arrivals.get().is_empty() {
            arrivals.remove();
        }
        self.held.remove(&first).map(|(_, heard)| heard)
    }
}

fn name_of(heard: &Heard) -> Name {
    (heard.association.clone(), hash(&heard.bytes))
}

/// Counts the latest names, and forgets older ones.
#[derive(Default)]
struct Tally {
    counts: BTreeMap<Name, u32>,
    order: VecDeque<Name>,
}

impl Tally {
    fn add(&mut self, name: Name) {
        *self.counts.entry(name.clone()).or_default() += 1;
        self.order.push_back(name);
        if self.order.len() > MAX_REMEMBERED
            && let Some(oldest) = self.order.pop_front()
        {
            self.take(&oldest);
        }
    }

    fn take(&mut self, name: &Name) -> bool {
        let Some(count) = self.counts.get_mut(name) else { return false };
        *count -= 1;
        if *count == 0 {
            self.counts.remove(name);
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn heard(tick: Option<u32>) -> Heard {
        Heard { tick, ..Heard::on_group("(tell)".into(), "239.1.1.1:20000".parse().unwrap(), Some("blue"), 0.0) }
    }

    #[test]
    fn a_message_is_shown_once_whichever_way_it_comes_first() {
        let mut ledger = Ledger::default();
        ledger.overhear(heard(None));
        assert_eq!(ledger.list(heard(Some(1))).unwrap().tick, Some(1));
        assert_eq!(ledger.list(heard(Some(2))).unwrap().tick, Some(2));
        ledger.overhear(heard(None));
        assert!(ledger.release(None).is_none());
        ledger.overhear(heard(None));
        assert_eq!(ledger.release(None).unwrap().tick, None);
        assert!(ledger.list(heard(Some(3))).is_none());
    }
}
