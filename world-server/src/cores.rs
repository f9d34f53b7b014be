//! Sharing a tick's work among cores. Results keep their order, so the number of cores never shows in a match.

use rayon::prelude::*;

/// Waking a thread for fewer items than this costs more than it saves.
const LEAST_SHARE: usize = 200;

pub(crate) fn map<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Sync + Send) -> Vec<R> {
    map_with(items, &mut (), |(), item| work(item))
}

/// `work` gets scratch space to reuse: the given one if the work is too little to share.
pub(crate) fn map_with<T: Send, S: Default, R: Send>(
    items: Vec<T>,
    scratch: &mut S,
    work: impl Fn(&mut S, T) -> R + Sync + Send,
) -> Vec<R> {
    if is_worth_sharing(items.len()) {
        items.into_par_iter().with_min_len(LEAST_SHARE / 2).map_init(S::default, work).collect()
    } else {
        items.into_iter().map(|item| work(scratch, item)).collect()
    }
}

/// Does two jobs, at once if they are about enough `items`.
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
