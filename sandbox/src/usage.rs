//! What a script has used: its counted work, and the processor's time.

use std::time::Duration;

/// A unit of work is about a nanosecond on an ordinary machine.
pub const WORK_PER_SECOND: u64 = 1_000_000_000;
/// Counted work explains this many times its usual time, so a slow machine does not meet the clock.
const SLOWEST_MACHINE: u32 = 10;
/// These words are in every error that the clock caused.
pub const CLOCK_STOP: &str = "was stopped by the clock, which differs from run to run";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Usage {
    /// The price of each step, library call and new byte, summed. It is the same in every run.
    pub work: u64,
    /// On the processor. It differs from run to run.
    pub time: Duration,
}

impl Usage {
    pub const UNLIMITED: Self = Self { work: u64::MAX, time: Duration::MAX };

    /// The time that the work does not account for. Operators are not counted, so this grows when a script compares
    /// megabytes of text, for example.
    pub fn unexplained_time(self) -> Duration {
        self.time.saturating_sub(Duration::from_nanos(self.work) * SLOWEST_MACHINE)
    }
}

/// Whether the clock caused this error. Errors reach the world as text, so that is where to look.
pub fn is_clock_stop(message: &str) -> bool {
    message.contains(CLOCK_STOP)
}
