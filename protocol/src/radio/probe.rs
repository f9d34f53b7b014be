//! Testing multicast with real datagrams, because joining a group can succeed where nothing gets through.
//!
//! Both ends join a group. The doctor pings, then the world pings, and each counts what it heard. The sockets hold
//! the pings meanwhile, so the ends need no common clock.

use std::{
    io,
    net::{Ipv4Addr, SocketAddrV4},
    time::Duration,
};

use tokio::time::sleep;

use super::{Receiver, Transmitter};
use crate::wire;

const DOCTOR_PING: &[u8] = b"(ping :sender doctor)";
const WORLD_PING: &[u8] = b"(ping :sender world)";
/// Spreading the pings out gives a network switch time to learn of the join.
const PING_INTERVAL: Duration = Duration::from_millis(10);
/// How long the last ping gets to arrive.
const LINGER: Duration = Duration::from_millis(300);
/// The most datagrams that are read, so that other traffic on the group cannot keep the count going for ever.
const MAX_READ: usize = 4096;

/// One end of a test of multicast.
pub struct Probe {
    group: SocketAddrV4,
    sockets: Option<(Receiver, Transmitter)>,
    /// The ping that this end sends, and the one that the other end sends.
    own: &'static [u8],
    other: &'static [u8],
    error: Option<io::Error>,
}

impl Probe {
    /// How many pings each end sends.
    pub const PINGS: u32 = 20;

    pub fn of_doctor(group: SocketAddrV4, interface: Ipv4Addr) -> Self {
        Self::join(group, interface, DOCTOR_PING, WORLD_PING)
    }

    pub fn of_world(group: SocketAddrV4, interface: Ipv4Addr) -> Self {
        Self::join(group, interface, WORLD_PING, DOCTOR_PING)
    }

    fn join(group: SocketAddrV4, interface: Ipv4Addr, own: &'static [u8], other: &'static [u8]) -> Self {
        match Receiver::join(group, interface).and_then(|receiver| Ok((receiver, Transmitter::open(interface)?))) {
            Ok(sockets) => Self { group, sockets: Some(sockets), own, other, error: None },
            Err(error) => Self { group, sockets: None, own, other, error: Some(error) },
        }
    }

    /// Sends this end's pings, and waits for them to arrive.
    pub async fn ping(&mut self) {
        let Some((_, transmitter)) = &self.sockets else { return };
        for _ in 0..Self::PINGS {
            if let Err(error) = transmitter.send(self.group, self.own) {
                self.error = Some(error);
            }
            sleep(PING_INTERVAL).await;
        }
        sleep(LINGER).await;
    }

    /// Counts the pings that have arrived. Call it when both ends have pinged.
    pub fn count(self) -> wire::ProbeCount {
        let waiting = || self.sockets.as_ref().and_then(|(receiver, _)| receiver.waiting());
        let heard: Vec<_> = std::iter::from_fn(waiting).take(MAX_READ).collect();
        let count = |ping: &[u8]| Self::PINGS.min(heard.iter().filter(|&heard| heard == ping).count() as u32);
        let error = self.error.as_ref().map(io::Error::to_string).unwrap_or_default();
        wire::ProbeCount { own: count(self.own), other: count(self.other), error }
    }
}
