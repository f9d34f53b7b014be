//! When the next tick may be played.

use std::time::Duration;

use tokio::time::Instant;

/// A world that has fallen further behind than this carries on from now, instead of rushing to catch up.
const MAX_LAG: Duration = Duration::from_millis(200);
const MIN_SPEED: f32 = 0.001;

pub(super) struct Pace {
    speed: Option<f32>,
    /// How many ticks may be played before the match pauses. `None` means no limit.
    steps_left: Option<u32>,
    next_tick: Instant,
}

impl Pace {
    pub(super) fn new(speed: Option<f32>) -> Self {
        let mut pace = Self { speed: None, steps_left: None, next_tick: Instant::now() };
        pace.set_speed(speed.unwrap_or(0.0));
        pace
    }

    pub(super) fn speed(&self) -> Option<f32> {
        self.speed
    }

    /// Any speed that is not a positive number means as fast as possible.
    pub(super) fn set_speed(&mut self, speed: f32) {
        self.speed = (speed > 0.0).then(|| speed.max(MIN_SPEED));
        self.next_tick = Instant::now();
    }

    pub(super) fn pause(&mut self) {
        self.set_steps_left(Some(0));
    }

    pub(super) fn resume(&mut self) {
        self.set_steps_left(None);
    }

    fn set_steps_left(&mut self, ticks: Option<u32>) {
        self.steps_left = ticks;
        self.next_tick = Instant::now();
    }

    /// Plays this many ticks beyond those already asked for, and pauses.
    pub(super) fn step(&mut self, ticks: u32) {
        self.set_steps_left(Some(self.steps_left.unwrap_or(0).saturating_add(ticks)));
    }

    pub(super) fn is_paused(&self) -> bool {
        self.steps_left == Some(0)
    }

    pub(super) fn next_tick(&self) -> Instant {
        self.next_tick
    }

    pub(super) fn is_due(&self) -> bool {
        self.speed.is_none() || Instant::now() >= self.next_tick
    }

    /// How long a node may take for a tick without slowing the match. Nobody has to be quicker than real time.
    pub(super) fn time_to_answer(&self, simulated_seconds: f32) -> Duration {
        Duration::from_secs_f32(simulated_seconds / self.speed.map_or(1.0, |speed| speed.min(1.0)))
    }

    pub(super) fn count_tick(&mut self, simulated_seconds: f32) {
        self.steps_left = self.steps_left.map(|steps| steps.saturating_sub(1));
        if let Some(speed) = self.speed {
            if self.next_tick.elapsed() > MAX_LAG {
                self.next_tick = Instant::now();
            }
            self.next_tick += Duration::from_secs_f32(simulated_seconds / speed);
        }
    }
}
