//! News that waits to be drawn. It stays small however long the window is frozen.

use std::collections::VecDeque;

use super::News;

/// Beyond this many items, a snapshot replaces the one before it.
const MAX_UNMERGED: usize = 8;
/// Of events, and of transmissions, in a merged snapshot.
const MAX_CARRIED: usize = 4096;
/// Beyond this many items, matches that nobody saw are forgotten.
const MAX_ITEMS: usize = 64;

#[derive(Default)]
pub(super) struct Mailbox(VecDeque<News>);

impl Mailbox {
    pub(super) fn put(&mut self, mut news: News) {
        let (crowded, full) = (self.0.len() >= MAX_UNMERGED, self.0.len() >= MAX_ITEMS);
        match (&mut news, self.0.back_mut()) {
            (News::Snapshot(new), Some(News::Snapshot(old))) if crowded => {
                carry(&mut old.events, &mut new.events);
                carry(&mut old.transmissions, &mut new.transmissions);
                self.0.pop_back();
            }
            (News::Setting(_), _) if full => self.0.truncate(MAX_UNMERGED),
            (News::Said(_) | News::Chart(_), _) if full => return,
            _ => {}
        }
        self.0.push_back(news);
    }

    pub(super) fn take(&mut self) -> Option<News> {
        self.0.pop_front()
    }
}

fn carry<T>(old: &mut Vec<T>, new: &mut Vec<T>) {
    old.append(new);
    old.drain(..old.len().saturating_sub(MAX_CARRIED));
    std::mem::swap(old, new);
}

#[cfg(test)]
mod tests {
    use muss_protocol::wire;

    use super::*;

    #[test]
    fn a_frozen_window_finds_the_first_snapshot_the_last_and_the_latest_events() {
        let mut mailbox = Mailbox::default();
        for tick in 0..10_000 {
            let events = vec![wire::Event { tick, ..<_>::default() }];
            mailbox.put(News::Snapshot(wire::Snapshot { tick, events, ..<_>::default() }));
        }
        assert_eq!(mailbox.0.len(), MAX_UNMERGED);
        let (Some(News::Snapshot(first)), Some(News::Snapshot(last))) = (mailbox.0.front(), mailbox.0.back()) else {
            panic!("only snapshots went in");
        };
        assert_eq!((first.tick, last.tick), (0, 9999));
        assert_eq!((last.events.len(), last.events[MAX_CARRIED - 1].tick), (MAX_CARRIED, 9999));
    }
}
