//! Spreads matches over cores. Results keep the order of their work, so they do not depend on the number of cores.

use std::{cell::RefCell, num::NonZeroUsize, ops::Range};

use muss_agent::BrainCache;
use muss_world::Plan;
use rayon::{ThreadPool, ThreadPoolBuilder, prelude::*};

use crate::{Arena, Error, Observer, fail_if_stopped};

/// How many matches each thread plays between reports. With more, threads idle less at the end of a round, but more
/// work is lost when the process is killed.
const ROUND_PER_JOB: u64 = 16;

pub(crate) struct Pool<'a> {
    threads: ThreadPool,
    /// Asked before each item whether to stop.
    observer: &'a dyn Observer,
}

impl<'a> Pool<'a> {
    /// Without `jobs`, it has a thread for each core.
    pub(crate) fn start(jobs: Option<NonZeroUsize>, observer: &'a dyn Observer) -> Result<Self, Error> {
        let threads = ThreadPoolBuilder::new().num_threads(jobs.map_or(0, NonZeroUsize::get));
        Ok(Self { threads: threads.build().map_err(Error::failed)?, observer })
    }

    pub(crate) fn map<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> Result<R, Error> + Sync,
    ) -> Vec<Result<R, Error>> {
        let work_unless_stopped = |item: &T| {
            fail_if_stopped(self.observer)?;
            work(item)
        };
        self.threads.install(|| items.par_iter().with_max_len(1).map(work_unless_stopped).collect())
    }

    /// Does the work for each number, and reports each result in order.
    pub(crate) fn stream<R: Send>(
        &self,
        numbers: Range<u64>,
        work: impl Fn(u64) -> Result<R, Error> + Sync,
        mut report: impl FnMut(u64, R) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let round = ROUND_PER_JOB * self.threads.current_num_threads() as u64;
        for first in numbers.clone().step_by(round as usize) {
            let numbers: Vec<_> = (first..numbers.end.min(first + round)).collect();
            for (&number, result) in numbers.iter().zip(self.map(&numbers, |&number| work(number))) {
                report(number, result?)?;
            }
        }
        Ok(())
    }
}

/// An arena that reuses this thread's map and compiled brains.
pub(crate) fn cached_arena(plan: Plan) -> Result<Arena, Error> {
    with_brain_cache(|cache| Arena::from_workshop(plan, cache))
}

pub(crate) fn with_brain_cache<T>(use_cache: impl FnOnce(&mut BrainCache) -> T) -> T {
    thread_local!(static BRAIN_CACHE: RefCell<BrainCache> = RefCell::default());
    BRAIN_CACHE.with_borrow_mut(use_cache)
}
