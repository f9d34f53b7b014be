//! Spreading matches over cores. Results come in the order of their work, so the number of cores never shows.

use std::{cell::RefCell, ops::Range};

use clap::Args;
use muss::{Arena, Error, Plan};
use muss_agent::BrainCache;
use rayon::{ThreadPool, ThreadPoolBuilder, prelude::*};

/// The work that each core gets between reports. More wastes less at the end of a round, and loses more to a kill.
const ROUND_PER_JOB: u64 = 16;

#[derive(Args)]
pub(crate) struct Workers {
    /// How many matches to play at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

pub(crate) struct Pool(ThreadPool);

impl Workers {
    pub(crate) fn start(&self) -> Result<Pool, Error> {
        ThreadPoolBuilder::new().num_threads(self.jobs.unwrap_or(0).into()).build().map(Pool).map_err(Error::failed)
    }
}

impl Pool {
    pub(crate) fn map<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
        self.0.install(|| items.par_iter().with_max_len(1).map(&work).collect())
    }

    /// Does the work for each number, and reports each result in order.
    pub(crate) fn stream<R: Send>(
        &self,
        numbers: Range<u64>,
        work: impl Fn(u64) -> Result<R, Error> + Sync,
        mut report: impl FnMut(u64, R) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let round = ROUND_PER_JOB * self.0.current_num_threads() as u64;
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
pub(crate) fn arena(plan: Plan) -> Result<Arena, Error> {
    thread_local!(static WORKSHOP: RefCell<BrainCache> = RefCell::default());
    WORKSHOP.with_borrow_mut(|workshop| Arena::from_workshop(plan, workshop))
}
