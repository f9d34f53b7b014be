//! Listening to the groups, and to the world's list of what was said on them.

use std::{
    future,
    net::{Ipv4Addr, SocketAddr, SocketAddrV4},
    sync::Arc,
    time::{Duration, SystemTime},
};

use muss::Error;
use muss_protocol::{
    Briefing, Setting,
    link::{self, Client, HANDSHAKE_LIMIT, Target},
    radio::Receiver,
    wire::{self, from_world::Kind, hello::Role},
};
use tokio::{
    sync::mpsc,
    time::{Instant, sleep, sleep_until, timeout},
};

use super::{Sniff, ledger::Ledger, output::Output};
use crate::{
    hosting::{Interruption, block_on},
    inspection::Heard,
};

/// Messages that may wait for a slow terminal: about 200 MB at most, and ten seconds of a very busy radio.
const MAX_UNSHOWN: usize = 100_000;
/// Datagrams on their way from the sockets.
const MAX_UNREAD: usize = 1024;
/// Lets a world that was started in the same breath begin to listen.
const PATIENCE: Duration = Duration::from_secs(3);
const RETRY_INTERVAL: Duration = Duration::from_millis(50);

/// Printing has its own thread, so that a slow terminal holds up neither the sockets nor the link's heartbeats.
pub(super) fn listen(options: &Sniff) -> Result<(), Error> {
    let (sender, mut unshown) = mpsc::channel(MAX_UNSHOWN);
    std::thread::scope(|scope| {
        block_on(async {
            let mut sniffer = Sniffer::start(options, sender).await?;
            let mut output = Output::new(options, sniffer.world.as_ref().map(|world| &world.setting.society))?;
            let printer = scope.spawn(move || {
                while !output.is_unread()
                    && unshown.blocking_recv().is_some_and(|heard| output.show(&heard).is_continue())
                {
                    if unshown.is_empty() {
                        output.flush();
                    }
                }
                drop(unshown);
                output.finish()
            });
            let outcome = sniffer.run(&Interruption::listen()?).await;
            sniffer.close();
            printer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).and(outcome)
        })
    })
}

struct Sniffer {
    world: Option<World>,
    groups: Vec<Group>,
    /// Each with its group's index.
    unread: mpsc::Receiver<(usize, Vec<u8>, SocketAddr)>,
    unshown: mpsc::Sender<Heard>,
    dropped: u64,
    started: Instant,
}

struct Group {
    address: SocketAddrV4,
    association: Option<String>,
    receiver: Option<Arc<Receiver>>,
}

struct World {
    client: Client,
    setting: Arc<Setting>,
    ledger: Ledger,
    /// Of the last message that it listed.
    seconds: f64,
    /// Its first list may hold what was multicast before we joined.
    has_listed: bool,
    /// Whether multicast is known to work, or the user has been told that it does not.
    is_way_known: bool,
}

impl Sniffer {
    async fn start(options: &Sniff, unshown: mpsc::Sender<Heard>) -> Result<Self, Error> {
        let (sender, unread) = mpsc::channel(MAX_UNREAD);
        let (groups, world) = match &options.group[..] {
            [] => tune_in(&options.world.target(), options.interface)
                .await
                .map(|(groups, world)| (groups, Some(world)))?,
            addresses => (join_bare(addresses, options.interface.unwrap_or(Ipv4Addr::LOCALHOST))?, None),
        };
        for (index, receiver) in groups.iter().enumerate().filter_map(|(index, it)| Some((index, it.receiver.clone()?)))
        {
            let sender = sender.clone();
            tokio::spawn(async move {
                while let Ok((bytes, source)) = receiver.receive().await {
                    sender.send((index, bytes, source)).await.ok();
                }
            });
        }
        Ok(Self { world, groups, unread, unshown, dropped: 0, started: Instant::now() })
    }

    async fn run(&mut self, interruption: &Interruption) -> Result<(), Error> {
        match &self.world {
            Some(world) => tracing::info!("listening to the radio of {}", world.setting.name),
            None => tracing::info!("listening to {} groups; Ctrl-C stops", self.groups.len()),
        }
        let watcher = self.unshown.clone();
        let mut stop = std::pin::pin!(async {
            tokio::select! { () = interruption.wait() => {}, () = watcher.closed() => {} }
        });
        loop {
            let release = self.world.as_ref().and_then(|world| world.ledger.next_release());
            tokio::select! {
                biased;
                () = &mut stop => return Ok(()),
                frame = next_frame(&mut self.world) => match frame? {
                    Kind::Traffic(traffic) => self.take_traffic(&traffic),
                    Kind::MatchEnd(end) if end.last => return Ok(()),
                    _ => {}
                },
                () = sleep_until(release.unwrap_or(self.started)), if release.is_some() => self.release(Some(Instant::now())),
                Some((index, bytes, source)) = self.unread.recv() => self.overhear(index, bytes, Some(source)),
            }
        }
    }

    fn overhear(&mut self, index: usize, bytes: Vec<u8>, source: Option<SocketAddr>) {
        let group = &self.groups[index];
        let mut heard =
            Heard::on_group(bytes, group.address, group.association.as_deref(), self.started.elapsed().as_secs_f64());
        heard.captured = SystemTime::UNIX_EPOCH.elapsed().ok();
        heard.source = if let Some(SocketAddr::V4(source)) = source { Some(source) } else { None };
        match &mut self.world {
            Some(world) => world.ledger.overhear(heard),
            None => self.show(heard),
        }
    }

    /// Takes in what has already arrived, on one group or on all.
    fn drain(&mut self, association: Option<&str>) {
        while let Ok((index, bytes, source)) = self.unread.try_recv() {
            self.overhear(index, bytes, Some(source));
        }
        for index in 0..self.groups.len() {
            let Group { receiver: Some(receiver), association: name, .. } = &self.groups[index] else { continue };
            if association.is_none() || association == name.as_deref() {
                let waiting: Vec<_> = std::iter::from_fn(|| receiver.waiting()).take(MAX_UNSHOWN).collect();
                waiting.into_iter().for_each(|bytes| self.overhear(index, bytes, None));
            }
        }
    }

    fn take_traffic(&mut self, traffic: &wire::Traffic) {
        if traffic.skipped > 0 {
            tracing::warn!("the world's list skips {} messages, because the match outran the sniffer", traffic.skipped);
        }
        for said in &traffic.transmissions {
            let Some(world) = &self.world else { return };
            let mut listed = Heard::sequenced(said, &world.setting);
            if !world.ledger.has_overheard(&listed) {
                self.drain(Some(&listed.association));
            }
            let group = self.groups.iter().find(|group| group.association.as_ref() == Some(&listed.association));
            (listed.group, listed.captured) = (group.map(|group| group.address), SystemTime::UNIX_EPOCH.elapsed().ok());
            self.world.as_mut().and_then(|world| world.list(listed)).into_iter().for_each(|heard| self.show(heard));
        }
        self.world.iter_mut().for_each(|world| world.has_listed = true);
    }

    fn release(&mut self, now: Option<Instant>) {
        while let Some(world) = &mut self.world
            && let Some(heard) = world.ledger.release(now)
        {
            let seconds = world.seconds;
            self.show(Heard { seconds, ..heard });
        }
    }

    fn show(&mut self, heard: Heard) {
        self.dropped += u64::from(matches!(self.unshown.try_send(heard), Err(mpsc::error::TrySendError::Full(_))));
    }

    fn close(mut self) {
        self.drain(None);
        self.release(None);
        if self.dropped > 0 {
            tracing::warn!("{} messages are left out, because the output was read too slowly", self.dropped);
        }
    }
}

impl World {
    fn list(&mut self, listed: Heard) -> Option<Heard> {
        let is_overheard = self.ledger.has_overheard(&listed);
        if !self.is_way_known && !is_overheard && self.has_listed {
            tracing::warn!("multicast does not reach this sniffer, so it reads the radio through the link");
        }
        self.is_way_known |= is_overheard || self.has_listed;
        self.seconds = listed.seconds;
        self.ledger.list(listed)
    }
}

async fn next_frame(world: &mut Option<World>) -> Result<Kind, link::Error> {
    match world {
        Some(world) => world.client.receive().await,
        None => future::pending().await,
    }
}

fn join_bare(addresses: &[SocketAddrV4], interface: Ipv4Addr) -> Result<Vec<Group>, Error> {
    let join = |&address: &SocketAddrV4| match Receiver::join(address, interface) {
        Ok(receiver) => Ok(Group { address, association: None, receiver: Some(Arc::new(receiver)) }),
        Err(error) => Err(Error::failed(format!("cannot join {address} on {interface}: {error}"))
            .help("--interface takes an address of this machine")),
    };
    std::collections::BTreeSet::from_iter(addresses).into_iter().map(join).collect()
}

/// Joins the groups before it asks for the list, so that what is listed has had its chance to be heard.
async fn tune_in(target: &Target, interface: Option<Ipv4Addr>) -> Result<(Vec<Group>, World), Error> {
    let enquirer = await_world(target).await?;
    let interface = interface.unwrap_or(enquirer.interface());
    let join = |group: &wire::Group| {
        let address = group.address.parse().ok().filter(|address: &SocketAddrV4| address.ip().is_multicast())?;
        let receiver = Receiver::join(address, interface).inspect_err(|error| tracing::debug!("{address}: {error}"));
        Some(Group { address, association: Some(group.name.clone()), receiver: receiver.ok().map(Arc::new) })
    };
    let groups: Vec<_> = enquirer.welcome().groups.iter().filter_map(join).collect();
    let is_deaf = groups.iter().all(|group| group.receiver.is_none());
    if is_deaf {
        let reason = if groups.is_empty() { "this world has no multicast" } else { "multicast does not work here" };
        tracing::info!("{reason}, so the sniffer reads the radio through the link");
    }
    let mut client = Client::connect(target, Role::Radio(wire::RadioRole {})).await?;
    let Ok(Kind::Briefing(briefing)) =
        timeout(HANDSHAKE_LIMIT, client.receive()).await.unwrap_or(Err(link::Error::Silent))
    else {
        return Err(Error::failed("the world did not say what it plays"));
    };
    let (setting, ledger) = (Briefing::try_from(briefing)?.setting, Ledger::default());
    Ok((groups, World { client, setting, ledger, seconds: 0.0, has_listed: false, is_way_known: is_deaf }))
}

async fn await_world(target: &Target) -> Result<Client, link::Error> {
    let started = Instant::now();
    loop {
        match Client::connect(target, Role::Status(wire::StatusRole {})).await {
            Err(error) if error.is_passing() && started.elapsed() < PATIENCE => sleep(RETRY_INTERVAL).await,
            outcome => return outcome,
        }
    }
}
