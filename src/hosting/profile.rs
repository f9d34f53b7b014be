//! Measures the wall-clock time that each phase of a tick takes.

use std::time::{Duration, Instant};

use muss::Summary;

#[derive(Default)]
pub(super) struct Profile {
    /// When the last phase ended, and when the last tick did. Timing starts at the end of tick 0.
    last_ends: Option<(Instant, Instant)>,
    phases: Vec<(&'static str, Duration)>,
    ticks: Vec<Duration>,
}

impl Profile {
    pub(super) fn end_phase(&mut self, phase: &'static str) {
        let Some((last_end, _)) = &mut self.last_ends else { return };
        let now = Instant::now();
        let spent = now - *last_end;
        *last_end = now;
        match self.phases.iter_mut().find(|(known, _)| *known == phase) {
            Some((_, total)) => *total += spent,
            None => self.phases.push((phase, spent)),
        }
    }

    pub(super) fn end_tick(&mut self) {
        self.end_phase("recording and progress");
        let now = Instant::now();
        if let Some((_, last_tick_end)) = self.last_ends {
            self.ticks.push(now - last_tick_end);
        }
        self.last_ends = Some((now, now));
    }

    pub(super) fn lines(mut self, summary: &Summary) -> Vec<String> {
        self.ticks.sort_unstable();
        let Some(last) = self.ticks.len().checked_sub(1) else { return Vec::new() };
        let total = self.ticks.iter().sum::<Duration>().as_secs_f64();
        let ticks = self.ticks.len() as f64;
        let row = |phase: &str, seconds: f64| {
            let per_agent_second = 1e6 * seconds / summary.agent_seconds.max(f64::MIN_POSITIVE);
            format!(
                "{phase:<22} {:>9.3} {per_agent_second:>19.1} {:>5.1}%",
                1e3 * seconds / ticks,
                100.0 * seconds / total
            )
        };
        let milliseconds = |tick: Duration| 1e3 * tick.as_secs_f64();
        let slowest = &self.ticks[last - last / 100..];
        let mut lines = vec![format!("{:<22} {:>9} {:>19} {:>6}", "phase", "ms a tick", "µs an agent-second", "share")];
        lines.extend(self.phases.iter().map(|(phase, spent)| row(phase, spent.as_secs_f64())));
        lines.extend([
            row("all", total),
            format!("median tick: {:.3} ms", milliseconds(self.ticks[last / 2])),
            format!(
                "slowest 1% of ticks: {:.3} ms",
                milliseconds(slowest.iter().sum::<Duration>() / slowest.len() as u32)
            ),
            format!("times real time: {:.2}", summary.seconds / total),
        ]);
        lines
    }
}
