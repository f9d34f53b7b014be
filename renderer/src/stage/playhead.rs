//! The time that is shown. It lags a little behind the newest snapshot, so that there are two to interpolate.

use std::collections::VecDeque;

use muss_protocol::wire::Snapshot;

pub(super) const MAX_SNAPSHOTS: usize = 12;
/// The world sends at most this many snapshots a second.
const SNAPSHOT_RATE: f64 = 60.0;
/// How quickly, in 1/s, the playhead corrects for snapshots that come early or late.
const CORRECTION: f64 = 3.0;

pub(super) struct Playhead {
    /// Never empty, and in order of their ticks.
    snapshots: VecDeque<Snapshot>,
    tick: f64,
}

impl Playhead {
    pub(super) fn new(first: Snapshot) -> Self {
        Self { tick: first.tick.into(), snapshots: [first].into() }
    }

    pub(super) fn tick(&self) -> f64 {
        self.tick
    }

    pub(super) fn newest(&self) -> &Snapshot {
        &self.snapshots[self.snapshots.len() - 1]
    }

    pub(super) fn add(&mut self, snapshot: Snapshot) {
        self.snapshots.retain(|older| older.tick < snapshot.tick);
        if self.snapshots.len() == MAX_SNAPSHOTS {
            self.snapshots.pop_front();
        }
        self.snapshots.push_back(snapshot);
    }

    /// Moves on by `seconds` of wall time. A match that is `still` is shown exactly as it stands.
    pub(super) fn advance(&mut self, seconds: f32, tick_rate: u32, still: bool) {
        let seconds = f64::from(seconds);
        let newest = f64::from(self.newest().tick);
        let speed = f64::from(self.newest().speed);
        if still || !speed.is_normal() {
            self.tick = newest;
            return;
        }
        let ticks_a_second = f64::from(tick_rate) * speed;
        let lag = (ticks_a_second / SNAPSHOT_RATE).max(1.0);
        self.tick += ticks_a_second * seconds;
        self.tick += (newest - lag - self.tick) * (CORRECTION * speed.min(1.0) * seconds).min(1.0);
        self.tick = self.tick.clamp(self.snapshots[0].tick.into(), newest);
    }

    /// The snapshots on either side of the playhead, and how far it is from the first to the second.
    pub(super) fn between(&self) -> (&Snapshot, &Snapshot, f32) {
        let after = self.snapshots.iter().position(|snapshot| f64::from(snapshot.tick) >= self.tick);
        let after = after.unwrap_or(self.snapshots.len() - 1);
        let earlier = &self.snapshots[after.saturating_sub(1)];
        let later = &self.snapshots[after];
        let fraction = (self.tick - f64::from(earlier.tick)) / f64::from((later.tick - earlier.tick).max(1));
        (earlier, later, fraction.clamp(0.0, 1.0) as f32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fast_frames_move_evenly_between_slow_ticks() {
        let at = |tick| Snapshot { tick, speed: 1.0, ..<_>::default() };
        let mut playhead = Playhead::new(at(0));
        for frame in 1..400 {
            if frame % 4 == 0 {
                playhead.add(at(frame / 4));
            }
            let before = playhead.tick();
            playhead.advance(1.0 / 120.0, 30, false);
            assert!(frame < 200 || (playhead.tick() - before - 0.25).abs() < 0.03, "frame {frame}");
        }
        playhead.advance(0.0, 30, true);
        let (_, later, fraction) = playhead.between();
        assert_eq!((later.tick, fraction), (99, 1.0));
    }
}
