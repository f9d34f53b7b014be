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
    sync::{OwnedSemaphorePermit, Semaphore, mpsc, oneshot},
    task::{JoinHandle, JoinSet},
    time::{Instant, sleep, timeout},
};

use super::{
    frames,
    handshake::Connection,
    inflow::{Inflow, ReadLimits},
};

/// How many frames may wait to be written to a slow peer.
const OUTBOX_FRAMES: usize = 512;
/// A peer that accepts no frame for this long is dropped.
const WRITE_TIMEOUT: Duration = Duration::from_secs(600);
/// How long a dropped peer's last frames get to leave. One that does not read would otherwise keep its socket.
const LINGER: Duration = Duration::from_secs(5);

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

/// Dropping a peer stops reading at once, and closes the connection when its queued frames have been written.
pub(super) struct Peer {
    outbox: mpsc::Sender<Vec<u8>>,
    inflow: Arc<Inflow>,
    write_task: JoinHandle<()>,
    _read_task: JoinSet<()>,
    /// The writing task notices when this is dropped.
    _alive: oneshot::Sender<()>,
}

impl Peer {
    pub(super) fn start(
        id: PeerId,
        connection: Connection,
        limits: ReadLimits,
        events: mpsc::Sender<SocketEvent>,
    ) -> Self {
        let inflow = Arc::new(Inflow::new(limits, connection.grant));
        let mut read_task = JoinSet::new();
        read_task.spawn(read_frames(id, connection.reader, inflow.clone(), events));
        let (outbox, queued) = mpsc::channel(OUTBOX_FRAMES);
        let (alive, dropped) = oneshot::channel();
        let write_task = tokio::spawn(write_until_dropped(connection.writer, queued, dropped));
        Self { outbox, inflow, write_task, _read_task: read_task, _alive: alive }
    }

    /// Queues a frame. Returns `false`, and drops the frame, if the peer has fallen too far behind.
    pub(super) fn send(&self, kind: from_world::Kind) -> bool {
        self.send_encoded(frames::encode(kind))
    }

    pub(super) fn send_encoded(&self, frame: Vec<u8>) -> bool {
        self.outbox.try_send(frame).is_ok()
    }

    /// Queues a frame that needs an answer, which is then read at full speed.
    pub(super) fn ask(&self, frame: Vec<u8>) {
        self.inflow.expect_answer();
        self.send_encoded(frame);
    }

    pub(super) fn has_caught_up(&self) -> bool {
        self.outbox.capacity() == OUTBOX_FRAMES
    }

    /// When its last frame came, heartbeats included.
    pub(super) fn heard_at(&self) -> Instant {
        self.inflow.heard_at()
    }

    /// Returns a task that ends when every queued frame has been written.
    pub(super) fn close(self) -> JoinHandle<()> {
        self.write_task
    }
}

async fn read_frames(
    id: PeerId,
    mut reader: FrameReader<OwnedReadHalf>,
    inflow: Arc<Inflow>,
    events: mpsc::Sender<SocketEvent>,
) {
    let one_at_a_time = Arc::new(Semaphore::new(1));
    let error = loop {
        let Ok(permit) = one_at_a_time.clone().acquire_owned().await else { return };
        match inflow.next_frame(&mut reader).await.map(|frame| frame.kind) {
            Ok(None | Some(to_world::Kind::Heartbeat(_))) => {}
            Ok(Some(kind)) => {
                events.send(SocketEvent::Frame(id, kind, permit)).await.ok();
            }
            Err(error) => break error,
        }
    };
    events.send(SocketEvent::Disconnected(id, error)).await.ok();
}

async fn write_until_dropped(writer: OwnedWriteHalf, queued: mpsc::Receiver<Vec<u8>>, dropped: oneshot::Receiver<()>) {
    let linger = async {
        dropped.await.ok();
        sleep(LINGER).await;
    };
    tokio::select! {
        biased;
        () = write_frames(writer, queued) => {}
        () = linger => {}
    }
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
