//! The open list of a search on the grid, which needs no heap.
//!
//! A move raises a cell's estimated total by one of only six amounts. Cells are taken in order of total, so those
//! that were raised by one amount arrive in order too: a queue for each amount is sorted as it stands.

use std::collections::VecDeque;

use super::{DIAGONAL, STRAIGHT};

const RISES: [u32; 5] = [2 * STRAIGHT - DIAGONAL, 2 * (DIAGONAL - STRAIGHT), DIAGONAL, 2 * STRAIGHT, 2 * DIAGONAL];
/// No two rises are in one band of this width.
const BAND: u32 = 256;
const QUEUE_OF_BAND: [u8; 16] = {
    let (mut queues, mut queue) = ([0; 16], 0);
    while queue < RISES.len() {
        queues[(RISES[queue] / BAND) as usize] = queue as u8;
        queue += 1;
    }
    queues
};

#[derive(Default)]
pub(super) struct Frontier {
    /// The nodes whose total is the lowest. The newest comes first, which heads straight for the goal.
    lowest: Vec<u32>,
    total: u32,
    /// Totals and nodes.
    queues: [VecDeque<(u32, u32)>; RISES.len()],
}

impl Frontier {
    pub(super) fn begin(&mut self, total: u32, node: u32) {
        self.queues.iter_mut().for_each(VecDeque::clear);
        self.lowest.clear();
        self.lowest.push(node);
        self.total = total;
    }

    /// A neighbour of the node that was last taken.
    #[inline]
    pub(super) fn push(&mut self, total: u32, node: u32) {
        match total - self.total {
            0 => self.lowest.push(node),
            rise => self.queues[usize::from(QUEUE_OF_BAND[(rise / BAND) as usize])].push_back((total, node)),
        }
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<u32> {
        if let Some(node) = self.lowest.pop() {
            return Some(node);
        }
        let head =
            |queue: usize| self.queues[queue].front().map_or(u64::MAX, |head| u64::from(head.0) << 8 | queue as u64);
        let least = (0..RISES.len()).map(head).min()?;
        let (total, node) = self.queues.get_mut((least & 0xff) as usize)?.pop_front()?;
        self.total = total;
        Some(node)
    }
}
