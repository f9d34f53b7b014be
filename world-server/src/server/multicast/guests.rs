//! Listening to one multicast group for guests: senders that are not agents of the match.

use std::{
    net::SocketAddr,
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use muss_protocol::{
    AssociationId, Setting, Speech,
    radio::{Datagram, Receiver},
};
use tokio::sync::mpsc;

use crate::server::peer::SocketEvent;

pub(super) struct GuestListener {
    pub group: AssociationId,
    pub setting: Arc<Setting>,
    /// The addresses that this world sends from, so that it does not take itself for a guest.
    pub own_addresses: Arc<Mutex<Vec<SocketAddr>>>,
    pub malformed_count: Arc<AtomicU64>,
}

impl GuestListener {
    pub(super) async fn run(self, receiver: Arc<Receiver>, events: mpsc::Sender<SocketEvent>) {
        while let Ok((bytes, source)) = receiver.receive().await {
            match Datagram::parse(&bytes) {
                Err(reason) => {
                    self.malformed_count.fetch_add(1, Relaxed);
                    tracing::debug!("dropped a datagram from {source}: {reason:?}");
                }
                Ok(datagram) if self.is_from_guest(&datagram, source) => {
                    let speech = Speech { agent: None, text: datagram.text().into(), group: Some(self.group) };
                    events.send(SocketEvent::GuestSpoke(speech)).await.ok();
                }
                Ok(_) => {}
            }
        }
    }

    /// A datagram that names an agent as its sender is ignored. An agent's message counts only when its node sends
    /// it over the link.
    fn is_from_guest(&self, datagram: &Datagram, source: SocketAddr) -> bool {
        datagram.message().sender().is_none_or(|sender| self.setting.society.agent_named(sender).is_none())
            && !self.own_addresses.lock().expect("nothing panics with the lock").contains(&source)
    }
}
