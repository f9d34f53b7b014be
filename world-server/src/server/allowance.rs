//! Limits on how often something may happen, which let a burst through.

use std::{sync::LazyLock, time::Duration};

use tokio::time::Instant;

#[derive(Clone, Copy)]
pub(super) struct Rate {
    /// How much may be spent at once, after a rest.
    pub burst: usize,
    pub per_second: usize,
}

/// A leaky bucket. Its times are those of [`clock`], or else simulated ones.
#[derive(Clone, Copy, Default)]
pub(super) struct Allowance {
    /// When all that has been spent will have been earned back.
    repaid_at: Duration,
}

impl Allowance {
    /// Spends nothing, and returns `false`, if less than `amount` is left.
    pub(super) fn try_spend(&mut self, amount: usize, rate: Rate, now: Duration) -> bool {
        let mut after = *self;
        let is_within = after.overdraw(amount, rate, now).is_zero();
        if is_within {
            *self = after;
        }
        is_within
    }

    /// Spends `amount` in any case, and returns how long it takes to earn what was missing.
    pub(super) fn overdraw(&mut self, amount: usize, rate: Rate, now: Duration) -> Duration {
        self.repaid_at = self.repaid_at.max(now) + rate.time_to_earn(amount);
        self.repaid_at.saturating_sub(now + rate.time_to_earn(rate.burst))
    }

    pub(super) fn refund(&mut self, amount: usize, rate: Rate) {
        self.repaid_at = self.repaid_at.saturating_sub(rate.time_to_earn(amount));
    }
}

impl Rate {
    fn time_to_earn(self, amount: usize) -> Duration {
        Duration::from_secs(amount as u64) / self.per_second as u32
    }
}

/// Real time, from some fixed moment.
pub(super) fn clock() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

#[cfg(test)]
mod tests {
    use super::*;

    const RATE: Rate = Rate { burst: 10, per_second: 2 };

    #[test]
    fn a_burst_passes_and_then_the_rate_and_a_long_rest_saves_only_one_burst() {
        let mut allowance = Allowance::default();
        let mut passes_at =
            |second| (0..100).filter(|_| allowance.try_spend(1, RATE, Duration::from_secs(second))).count();
        assert_eq!([0, 0, 3, 1000].map(&mut passes_at), [10, 0, 6, 10]);
    }

    #[test]
    fn an_overdraft_is_waited_out_unless_it_is_refunded() {
        let mut allowance = Allowance::default();
        assert_eq!(allowance.overdraw(14, RATE, Duration::ZERO), Duration::from_secs(2));
        allowance.refund(6, RATE);
        assert_eq!(allowance.overdraw(2, RATE, Duration::ZERO), Duration::ZERO);
    }
}
