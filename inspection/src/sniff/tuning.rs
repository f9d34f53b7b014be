//! Connects a sniffer to a world, and joins radio groups.

use std::{
    collections::BTreeSet,
    net::{Ipv4Addr, SocketAddrV4},
    sync::Arc,
    time::Duration,
};

use muss_laboratory::{Error, Notice, Observer};
use muss_protocol::{
    Briefing, Setting,
    link::{self, Client, HANDSHAKE_LIMIT, Target},
    radio::Receiver,
    wire::{self, from_world::Kind, hello::Role},
};
use tokio::time::{Instant, sleep, timeout};

/// How long to retry, so that a world that was started at the same time can begin to listen.
const PATIENCE: Duration = Duration::from_secs(3);
const RETRY_INTERVAL: Duration = Duration::from_millis(50);

pub(super) struct Group {
    pub address: SocketAddrV4,
    /// Known only from a world.
    pub association: Option<String>,
    /// `None` if the group could not be joined.
    pub receiver: Option<Arc<Receiver>>,
}

pub(super) struct Connection {
    pub groups: Vec<Group>,
    /// The link on which the world lists what was said.
    pub client: Client,
    pub setting: Arc<Setting>,
    /// Whether no group could be joined.
    pub is_link_only: bool,
}

/// Joins groups that belong to no known world.
pub(super) fn join_groups(addresses: &[SocketAddrV4], interface: Ipv4Addr) -> Result<Vec<Group>, Error> {
    let join = |&address: &SocketAddrV4| match Receiver::join(address, interface) {
        Ok(receiver) => Ok(Group { address, association: None, receiver: Some(Arc::new(receiver)) }),
        Err(error) => Err(Error::failed(format!("cannot join {address} on {interface}: {error}"))
            .help("--interface takes an address of this machine")),
    };
    BTreeSet::from_iter(addresses).into_iter().map(join).collect()
}

/// Joins a world's groups before it asks for the world's list, so that every listed message could also be overheard.
pub(super) async fn connect(
    target: &Target,
    interface: Option<Ipv4Addr>,
    observer: &dyn Observer,
) -> Result<Connection, Error> {
    let status_link = await_world(target).await?;
    let interface = interface.unwrap_or(status_link.interface());
    let join = |group: &wire::Group| {
        let address = group.address.parse().ok().filter(|address: &SocketAddrV4| address.ip().is_multicast())?;
        let receiver = Receiver::join(address, interface).inspect_err(|error| tracing::debug!("{address}: {error}"));
        Some(Group { address, association: Some(group.name.clone()), receiver: receiver.ok().map(Arc::new) })
    };
    let groups: Vec<_> = status_link.welcome().groups.iter().filter_map(join).collect();
    let is_link_only = groups.iter().all(|group| group.receiver.is_none());
    if is_link_only {
        let reason = if groups.is_empty() { "this world has no multicast" } else { "multicast does not work here" };
        observer.notice(Notice::info(format!("{reason}, so the sniffer reads the radio through the link")));
    }
    let mut client = Client::connect(target, Role::Radio(wire::RadioRole {})).await?;
    let Ok(Ok(Kind::Briefing(briefing))) = timeout(HANDSHAKE_LIMIT, client.receive()).await else {
        return Err(Error::failed("the world did not say what it plays"));
    };
    Ok(Connection { groups, client, setting: Briefing::try_from(briefing)?.setting, is_link_only })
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
