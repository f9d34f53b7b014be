//! Lets the minds that wait for programs think at once, so that a tick takes as long as the slowest of them.

use std::thread;

/// Gives the result of `work` for each run of `items`, in order. An item that `will_wait` is a run of its own, on a thread
/// of its own. A pool of threads would not do, because it has only one for each core.
pub(crate) fn map_runs<T: Send, R: Send>(
    items: &mut [T],
    will_wait: impl Fn(&T) -> bool,
    work: impl Fn(&mut [T]) -> R + Sync,
) -> Vec<R> {
    let runs = items.chunk_by_mut(|one, next| !will_wait(one) && !will_wait(next));
    let mut runs: Vec<_> = runs.map(|run| (run, None)).collect();
    let work = &work;
    thread::scope(|scope| {
        let (waiting, others): (Vec<_>, Vec<_>) = runs.iter_mut().partition(|(run, _)| will_wait(&run[0]));
        for (run, result) in waiting {
            thread::Builder::new().spawn_scoped(scope, move || *result = Some(work(run))).ok();
        }
        for (run, result) in others {
            *result = Some(work(run));
        }
    });
    // A run has no result yet if the system had no thread for it.
    runs.into_iter().map(|(run, result)| result.unwrap_or_else(|| work(run))).collect()
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn the_items_that_wait_do_so_at_once_and_the_order_is_kept() {
        let all_waiting = Barrier::new(3);
        let runs = map_runs(
            &mut [1, 2, 4, 3, 5, 6],
            |item| item % 2 == 1,
            |run| {
                if run[0] % 2 == 1 {
                    all_waiting.wait();
                }
                run.to_vec()
            },
        );
        assert_eq!(runs, [vec![1], vec![2, 4], vec![3], vec![5], vec![6]]);
    }
}
