//! The world's side of the multicast radio: its groups, listening for guests, and speaking for people.

use std::{
    collections::BTreeMap,
    io,
    net::{IpAddr, Ipv4Addr, SocketAddr, SocketAddrV4},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use muss_protocol::{
    AssociationId, Setting, Society, Speech,
    radio::{Datagram, Receiver, Transmitter, draw_groups, interface_towards},
    wire,
};
use tokio::{sync::mpsc, task::JoinSet};

use super::{Options, peer::Event};
use crate::sequencer::vet;

#[derive(Default)]
pub(super) struct Airwaves {
    /// By association. Empty when the link carries the radio.
    groups: Vec<SocketAddrV4>,
    receivers: Vec<Arc<Receiver>>,
    transmitters: BTreeMap<Ipv4Addr, Transmitter>,
    /// The port that this world speaks from, so that it does not take itself for a guest.
    own_sources: Arc<std::sync::Mutex<Vec<SocketAddr>>>,
    malformed: Arc<AtomicU64>,
}

impl Airwaves {
    /// Where multicast cannot be set up, the link carries the radio.
    pub(super) fn open(
        link: SocketAddr,
        setting: &Arc<Setting>,
        options: &Options,
        events: &mpsc::Sender<Event>,
        services: &mut JoinSet<()>,
    ) -> Self {
        if !options.multicast {
            return Self::default();
        }
        let interface = if link.ip().is_unspecified() { Ipv4Addr::LOCALHOST } else { interface_towards(link.ip()) };
        let airwaves = Self::join(interface, &setting.society, options.keys.is_none()).unwrap_or_else(|error| {
            tracing::warn!("multicast does not work on {interface} ({error}), so the link carries the radio");
            Self::default()
        });
        for (receiver, group) in airwaves.receivers.iter().zip(setting.society.association_ids()) {
            let listener = Listener {
                group,
                setting: setting.clone(),
                own_sources: airwaves.own_sources.clone(),
                malformed: airwaves.malformed.clone(),
            };
            services.spawn(listener.listen(receiver.clone(), events.clone()));
        }
        airwaves
    }

    fn join(interface: Ipv4Addr, society: &Society, hears_guests: bool) -> io::Result<Self> {
        let groups = draw_groups(society.associations().len())?;
        let heard = groups.iter().filter(|_| hears_guests);
        let receivers = heard
            .map(|&group| Receiver::join(group, interface).map(Receiver::hear_only_guests).map(Arc::new))
            .collect::<Result<_, _>>()?;
        let mut airwaves = Self { groups, receivers, ..Self::default() };
        airwaves.transmit_on(interface)?;
        Ok(airwaves)
    }

    fn transmit_on(&mut self, interface: Ipv4Addr) -> io::Result<()> {
        let transmitter = Transmitter::for_the_roster(interface)?;
        self.own_sources.lock().expect("nothing panics with the lock").push(transmitter.address()?);
        self.transmitters.insert(interface, transmitter);
        Ok(())
    }

    /// Extends the radio to the interface by which a client came.
    pub(super) fn reach(&mut self, link: IpAddr) {
        let interface = interface_towards(link);
        if self.groups.is_empty() || self.transmitters.contains_key(&interface) {
            return;
        }
        let mut receivers = self.receivers.iter().zip(&self.groups);
        let joined = receivers.try_for_each(|(receiver, &group)| receiver.also_join(group, interface));
        if let Err(error) = joined.and(self.transmit_on(interface)) {
            tracing::debug!("the radio does not reach {interface}: {error}");
        }
    }

    pub(super) fn groups(&self, society: &Society, is_heard: impl Fn(AssociationId) -> bool) -> Vec<wire::Group> {
        let heard = society.association_ids().zip(&self.groups).filter(|&(association, _)| is_heard(association));
        let describe = |(association, address): (AssociationId, &SocketAddrV4)| wire::Group {
            association: association.0,
            name: society[association].name.clone(),
            address: address.to_string(),
        };
        heard.map(describe).collect()
    }

    /// Multicasts for those who have no socket of their own. The sequencer repairs what fails.
    pub(super) fn echo(&self, speeches: &[Speech], society: &Society) {
        let audible = speeches.iter().filter(|_| !self.groups.is_empty());
        for (group, datagram) in audible.filter_map(|speech| vet(speech, society).ok()) {
            for transmitter in self.transmitters.values() {
                transmitter.send(self.groups[group.index()], datagram.text().as_bytes()).ok();
            }
        }
    }

    pub(super) fn take_malformed(&self) -> u64 {
        self.malformed.swap(0, Relaxed)
    }
}

struct Listener {
    group: AssociationId,
    setting: Arc<Setting>,
    own_sources: Arc<std::sync::Mutex<Vec<SocketAddr>>>,
    malformed: Arc<AtomicU64>,
}

impl Listener {
    async fn listen(self, receiver: Arc<Receiver>, events: mpsc::Sender<Event>) {
        while let Ok((bytes, source)) = receiver.receive().await {
            match Datagram::parse(&bytes) {
                Err(reason) => {
                    self.malformed.fetch_add(1, Relaxed);
                    tracing::debug!("dropped a datagram from {source}: {reason:?}");
                }
                Ok(datagram) if self.is_guest(&datagram, source) => {
                    let speech = Speech { agent: None, text: datagram.text().into(), group: Some(self.group) };
                    events.send(Event::Guest(speech)).await.ok();
                }
                Ok(_) => {}
            }
        }
    }

    /// What an agent says counts only when its node hands it in over the link.
    fn is_guest(&self, datagram: &Datagram, source: SocketAddr) -> bool {
        datagram.message().sender().is_none_or(|sender| self.setting.society.agent_named(sender).is_none())
            && !self.own_sources.lock().expect("nothing panics with the lock").contains(&source)
    }
}
