//! How much a side's brains may think in one match of a tournament.

use std::{
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use muss_protocol::Brain;
use muss_sandbox::{CLOCK_STOP, Usage};

use crate::reasoner::lua;

/// This much of each decision's work is free, so an ordinary brain never spends its budget, however large the match.
const FREE_WORK: u64 = 100_000;
const WORK_PER_MATCH: u64 = 1_000_000_000;
/// The same for the time that counted work does not explain, which only the clock can limit.
const FREE_TIME: Duration = Duration::from_micros(300);
const TIME_PER_MATCH: Duration = Duration::from_secs(3);

/// A program's work cannot be counted, and its time includes its waits for a core, so it gets far more of the clock.
const PROGRAM_FREE_TIME: Duration = Duration::from_millis(25);
const PROGRAM_FREE_START: Duration = Duration::from_secs(2);
const PROGRAM_TIMES_SLOWER: u32 = 20;

/// What a program's turn costs, given how long it took.
pub(crate) fn program_usage(waited: Duration, is_first_turn: bool) -> Usage {
    let free = if is_first_turn { PROGRAM_FREE_START } else { PROGRAM_FREE_TIME };
    Usage { work: 0, time: waited.saturating_sub(free) / PROGRAM_TIMES_SLOWER }
}

/// The minds of one side share it. Whether it runs out, and at which tick, does not depend on their order.
pub struct Budget {
    /// How many times the usual budget this is.
    scale: u32,
    spent: Mutex<Usage>,
}

impl Budget {
    pub fn new(scale: u32) -> Self {
        Self { scale, spent: Mutex::default() }
    }

    /// Why the side forfeits, if it has spent its budget.
    pub fn overrun(&self) -> Option<String> {
        let spent = *self.spent();
        let whole = self.whole();
        if spent.work > whole.work {
            Some("it did more work than its budget for a match allows".into())
        } else if spent.time > whole.time {
            Some(format!("it used up the time in its budget for a match, and {CLOCK_STOP}"))
        } else {
            None
        }
    }

    /// Spends what one agent needs to start this brain, and stops early if that is too much.
    pub fn try_starting(&self, brain: &Brain) {
        if brain.kind == lua::KIND {
            self.spend(lua::starting_usage(brain, self.left().unwrap_or_default()));
        }
    }

    /// The most that the next decision may use. `None` once the budget is spent.
    pub(crate) fn left(&self) -> Option<Usage> {
        let spent = *self.spent();
        let whole = self.whole();
        Some(Usage {
            work: whole.work.checked_sub(spent.work)? + FREE_WORK * u64::from(self.scale),
            time: whole.time.checked_sub(spent.time)? + FREE_TIME * self.scale,
        })
    }

    pub(crate) fn spend(&self, usage: Usage) {
        let mut spent = self.spent();
        spent.work = spent.work.saturating_add(usage.work.saturating_sub(FREE_WORK * u64::from(self.scale)));
        spent.time += usage.unexplained_time().saturating_sub(FREE_TIME * self.scale);
    }

    fn whole(&self) -> Usage {
        Usage { work: WORK_PER_MATCH * u64::from(self.scale), time: TIME_PER_MATCH * self.scale }
    }

    fn spent(&self) -> MutexGuard<'_, Usage> {
        self.spent.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn work(work: u64) -> Usage {
        Usage { work, time: Duration::ZERO }
    }

    #[test]
    fn only_the_work_beyond_each_decisions_free_share_is_spent() {
        let budget = Budget::new(2);
        for _ in 0..100_000 {
            budget.spend(work(2 * FREE_WORK));
        }
        let left = budget.left().unwrap().work;
        assert_eq!(left, 2 * (WORK_PER_MATCH + FREE_WORK));
        budget.spend(work(left));
        assert_eq!(budget.overrun(), None);
        budget.spend(work(2 * FREE_WORK + 1));
        assert!(budget.overrun().unwrap().contains("more work") && budget.left().is_none());
    }

    #[test]
    fn a_program_may_take_a_minute_of_a_match_beyond_its_free_time() {
        let budget = Budget::new(1);
        let spend = |turns, milliseconds, is_first| {
            (0..turns).for_each(|_| budget.spend(program_usage(Duration::from_millis(milliseconds), is_first)));
            budget.overrun().is_some()
        };
        assert!(!spend(100, 2000, true) && !spend(100_000, 25, false) && !spend(60, 1000, false));
        assert!(spend(2, 1000, false));
    }

    #[test]
    fn time_is_spent_only_far_beyond_what_the_work_explains() {
        let budget = Budget::new(1);
        budget.spend(Usage { work: 1_000_000_000, time: Duration::from_secs(9) });
        assert_eq!(budget.overrun(), None);
        budget.spend(Usage { work: 1000, time: Duration::from_secs(4) });
        assert!(budget.overrun().unwrap().contains(CLOCK_STOP));
    }
}
