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

use super::{frames, handshake::Connection};

/// How many frames may wait to be written to a slow peer.
const OUTBOX_FRAMES: usize = 512;
/// A peer that accepts no frame for this long is dropped.
const WRITE_TIMEOUT: Duration = Duration::from_secs(600);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct PeerId(pub u64);

/// What the tasks that read sockets report to the match loop.
pub(super) enum SocketEvent {
    Connected(Box<Connection>),
    /// The peer's next frame is not read until the permit is dropped, so one peer cannot fill the queue.
    Frame(PeerId, to_world::Kind, OwnedSemaphorePermit),
    Disconnected(PeerId, link::Error),
    /// A message on the radio from a sender that is not an agent of the match.
    GuestSpoke(Speech),
}

/// A peer that breaks one of these limits is disconnected.
#[derive(Clone, Copy)]
pub(super) struct ReadLimits {
    pub frame_bytes: usize,
    pub silence: Option<Duration>,
}

/// Dropping a peer stops reading at once, and closes the connection when its queued frames have been written.
pub(super) struct Peer {
    outbox: mpsc::Sender<Vec<u8>>,
    write_task: JoinHandle<()>,
    _read_task: JoinSet<()>,
}

impl Peer {
    pub(super) fn start(
        id: PeerId,
        connection: Connection,
        limits: ReadLimits,
        events: mpsc::Sender<SocketEvent>,
    ) -> Self {
        let (outbox, queued) = mpsc::channel(OUTBOX_FRAMES);
        let mut read_task = JoinSet::new();
        read_task.spawn(read_frames(id, connection.reader, limits, events));
        Self { outbox, write_task: tokio::spawn(write_frames(connection.writer, queued)), _read_task: read_task }
    }

    /// Queues a frame. Returns `false`, and drops the frame, if the peer has fallen too far behind.
    pub(super) fn send(&self, kind: from_world::Kind) -> bool {
        self.send_encoded(frames::encode(kind))
    }

    pub(super) fn send_encoded(&self, frame: Vec<u8>) -> bool {
        self.outbox.try_send(frame).is_ok()
    }

    pub(super) fn has_caught_up(&self) -> bool {
        self.outbox.capacity() == OUTBOX_FRAMES
    }

    /// Returns a task that ends when every queued frame has been written.
    pub(super) fn close(self) -> JoinHandle<()> {
        self.write_task
    }
}

async fn read_frames(
    id: PeerId,
    mut reader: FrameReader<OwnedReadHalf>,
    limits: ReadLimits,
    events: mpsc::Sender<SocketEvent>,
) {
    let one_at_a_time = Arc::new(Semaphore::new(1));
    let error = loop {
        let Ok(permit) = one_at_a_time.clone().acquire_owned().await else { return };
        let next = reader.next::<wire::ToWorld>(limits.frame_bytes);
        let frame = match limits.silence {
            Some(limit) => timeout(limit, next).await.unwrap_or(Err(link::Error::Silent)),
            None => next.await,
        };
        match frame.map(|frame| frame.kind) {
            Ok(None | Some(to_world::Kind::Heartbeat(_))) => {}
            Ok(Some(kind)) => {
                events.send(SocketEvent::Frame(id, kind, permit)).await.ok();
            }
            Err(error) => break error,
        }
    };
    events.send(SocketEvent::Disconnected(id, error)).await.ok();
}

/// Sends a heartbeat whenever there has been nothing else to send for a while.
async fn write_frames(mut writer: OwnedWriteHalf, mut queued: mpsc::Receiver<Vec<u8>>) {
    loop {
        let next = match timeout(HEARTBEAT_INTERVAL, queued.recv()).await {
            Ok(Some(next)) => next,
            Ok(None) => return,
            Err(_) => frames::encode(from_world::Kind::Heartbeat(wire::Heartbeat {})),
        };
        if !matches!(timeout(WRITE_TIMEOUT, writer.write_all(&next)).await, Ok(Ok(()))) {
            return;
        }
    }
}
