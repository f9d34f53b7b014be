//! Shares a tick's work among cores. Results keep their order, so the number of cores never shows in a match.

use rayon::prelude::*;

/// Waking a thread for fewer items than this costs more than it saves.
const LEAST_SHARE: usize = 200;

pub(crate) fn map<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Sync + Send) -> Vec<R> {
    if is_worth_sharing(items.len()) {
        items.into_par_iter().with_min_len(LEAST_SHARE / 2).map(work).collect()
    } else {
        items.into_iter().map(work).collect()
    }
}

/// Calls `work` on batches of items, and gives its results. `scratch` is reused when there is only one batch.
pub(crate) fn in_batches<T: Send, S: Default, R: Send>(
    items: &mut [T],
    scratch: &mut S,
    work: impl Fn(&mut S, &mut [T]) -> R + Sync + Send,
) -> Vec<R> {
    if is_worth_sharing(items.len()) {
        items.par_chunks_mut(LEAST_SHARE / 2).map_init(S::default, work).collect()
    } else {
        vec![work(scratch, items)]
    }
}

/// Does two jobs, in parallel if there are enough `items` to make that worthwhile.
pub(crate) fn both<A: Send, B: Send>(
    items: usize,
    one: impl FnOnce() -> A + Send,
    other: impl FnOnce() -> B + Send,
) -> (A, B) {
    if is_worth_sharing(items) { rayon::join(one, other) } else { (one(), other()) }
}

pub(crate) fn is_worth_sharing(items: usize) -> bool {
    items >= 2 * LEAST_SHARE && rayon::current_num_threads() > 1
}
