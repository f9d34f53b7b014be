//! Counts the steps and the time that a script has used since its budget was last refilled.

use std::{
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

/// One call can fill megabytes, so new memory counts as steps too.
const BYTES_PER_STEP: usize = 256;
/// The clock is read once in so many calls and turns of a loop.
const CLOCK_EVERY: u64 = 32;
/// A longer time between two readings counts as this, so that a script is not blamed for a machine that slept.
const LONGEST_INTERVAL: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Calls, turns of a loop and new memory, from one refill to the next.
    pub steps: u64,
    /// Stops a loop whose steps each read megabytes, which counting cannot see. This is the one limit that differs from
    /// run to run, so it should be far longer than `steps` ordinary steps take.
    pub seconds: f32,
    pub memory_bytes: usize,
}

pub(crate) struct Meter {
    limits: Limits,
    steps: AtomicU64,
    /// The calls and turns of a loop, without the steps that are charged for memory.
    turns: AtomicU64,
    memory: AtomicUsize,
    last_reading: Mutex<Option<Instant>>,
    microseconds: AtomicU64,
}

impl Meter {
    pub(crate) fn new(limits: Limits) -> Self {
        Self {
            limits,
            steps: AtomicU64::new(0),
            turns: AtomicU64::new(0),
            memory: AtomicUsize::new(0),
            last_reading: Mutex::new(None),
            microseconds: AtomicU64::new(0),
        }
    }

    pub(crate) fn limits(&self) -> Limits {
        self.limits
    }

    /// Records the memory in use, and gives how much it has grown since the last call.
    pub(crate) fn note_memory(&self, used: usize) -> usize {
        used.saturating_sub(self.memory.swap(used, Relaxed))
    }

    pub(crate) fn refill(&self) {
        for count in [&self.steps, &self.turns, &self.microseconds] {
            count.store(0, Relaxed);
        }
        self.last_reading.lock().unwrap_or_else(PoisonError::into_inner).take();
    }

    /// After one failure every step fails until the refill, so a script gains nothing by catching the error.
    pub(crate) fn step(&self, used_memory: usize) -> Result<(), String> {
        let Limits { steps, seconds, .. } = self.limits;
        let for_memory = (self.note_memory(used_memory) / BYTES_PER_STEP) as u64;
        if self.steps.fetch_add(1 + for_memory, Relaxed) >= steps {
            return Err(format!("the script ran for more than {steps} steps; is a loop endless?"));
        }
        if self.turns.fetch_add(1, Relaxed).is_multiple_of(CLOCK_EVERY) {
            self.read_clock(Instant::now());
        }
        if self.microseconds.load(Relaxed) as f32 > seconds * 1e6 {
            return Err(format!("the script ran for more than {seconds} s; is a loop endless?"));
        }
        Ok(())
    }

    fn read_clock(&self, now: Instant) {
        let last = self.last_reading.lock().unwrap_or_else(PoisonError::into_inner).replace(now);
        let interval = last.map_or(Duration::ZERO, |last| (now - last).min(LONGEST_INTERVAL));
        self.microseconds.fetch_add(interval.as_micros() as u64, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Sandbox;

    #[test]
    fn a_loop_that_only_reads_megabytes_runs_out_of_time_and_cannot_catch_that() {
        let limits = Limits { steps: u64::MAX, seconds: 0.01, memory_bytes: 8 << 20 };
        let caught = "pcall(function() while true do utf8.len(text) end end)";
        for read in ["text:find('y', 1, true)", "utf8.len(text)", "text < other", "pcall(utf8.len, text)", caught] {
            let source = format!("text = ('x'):rep(1e6) other = text .. 'x'\nwhile true do _ = {read} end");
            let error = Sandbox::new("slow.lua", 1, limits).unwrap().run(&source).unwrap_err();
            assert_eq!(error.message, "slow.lua:2: the script ran for more than 0.01 s; is a loop endless?");
        }
    }

    #[test]
    fn an_hour_asleep_is_forgiven_but_many_slow_steps_are_not_until_the_refill() {
        let meter = Meter::new(Limits { steps: 100, seconds: 1.0, memory_bytes: 0 });
        assert!(meter.step(0).is_ok());
        let start = Instant::now();
        let hour = Duration::from_secs(3600);
        meter.read_clock(start + hour);
        assert!(meter.step(0).is_ok());
        for hours in 2..6 {
            meter.read_clock(start + hour * hours);
        }
        assert!(meter.step(0).is_err());
        meter.refill();
        assert!(meter.step(0).is_ok());
    }
}
