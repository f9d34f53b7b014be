//! The updates that wait for the viewer. The queue stays small, however long the window is frozen.

use std::collections::VecDeque;

use super::Update;

/// Beyond this many items, a snapshot replaces the one before it.
const MAX_UNMERGED: usize = 8;
/// The most that a merged snapshot keeps of each kind: events, transmissions, notes and so on.
const MAX_MERGED: usize = 4096;
/// Beyond this many items, whole matches that were never shown are dropped.
const MAX_ITEMS: usize = 64;

#[derive(Default)]
pub(super) struct UpdateQueue(VecDeque<Update>);

impl UpdateQueue {
    pub(super) fn push(&mut self, mut update: Update) {
        let crowded = self.0.len() >= MAX_UNMERGED;
        let full = self.0.len() >= MAX_ITEMS;
        if let Update::Game(new) = &mut update
            && crowded
            && let [.., Update::Game(old), Update::Snapshot(_)] = self.0.make_contiguous()
        {
            // It takes the place of the last one, as its snapshot is about to.
            merge_into(&mut old.notes, &mut new.notes);
            merge_into(&mut old.points, &mut new.points);
            merge_into(&mut old.rulings, &mut new.rulings);
            return std::mem::swap(old, new);
        }
        match (&mut update, self.0.back_mut()) {
            (Update::Snapshot(new), Some(Update::Snapshot(old))) if crowded => {
                merge_into(&mut old.events, &mut new.events);
                merge_into(&mut old.transmissions, &mut new.transmissions);
                self.0.pop_back();
            }
            (Update::Setting(_), _) if full => self.0.truncate(MAX_UNMERGED),
            (Update::Said(_) | Update::Chart(_), _) if full => return,
            _ => {}
        }
        self.0.push_back(update);
    }

    pub(super) fn take(&mut self) -> Option<Update> {
        self.0.pop_front()
    }
}

/// Puts the old items before the new ones, keeping only the latest.
fn merge_into<T>(old: &mut Vec<T>, new: &mut Vec<T>) {
    old.append(new);
    old.drain(..old.len().saturating_sub(MAX_MERGED));
    std::mem::swap(old, new);
}

#[cfg(test)]
mod tests {
    use muss_protocol::wire;

    use super::*;

    #[test]
    fn a_frozen_window_finds_the_first_snapshot_the_last_and_the_latest_events() {
        let mut queue = UpdateQueue::default();
        for tick in 0..10_000 {
            let events = vec![wire::Event { tick, ..<_>::default() }];
            queue.push(Update::Snapshot(wire::Snapshot { tick, events, ..<_>::default() }));
        }
        assert_eq!(queue.0.len(), MAX_UNMERGED);
        let (Some(Update::Snapshot(first)), Some(Update::Snapshot(last))) = (queue.0.front(), queue.0.back()) else {
            panic!("only snapshots went in");
        };
        assert_eq!((first.tick, last.tick), (0, 9999));
        assert_eq!((last.events.len(), last.events[MAX_MERGED - 1].tick), (MAX_MERGED, 9999));
    }

    #[test]
    fn a_frozen_window_keeps_a_games_notes_and_its_last_state_before_the_last_snapshot() {
        let mut queue = UpdateQueue::default();
        for tick in 0..1000 {
            let notes = vec![wire::Note { tick, ..<_>::default() }];
            queue.push(Update::Game(wire::GameSnapshot { tick, notes, ..<_>::default() }));
            queue.push(Update::Snapshot(wire::Snapshot { tick, ..<_>::default() }));
        }
        assert_eq!(queue.0.len(), MAX_UNMERGED);
        let [.., Update::Game(game), Update::Snapshot(snapshot)] = queue.0.make_contiguous() else {
            panic!("they went in as pairs");
        };
        assert_eq!((game.tick, snapshot.tick), (999, 999));
        assert!(game.notes.iter().map(|note| note.tick).eq(3..1000));
    }
}
