//! An arena whose items sit in several doubly linked lists at once, one of which can be a hash bucket.
//!
//! Matching adds and removes small items all the time. Here that takes constant time and no allocation.

use std::ops::{Index, IndexMut};

pub(super) type Id = u32;
pub(super) const NONE: Id = Id::MAX;

/// The chain that the hash table uses. An item that is never filed can use it for something else.
pub(super) const BUCKET: usize = 0;
const FEWEST_BUCKETS: usize = 32;
/// An arena that has grown beyond this gives its memory back when it is cleared.
const MOST_KEPT_CELLS: usize = 1024;

pub(super) trait Filed {
    fn hash(&self) -> u32;
}

/// A list is the id of its head. The head's `previous` is the tail, and the tail's `next` is [`NONE`].
#[derive(Clone, Copy)]
struct Link {
    previous: Id,
    next: Id,
}

struct Cell<T, const CHAINS: usize> {
    item: T,
    links: [Link; CHAINS],
}

pub(super) struct Slab<T, const CHAINS: usize> {
    cells: Vec<Cell<T, CHAINS>>,
    free: Id,
    len: usize,
    buckets: Vec<Id>,
}

impl<T, const CHAINS: usize> Slab<T, CHAINS> {
    pub(super) fn new() -> Self {
        Slab { cells: Vec::new(), free: NONE, len: 0, buckets: vec![NONE; FEWEST_BUCKETS] }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// Freed items are still there to be seen, until their place is taken.
    pub(super) fn get(&self, id: Id) -> Option<&T> {
        self.cells.get(id as usize).map(|cell| &cell.item)
    }

    /// Hands over every item, freed or not. Step counts depend on the buckets, so those start afresh too.
    pub(super) fn clear(&mut self, recycle: impl FnMut(T)) {
        self.cells.drain(..).map(|cell| cell.item).for_each(recycle);
        if self.cells.capacity() > MOST_KEPT_CELLS {
            *self = Slab::new();
        }
        (self.free, self.len) = (NONE, 0);
        self.buckets.clear();
        self.buckets.resize(FEWEST_BUCKETS, NONE);
    }

    #[inline]
    pub(super) fn insert(&mut self, item: T) -> Id {
        self.len += 1;
        let id = self.free;
        if let Some(cell) = self.cells.get_mut(id as usize) {
            cell.item = item;
            self.free = cell.links[BUCKET].next;
            return id;
        }
        if self.cells.len() == self.cells.capacity() {
            // Doubling would waste too much of a small engine's memory.
            self.cells.reserve_exact(8 + self.cells.len() / 4);
        }
        self.cells.push(Cell { item, links: [Link { previous: NONE, next: NONE }; CHAINS] });
        self.cells.len() as Id - 1
    }

    /// The item must be in no list.
    pub(super) fn free(&mut self, id: Id) {
        self.link(BUCKET, id).next = self.free;
        self.free = id;
        self.len -= 1;
    }

    #[inline]
    fn link(&mut self, chain: usize, id: Id) -> &mut Link {
        &mut self.cells[id as usize].links[chain]
    }

    #[inline]
    pub(super) fn next(&self, chain: usize, id: Id) -> Id {
        self.cells[id as usize].links[chain].next
    }

    pub(super) fn iter(&self, chain: usize, head: Id) -> impl Iterator<Item = Id> {
        let some = |id| (id != NONE).then_some(id);
        std::iter::successors(some(head), move |&id| some(self.next(chain, id)))
    }

    /// Returns the list's new head, as `push_back` and `unlink` do.
    #[must_use]
    #[inline]
    pub(super) fn push_front(&mut self, chain: usize, head: Id, id: Id) -> Id {
        let tail = if head == NONE { id } else { std::mem::replace(&mut self.link(chain, head).previous, id) };
        *self.link(chain, id) = Link { previous: tail, next: head };
        id
    }

    #[must_use]
    #[inline]
    pub(super) fn push_back(&mut self, chain: usize, head: Id, id: Id) -> Id {
        if head == NONE {
            return self.push_front(chain, head, id);
        }
        let tail = std::mem::replace(&mut self.link(chain, head).previous, id);
        self.link(chain, tail).next = id;
        *self.link(chain, id) = Link { previous: tail, next: NONE };
        head
    }

    #[must_use]
    #[inline]
    pub(super) fn unlink(&mut self, chain: usize, head: Id, id: Id) -> Id {
        let Link { previous, next } = *self.link(chain, id);
        self.link(chain, if next == NONE { head } else { next }).previous = previous;
        if id == head {
            return next;
        }
        self.link(chain, previous).next = next;
        head
    }
}

impl<T: Filed, const CHAINS: usize> Slab<T, CHAINS> {
    fn position(&self, hash: u32) -> usize {
        hash as usize & (self.buckets.len() - 1)
    }

    /// The list that holds every filed item with this hash, among others.
    pub(super) fn bucket(&self, hash: u32) -> Id {
        self.buckets[self.position(hash)]
    }

    pub(super) fn file_first(&mut self, id: Id) {
        let position = self.position(self[id].hash());
        self.buckets[position] = self.push_front(BUCKET, self.buckets[position], id);
    }

    pub(super) fn file_last(&mut self, id: Id) {
        let position = self.position(self[id].hash());
        self.buckets[position] = self.push_back(BUCKET, self.buckets[position], id);
    }

    pub(super) fn unfile(&mut self, id: Id) {
        let position = self.position(self[id].hash());
        self.buckets[position] = self.unlink(BUCKET, self.buckets[position], id);
    }

    /// Adds buckets if they are crowded, keeping equal hashes in order. No walk of a bucket may be under way.
    #[inline]
    pub(super) fn make_room(&mut self) {
        if self.len > 2 * self.buckets.len() {
            self.refile((2 * self.len).next_power_of_two());
        }
    }

    fn refile(&mut self, buckets: usize) {
        for mut id in std::mem::replace(&mut self.buckets, vec![NONE; buckets]) {
            while id != NONE {
                let next = self.next(BUCKET, id);
                self.file_last(id);
                id = next;
            }
        }
    }
}

impl<T, const CHAINS: usize> Index<Id> for Slab<T, CHAINS> {
    type Output = T;

    #[inline]
    fn index(&self, id: Id) -> &T {
        &self.cells[id as usize].item
    }
}

impl<T, const CHAINS: usize> IndexMut<Id> for Slab<T, CHAINS> {
    #[inline]
    fn index_mut(&mut self, id: Id) -> &mut T {
        &mut self.cells[id as usize].item
    }
}
