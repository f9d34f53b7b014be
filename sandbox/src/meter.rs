//! Counts the steps and the work that a script has used since its budget was last refilled.

use std::{
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use cpu_time::ThreadTime;

use crate::usage::{CLOCK_STOP, Usage, WORK_PER_SECOND};

/// One call can fill megabytes, so new memory is limited too: this much for each step that is allowed.
const BYTES_PER_STEP: u64 = 1024;
const WORK_PER_STEP: u64 = 50;
/// The clock is read once in so many steps.
const CLOCK_EVERY: u64 = 16;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Calls and turns of a loop, from one refill to the next.
    pub steps: u64,
    /// Work, from one refill to the next. It is counted and not timed: see [`Usage`]. The clock also stops a script,
    /// once it has taken this much longer than its work explains.
    pub seconds: f32,
    /// The memory that is still in use after garbage is collected.
    pub memory_bytes: usize,
}

pub(crate) struct Meter {
    limits: Limits,
    counts: Mutex<Counts>,
}

struct Counts {
    steps: u64,
    new_bytes: u64,
    work: u64,
    allowed: Usage,
    started: Instant,
    started_on_processor: Duration,
    /// After one failure every step fails until the refill, so a script gains nothing by catching the error.
    failure: Option<String>,
}

impl Counts {
    fn new(limits: Limits, cap: Usage) -> Self {
        let seconds = f64::from(limits.seconds);
        let time = Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
        let work = (seconds * WORK_PER_SECOND as f64) as u64;
        Self {
            steps: 0,
            new_bytes: 0,
            work: 0,
            allowed: Usage { work: work.min(cap.work), time: time.min(cap.time) },
            started: Instant::now(),
            started_on_processor: processor_time(),
            failure: None,
        }
    }

    fn usage(&self) -> Usage {
        Usage { work: self.work, time: processor_time().saturating_sub(self.started_on_processor) }
    }

    /// The processor's clock is slow to read, and never ahead of the wall clock, so that one is asked first.
    fn is_out_of_time(&self) -> bool {
        self.started.elapsed() > self.allowed.time && self.usage().unexplained_time() > self.allowed.time
    }
}

/// Unlike the wall clock, this stands still while the machine sleeps or runs other programs.
fn processor_time() -> Duration {
    ThreadTime::try_now().map(|time| time.as_duration()).unwrap_or_default()
}

impl Meter {
    pub(crate) fn new(limits: Limits) -> Self {
        Self { limits, counts: Mutex::new(Counts::new(limits, Usage::UNLIMITED)) }
    }

    fn counts(&self) -> MutexGuard<'_, Counts> {
        self.counts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn limits(&self) -> Limits {
        self.limits
    }

    pub(crate) fn refill(&self, cap: Usage) {
        *self.counts() = Counts::new(self.limits, cap);
    }

    pub(crate) fn usage(&self) -> Usage {
        self.counts().usage()
    }

    /// Adds work. Returns whether the script is still within its limit; if not, its next step fails.
    pub(crate) fn charge(&self, work: u64) -> bool {
        let mut counts = self.counts();
        counts.work = counts.work.saturating_add(work);
        counts.work <= counts.allowed.work
    }

    /// Counts what a function of the host's has done, as so many steps and so much work.
    pub(crate) fn spend(&self, steps: u64, work: u64) -> Result<(), String> {
        self.counts().steps += steps;
        self.charge(work);
        self.step(0)
    }

    pub(crate) fn fail(&self, reason: String) {
        self.counts().failure.get_or_insert(reason);
    }

    /// Counts a call or a turn of a loop, and the memory that was made since the last one.
    pub(crate) fn step(&self, new_bytes: u64) -> Result<(), String> {
        let mut counts = self.counts();
        counts.steps += 1;
        counts.new_bytes += new_bytes;
        counts.work = counts.work.saturating_add(WORK_PER_STEP + new_bytes);
        if counts.failure.is_none() {
            counts.failure = self.passed_limit(&counts);
        }
        counts.failure.clone().map_or(Ok(()), Err)
    }

    fn passed_limit(&self, counts: &Counts) -> Option<String> {
        let Limits { steps, seconds, .. } = self.limits;
        if counts.steps.max(counts.new_bytes / BYTES_PER_STEP) > steps {
            Some(format!("the script ran for more than {steps} steps; is a loop endless?"))
        } else if counts.work > counts.allowed.work {
            Some(format!("the script did more than {seconds} s of work; is a loop endless, or a table or text huge?"))
        } else if counts.steps.is_multiple_of(CLOCK_EVERY) && counts.is_out_of_time() {
            Some(format!("the script {CLOCK_STOP}; does a loop compare or copy huge values?"))
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Sandbox, is_clock_stop};

    const LIMITS: Limits = Limits { steps: u64::MAX, seconds: 0.02, memory_bytes: 8 << 20 };

    #[test]
    fn the_clock_stops_a_loop_whose_work_cannot_be_counted() {
        let source = "local text = ('x'):rep(2e6) local other = text .. 'x'\nwhile true do _ = text < other end";
        let sandbox = Sandbox::new("slow.lua", 1, Limits { seconds: 0.1, ..LIMITS }).unwrap();
        let error = sandbox.run(source).unwrap_err();
        assert!(error.message.starts_with("slow.lua:2: ") && is_clock_stop(&error.message), "{error}");
    }

    #[test]
    fn time_that_is_spent_waiting_does_not_count() {
        let meter = Meter::new(LIMITS);
        std::thread::sleep(Duration::from_millis(50));
        assert!((0..100).all(|_| meter.step(0).is_ok()));
    }

    #[test]
    fn a_failure_lasts_until_the_refill_and_a_cap_lowers_the_limit() {
        let meter = Meter::new(LIMITS);
        assert!(!meter.charge(WORK_PER_SECOND));
        assert!(meter.step(0).is_err() && meter.step(0).is_err());
        meter.refill(Usage { work: 2 * WORK_PER_STEP, ..Usage::UNLIMITED });
        assert_eq!([(); 3].map(|()| meter.step(0).is_ok()), [true, true, false]);
    }
}
