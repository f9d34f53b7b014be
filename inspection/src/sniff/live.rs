//! Listens to the groups, and to the world's list of what was said on them.

use std::{
    future,
    net::{Ipv4Addr, SocketAddr},
    sync::Arc,
    time::SystemTime,
};

use muss_laboratory::{Error, Notice, Observer};
use muss_protocol::{
    Setting,
    link::{self, Client, Target},
    wire::{self, from_world::Kind},
};
use tokio::{
    runtime::Runtime,
    sync::mpsc::{self, error::TrySendError},
    time::{Instant, sleep_until},
};

use super::{
    collector::{Collector, Counts, Sink},
    deduplicator::Deduplicator,
    options::Options,
    tuning::{self, Connection, Group},
};
use crate::{RadioMessage, TransmissionReader};

/// Messages that may wait for a slow sink: about 200 MB at most, and ten seconds of a very busy radio.
const MAX_UNSHOWN: usize = 100_000;
/// Datagrams on their way from the sockets.
const MAX_UNREAD: usize = 1024;

/// A sniffer that has joined its groups.
pub struct Sniffer<'a> {
    options: &'a Options,
    listener: Listener<'a>,
    unshown: mpsc::Receiver<RadioMessage>,
}

impl<'a> Sniffer<'a> {
    /// Joins [`Options::groups`] or, if there are none, the groups of the world at `target`.
    pub async fn connect(target: &Target, options: &'a Options, observer: &'a dyn Observer) -> Result<Self, Error> {
        let (groups, world) = if options.groups.is_empty() {
            let Connection { groups, client, setting, is_link_only } =
                tuning::connect(target, options.interface, observer).await?;
            (groups, Some(WorldLink::new(client, setting, is_link_only)))
        } else {
            (tuning::join_groups(&options.groups, options.interface.unwrap_or(Ipv4Addr::LOCALHOST))?, None)
        };
        let unread = read_sockets(&groups);
        let (sender, unshown) = mpsc::channel(MAX_UNSHOWN);
        let listener =
            Listener { world, groups, unread, unshown: sender, dropped: 0, started: Instant::now(), observer };
        Ok(Self { options, listener, unshown })
    }

    /// Listens until `stop` completes, the world's last match ends, or no more messages are wanted. It blocks on
    /// `runtime`, which must be the one that connected.
    ///
    /// The sink has its own thread, so that a slow one holds up neither the sockets nor the link's heartbeats.
    pub fn listen(
        self,
        runtime: &Runtime,
        sink: &mut dyn Sink,
        stop: impl Future<Output = ()>,
    ) -> Result<Counts, Error> {
        let Self { options, mut listener, unshown } = self;
        let society = listener.world.as_ref().map(|world| &world.setting.society);
        let collector = Collector::new(options, None, society, sink, listener.observer)?;
        std::thread::scope(|scope| {
            let collecting = std::thread::Builder::new().spawn_scoped(scope, || collect(unshown, collector));
            let collecting = collecting.map_err(|error| Error::failed(format!("cannot start a thread: {error}")))?;
            let outcome = runtime.block_on(async move {
                let outcome = listener.run(stop).await;
                listener.close();
                outcome
            });
            let counts = collecting.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
            outcome?;
            Ok(counts)
        })
    }
}

/// A datagram, with the index of its group and the address that sent it.
type Arrival = (usize, Vec<u8>, SocketAddr);

/// Starts a task for each group that was joined.
fn read_sockets(groups: &[Group]) -> mpsc::Receiver<Arrival> {
    let (sender, unread) = mpsc::channel(MAX_UNREAD);
    for (index, group) in groups.iter().enumerate() {
        let Some(receiver) = group.receiver.clone() else { continue };
        let sender = sender.clone();
        tokio::spawn(async move {
            loop {
                let received = tokio::select! {
                    received = receiver.receive() => received,
                    () = sender.closed() => return,
                };
                let Ok((bytes, source)) = received else { return };
                sender.send((index, bytes, source)).await.ok();
            }
        });
    }
    unread
}

fn collect(mut unshown: mpsc::Receiver<RadioMessage>, mut collector: Collector) -> Result<Counts, Error> {
    while !collector.is_closed()
        && let Some(heard) = unshown.blocking_recv()
        && collector.add(&heard).is_continue()
    {
        if unshown.is_empty() {
            collector.flush();
        }
    }
    // Closing the channel stops the listener.
    drop(unshown);
    collector.finish()
}

/// The half of a sniffer that reads the network.
struct Listener<'a> {
    world: Option<WorldLink>,
    groups: Vec<Group>,
    unread: mpsc::Receiver<Arrival>,
    unshown: mpsc::Sender<RadioMessage>,
    /// The messages for which `unshown` had no room.
    dropped: u64,
    started: Instant,
    observer: &'a dyn Observer,
}

impl Listener<'_> {
    async fn run(&mut self, stop: impl Future<Output = ()>) -> Result<(), Error> {
        self.observer.notice(Notice::info(match &self.world {
            Some(world) => format!("listening to the radio of {}", world.setting.name),
            None => format!("listening to {} groups; Ctrl-C stops", self.groups.len()),
        }));
        let unshown = self.unshown.clone();
        let mut stop = std::pin::pin!(async {
            tokio::select! { () = stop => {}, () = unshown.closed() => {} }
        });
        loop {
            let release = self.world.as_ref().and_then(|world| world.deduplicator.next_release());
            tokio::select! {
                biased;
                () = &mut stop => return Ok(()),
                frame = next_frame(&mut self.world) => match frame? {
                    Kind::Traffic(traffic) => self.take_traffic(&traffic),
                    Kind::MatchEnd(end) if end.last => return Ok(()),
                    _ => {}
                },
                () = sleep_until(release.unwrap_or(self.started)), if release.is_some() => {
                    self.release(Some(Instant::now()));
                }
                Some((index, bytes, source)) = self.unread.recv() => self.overhear(index, bytes, Some(source)),
            }
        }
    }

    fn overhear(&mut self, index: usize, bytes: Vec<u8>, source: Option<SocketAddr>) {
        let group = &self.groups[index];
        let seconds = self.started.elapsed().as_secs_f64();
        let mut heard = RadioMessage::on_group(bytes, group.address, group.association.as_deref(), seconds);
        heard.captured = SystemTime::UNIX_EPOCH.elapsed().ok();
        if let Some(SocketAddr::V4(source)) = source {
            heard.source = Some(source);
        }
        match &mut self.world {
            Some(world) => world.deduplicator.overhear(heard),
            None => self.show(heard),
        }
    }

    /// Takes in what has already arrived, on one association's group or on all.
    fn drain(&mut self, association: Option<&str>) {
        while let Ok((index, bytes, source)) = self.unread.try_recv() {
            self.overhear(index, bytes, Some(source));
        }
        for index in 0..self.groups.len() {
            let Group { receiver: Some(receiver), association: name, .. } = &self.groups[index] else { continue };
            if association.is_none() || association == name.as_deref() {
                let waiting: Vec<_> = std::iter::from_fn(|| receiver.waiting()).take(MAX_UNSHOWN).collect();
                for bytes in waiting {
                    self.overhear(index, bytes, None);
                }
            }
        }
    }

    fn take_traffic(&mut self, traffic: &wire::Traffic) {
        let skipped = traffic.skipped;
        if skipped > 0 {
            let warning = format!("the world's list skips {skipped} messages, because the match outran the sniffer");
            self.observer.notice(Notice::warning(warning));
        }
        for said in &traffic.transmissions {
            let Some(world) = &mut self.world else { return };
            let mut listed = world.reader.read(said, &world.setting);
            if !world.deduplicator.has_overheard(&listed) {
                self.drain(Some(&listed.association));
            }
            let group = self.groups.iter().find(|group| group.association.as_ref() == Some(&listed.association));
            listed.group = group.map(|group| group.address);
            listed.captured = SystemTime::UNIX_EPOCH.elapsed().ok();
            if let Some(world) = &mut self.world
                && let Some(heard) = world.list(listed, self.observer)
            {
                self.show(heard);
            }
        }
        if let Some(world) = &mut self.world {
            world.has_listed = true;
        }
    }

    /// Shows the datagrams that the world has not listed by `now`, or with `None` all that wait.
    fn release(&mut self, now: Option<Instant>) {
        while let Some(world) = &mut self.world
            && let Some(heard) = world.deduplicator.release(now)
        {
            let seconds = world.seconds;
            self.show(RadioMessage { seconds, ..heard });
        }
    }

    fn show(&mut self, heard: RadioMessage) {
        if let Err(TrySendError::Full(_)) = self.unshown.try_send(heard) {
            self.dropped += 1;
        }
    }

    fn close(mut self) {
        self.drain(None);
        self.release(None);
        if self.dropped > 0 {
            let warning = format!("{} messages are left out, because the output was read too slowly", self.dropped);
            self.observer.notice(Notice::warning(warning));
        }
    }
}

struct WorldLink {
    client: Client,
    setting: Arc<Setting>,
    reader: TransmissionReader,
    deduplicator: Deduplicator,
    /// The time of the last message that the world listed.
    seconds: f64,
    /// The world's first list may hold messages that were multicast before the groups were joined.
    has_listed: bool,
    /// Whether multicast is known to work, or the user has been told that it does not.
    is_multicast_tested: bool,
}

impl WorldLink {
    fn new(client: Client, setting: Arc<Setting>, is_link_only: bool) -> Self {
        Self {
            client,
            setting,
            reader: TransmissionReader::default(),
            deduplicator: Deduplicator::default(),
            seconds: 0.0,
            has_listed: false,
            is_multicast_tested: is_link_only,
        }
    }

    /// Takes a message from the world's list, and returns it unless it has been shown.
    fn list(&mut self, listed: RadioMessage, observer: &dyn Observer) -> Option<RadioMessage> {
        let is_overheard = self.deduplicator.has_overheard(&listed);
        if !self.is_multicast_tested && !is_overheard && self.has_listed {
            let warning = "multicast does not reach this sniffer, so it reads the radio through the link";
            observer.notice(Notice::warning(warning));
        }
        self.is_multicast_tested |= is_overheard || self.has_listed;
        self.seconds = listed.seconds;
        self.deduplicator.list(listed)
    }
}

async fn next_frame(world: &mut Option<WorldLink>) -> Result<Kind, link::Error> {
    match world {
        Some(world) => world.client.receive().await,
        None => future::pending().await,
    }
}
