//! A node's radio set. It keeps what it hears until the world names it, and delivers nothing else.

use std::{
    collections::{BTreeMap, VecDeque},
    io,
    net::{Ipv4Addr, SocketAddrV4},
};

use muss_protocol::{
    Speech,
    radio::{self, Hash, Receiver, Transmitter},
    wire,
};

/// Datagrams that are kept while they wait to be named. Beyond this the oldest go.
const MAX_HELD: usize = 8192;
/// Datagrams that are read from one group in one tick, so that a flood cannot hold the node up.
const MAX_DRAINED: usize = 4096;
/// Multicast counts as dead after this many of other nodes' messages have been lost in a row.
const DEAD_AFTER_LOSSES: u32 = 8;

#[derive(Default)]
pub(super) struct Tuner {
    transmitter: Option<Transmitter>,
    groups: BTreeMap<u32, (SocketAddrV4, Receiver)>,
    held: BTreeMap<Hash, Vec<u8>>,
    by_age: VecDeque<Hash>,
    losses_in_a_row: u32,
}

impl Tuner {
    /// Where multicast cannot be set up, it hears nothing and the link carries the radio.
    pub(super) fn open(groups: &[wire::Group], interface: Ipv4Addr) -> Self {
        let join = |group: &wire::Group| {
            let address = group.address.parse().ok().filter(|address: &SocketAddrV4| address.ip().is_multicast());
            let address = address.ok_or_else(|| io::Error::other("the group's address is not multicast"))?;
            Ok((group.association, (address, Receiver::join(address, interface)?)))
        };
        let open = || {
            let groups = groups.iter().map(join).collect::<io::Result<_>>()?;
            Ok(Self { groups, transmitter: Some(Transmitter::open(interface)?), ..Self::default() })
        };
        open().unwrap_or_else(|error: io::Error| {
            tracing::debug!("multicast does not work on {interface}: {error}");
            Self { losses_in_a_row: DEAD_AFTER_LOSSES, ..Self::default() }
        })
    }

    pub(super) fn is_dead(&self) -> bool {
        self.losses_in_a_row >= DEAD_AFTER_LOSSES
    }

    /// A datagram that cannot be sent is repaired like any other that is lost.
    pub(super) fn transmit(&self, speech: &Speech) {
        let group = speech.group.and_then(|group| self.groups.get(&group.0));
        if let Some((transmitter, (address, _))) = self.transmitter.as_ref().zip(group) {
            transmitter.send(*address, speech.text.as_bytes()).ok();
        }
    }

    pub(super) fn drain(&mut self) {
        for (_, receiver) in self.groups.values() {
            for bytes in std::iter::from_fn(|| receiver.waiting()).take(MAX_DRAINED) {
                let hash = radio::hash(&bytes);
                if self.held.insert(hash, bytes).is_none() {
                    self.by_age.push_back(hash);
                }
                if self.by_age.len() > MAX_HELD {
                    self.by_age.pop_front().inspect(|oldest| _ = self.held.remove(oldest));
                }
            }
        }
    }

    /// Drops what the last match left unnamed.
    pub(super) fn forget(&mut self) {
        self.drain();
        self.held.clear();
        self.by_age.clear();
    }

    /// The datagrams with these hashes that have arrived. The same bytes may be due twice in one tick.
    pub(super) fn take<'a>(&mut self, hashes: impl Iterator<Item = &'a [u8]> + Clone) -> Vec<Option<Vec<u8>>> {
        let datagrams = hashes.clone().map(|hash| self.held.get(hash).cloned()).collect();
        hashes.for_each(|hash| _ = self.held.remove(hash));
        while self.by_age.pop_front_if(|oldest| !self.held.contains_key(oldest)).is_some() {}
        datagrams
    }

    /// Notes whether another node's message arrived. A node's own come back even when the network is dead.
    pub(super) fn judge(&mut self, has_arrived: bool) {
        self.losses_in_a_row = if has_arrived { 0 } else { self.losses_in_a_row.saturating_add(1) };
    }
}
