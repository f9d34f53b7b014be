//! How much a peer may send, and how fast.

use std::{
    sync::{Mutex, MutexGuard},
    time::Duration,
};

use muss_protocol::{
    link::{self, FrameReader},
    wire,
};
use tokio::{
    net::tcp::OwnedReadHalf,
    time::{Instant, sleep, timeout},
};

use super::{
    allowance::{Allowance, Rate, clock},
    keys::Grant,
};

/// How fast a contestant's bytes are read, beyond the answers that it was asked for. Reading takes the match's thread.
const UNASKED_BYTES: Rate = Rate { burst: 1 << 20, per_second: 1 << 20 };
/// A smaller frame counts as this many bytes.
const MIN_CHARGED_BYTES: usize = 16 << 10;

/// A peer that breaks one of these limits is disconnected.
#[derive(Clone, Copy)]
pub(super) struct ReadLimits {
    pub frame_bytes: usize,
    pub silence: Option<Duration>,
}

/// What a peer shares with the task that reads it.
pub(super) struct Inflow {
    limits: ReadLimits,
    heard_at: Mutex<Instant>,
    /// Only a contestant has one.
    allowance: Option<Mutex<Allowance>>,
}

impl Inflow {
    pub(super) fn new(limits: ReadLimits, grant: Grant) -> Self {
        Self { limits, heard_at: Instant::now().into(), allowance: grant.is_contestant().then(Mutex::default) }
    }

    pub(super) fn heard_at(&self) -> Instant {
        *lock(&self.heard_at)
    }

    /// Lets one more frame be read at full speed.
    pub(super) fn expect_answer(&self) {
        if let Some(allowance) = &self.allowance {
            lock(allowance).refund(self.limits.frame_bytes, UNASKED_BYTES);
        }
    }

    pub(super) async fn next_frame(
        &self,
        reader: &mut FrameReader<OwnedReadHalf>,
    ) -> Result<wire::ToWorld, link::Error> {
        let next = self.read_in_turn(reader);
        let frame = match self.limits.silence {
            Some(limit) => timeout(limit, next).await.unwrap_or(Err(link::Error::Silent)),
            None => next.await,
        };
        *lock(&self.heard_at) = Instant::now();
        frame
    }

    /// A contestant's frame waits until its allowance covers it.
    async fn read_in_turn(&self, reader: &mut FrameReader<OwnedReadHalf>) -> Result<wire::ToWorld, link::Error> {
        let limit = self.limits.frame_bytes;
        let Some(allowance) = &self.allowance else { return reader.next(limit).await };
        // Under a limit of 0, the reader tells the length of a frame and leaves it unread.
        let (length, empty_frame) = match reader.next(0).await {
            Err(link::Error::TooLarge { length, .. }) => (length.min(limit), None),
            other => (0, Some(other?)),
        };
        let with_one_answer = Rate { burst: UNASKED_BYTES.burst + limit, ..UNASKED_BYTES };
        let wait = lock(allowance).overdraw(length.max(MIN_CHARGED_BYTES), with_one_answer, clock());
        if !wait.is_zero() {
            sleep(wait).await;
        }
        match empty_frame {
            Some(frame) => Ok(frame),
            None => reader.next(limit).await,
        }
    }
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().expect("nothing panics with the lock")
}
