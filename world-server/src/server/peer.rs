//! One admitted connection: a task that reads it and a task that writes it, so that neither blocks a tick.

use std::{sync::Arc, time::Duration};

use muss_protocol::{
    Speech,
    link::{self, FrameReader, HEARTBEAT_INTERVAL},
    wire::{self, from_world, to_world},
};
use tokio::{
    io::AsyncWriteExt,
    net::tcp::{OwnedReadHalf, OwnedWriteHalf},
    sync::{OwnedSemaphorePermit, Semaphore, mpsc},
    task::{JoinHandle, JoinSet},
    time::timeout,
};

use super::door::Arrival;

/// Frames that may wait for a slow reader.
const OUTBOX_FRAMES: usize = 512;
/// A reader that takes nothing for this long is given up.
const WRITE_LIMIT: Duration = Duration::from_secs(600);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct PeerId(pub u64);

pub(super) enum Event {
    Arrived(Box<Arrival>),
    /// The peer's next frame is not read until this turn is dropped, so no peer can fill the queue.
    Frame(PeerId, to_world::Kind, OwnedSemaphorePermit),
    Left(PeerId, link::Error),
    Guest(Speech),
}

/// What a peer may send.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    pub frame_bytes: usize,
    pub silence: Option<Duration>,
}

/// Dropping it stops reading at once, and closes the connection when what was sent has left.
pub(super) struct Peer {
    outbox: mpsc::Sender<Vec<u8>>,
    writing: JoinHandle<()>,
    _reading: JoinSet<()>,
}

impl Peer {
    pub(super) fn start(id: PeerId, arrival: Arrival, allowance: Allowance, events: mpsc::Sender<Event>) -> Self {
        let (outbox, queued) = mpsc::channel(OUTBOX_FRAMES);
        let mut reading = JoinSet::new();
        reading.spawn(read(id, arrival.reader, allowance, events));
        Self { outbox, writing: tokio::spawn(write(arrival.writer, queued)), _reading: reading }
    }

    /// Gives `false` if the peer has fallen too far behind to take it.
    pub(super) fn send(&self, kind: from_world::Kind) -> bool {
        self.send_encoded(frame(kind))
    }

    pub(super) fn send_encoded(&self, frame: Vec<u8>) -> bool {
        self.outbox.try_send(frame).is_ok()
    }

    pub(super) fn has_caught_up(&self) -> bool {
        self.outbox.capacity() == OUTBOX_FRAMES
    }

    /// Completes when everything has been written.
    pub(super) fn close(self) -> JoinHandle<()> {
        self.writing
    }
}

pub(super) fn frame(kind: from_world::Kind) -> Vec<u8> {
    link::encode(&wire::FromWorld { kind: Some(kind) })
}

pub(super) fn refusal(reason: String, for_now: bool) -> from_world::Kind {
    from_world::Kind::Refusal(wire::Refusal { reason, for_now })
}

async fn read(id: PeerId, mut reader: FrameReader<OwnedReadHalf>, allowance: Allowance, events: mpsc::Sender<Event>) {
    let turns = Arc::new(Semaphore::new(1));
    let error = loop {
        let Ok(turn) = turns.clone().acquire_owned().await else { return };
        let next = reader.next::<wire::ToWorld>(allowance.frame_bytes);
        let frame = match allowance.silence {
            Some(limit) => timeout(limit, next).await.unwrap_or(Err(link::Error::Silent)),
            None => next.await,
        };
        match frame.map(|frame| frame.kind) {
            Ok(None | Some(to_world::Kind::Heartbeat(_))) => {}
            Ok(Some(kind)) => drop(events.send(Event::Frame(id, kind, turn)).await),
            Err(error) => break error,
        }
    };
    events.send(Event::Left(id, error)).await.ok();
}

async fn write(mut writer: OwnedWriteHalf, mut queued: mpsc::Receiver<Vec<u8>>) {
    loop {
        let next = match timeout(HEARTBEAT_INTERVAL, queued.recv()).await {
            Ok(Some(next)) => next,
            Ok(None) => return,
            Err(_) => frame(from_world::Kind::Heartbeat(wire::Heartbeat {})),
        };
        if !matches!(timeout(WRITE_LIMIT, writer.write_all(&next)).await, Ok(Ok(()))) {
            return;
        }
    }
}
