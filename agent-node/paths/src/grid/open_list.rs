//! The open list of A* on the grid, which needs no heap.
//!
//! A node's total is its cost plus its estimate. A move raises the total by one of only six amounts, of which one is 0.
//! Nodes are expanded in order of total, so the nodes that one amount has raised arrive in order too. A plain queue
//! for each amount is therefore always sorted.

use std::collections::VecDeque;

use super::moves::{DIAGONAL, STRAIGHT};

/// The amounts, other than 0, by which a move can raise a total.
const RISES: [u32; 5] = [2 * STRAIGHT - DIAGONAL, 2 * (DIAGONAL - STRAIGHT), DIAGONAL, 2 * STRAIGHT, 2 * DIAGONAL];
/// Dividing by this gives each rise a different small number, by which its queue is looked up.
const BAND: u32 = 256;
const QUEUE_OF_BAND: [u8; 16] = {
    let mut queues = [0; 16];
    let mut queue = 0;
    while queue < RISES.len() {
        queues[(RISES[queue] / BAND) as usize] = queue as u8;
        queue += 1;
    }
    queues
};

#[derive(Default)]
pub(super) struct OpenList {
    /// The nodes with the lowest total. Taking the newest first makes the search head straight for the goal.
    lowest: Vec<u32>,
    lowest_total: u32,
    /// For each rise: pairs of a total and a node.
    queues: [VecDeque<(u32, u32)>; RISES.len()],
}

impl OpenList {
    /// Empties the list, and adds a search's first node.
    pub(super) fn begin(&mut self, total: u32, node: u32) {
        for queue in &mut self.queues {
            queue.clear();
        }
        self.lowest.clear();
        self.lowest.push(node);
        self.lowest_total = total;
    }

    /// The node must be a neighbour of the one that was last popped.
    #[inline]
    pub(super) fn push(&mut self, total: u32, node: u32) {
        match total - self.lowest_total {
            0 => self.lowest.push(node),
            rise => self.queues[usize::from(QUEUE_OF_BAND[(rise / BAND) as usize])].push_back((total, node)),
        }
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<u32> {
        if let Some(node) = self.lowest.pop() {
            return Some(node);
        }
        // A key holds a queue's first total above the queue's index. An empty queue's key names no queue.
        let key = |queue: usize| match self.queues[queue].front() {
            Some(&(total, _)) => u64::from(total) << 8 | queue as u64,
            None => u64::MAX,
        };
        let least = (0..RISES.len()).map(key).min()?;
        let (total, node) = self.queues.get_mut((least & 0xff) as usize)?.pop_front()?;
        self.lowest_total = total;
        Some(node)
    }
}
