//! A slab whose items are in several doubly linked lists (chains) at once. One of the chains can be a hash bucket.
//!
//! Matching adds and removes small items all the time. Here that takes constant time and no allocation.

use std::ops::{Index, IndexMut};

pub(super) type Id = u32;
pub(super) const NONE: Id = Id::MAX;

/// The chain that the hash table uses. An item that is never indexed can use it for something else.
pub(super) const BUCKET: usize = 0;
const MIN_BUCKETS: usize = 32;
/// A slab that has grown beyond this many cells releases its memory when it is cleared.
const MAX_KEPT_CELLS: usize = 1024;

pub(super) trait HashKeyed {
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
        Slab { cells: Vec::new(), free: NONE, len: 0, buckets: vec![NONE; MIN_BUCKETS] }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// A freed item is still returned, until its cell is reused.
    pub(super) fn get(&self, id: Id) -> Option<&T> {
        self.cells.get(id as usize).map(|cell| &cell.item)
    }

    /// Empties the slab, passing every item to `recycle`, freed or not. The buckets are reset too, because step counts
    /// depend on their number.
    pub(super) fn clear(&mut self, mut recycle: impl FnMut(T)) {
        for cell in self.cells.drain(..) {
            recycle(cell.item);
        }
        if self.cells.capacity() > MAX_KEPT_CELLS {
            *self = Slab::new();
        }
        self.free = NONE;
        self.len = 0;
        self.buckets.clear();
        self.buckets.resize(MIN_BUCKETS, NONE);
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

impl<T: HashKeyed, const CHAINS: usize> Slab<T, CHAINS> {
    fn position(&self, hash: u32) -> usize {
        hash as usize & (self.buckets.len() - 1)
    }

    /// The head of the bucket that holds every indexed item with this hash, and possibly others.
    pub(super) fn bucket(&self, hash: u32) -> Id {
        self.buckets[self.position(hash)]
    }

    pub(super) fn index_first(&mut self, id: Id) {
        let position = self.position(self[id].hash());
        self.buckets[position] = self.push_front(BUCKET, self.buckets[position], id);
    }

    pub(super) fn index_last(&mut self, id: Id) {
        let position = self.position(self[id].hash());
        self.buckets[position] = self.push_back(BUCKET, self.buckets[position], id);
    }

    pub(super) fn unindex(&mut self, id: Id) {
        let position = self.position(self[id].hash());
        self.buckets[position] = self.unlink(BUCKET, self.buckets[position], id);
    }

    /// Adds buckets if they are crowded, keeping equal hashes in order. No walk of a bucket may be under way.
    #[inline]
    pub(super) fn grow_buckets(&mut self) {
        if self.len > 2 * self.buckets.len() {
            self.rehash((2 * self.len).next_power_of_two());
        }
    }

    fn rehash(&mut self, buckets: usize) {
        for mut id in std::mem::replace(&mut self.buckets, vec![NONE; buckets]) {
            while id != NONE {
                let next = self.next(BUCKET, id);
                self.index_last(id);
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
