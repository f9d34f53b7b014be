//! The world's half of `muss doctor`. It runs beside the match, on a group of its own.

use std::{collections::BTreeMap, time::Duration};

use muss_protocol::{
    link::{self, VERSION},
    radio::{Probe, draw_groups, interface_towards},
    wire::{self, from_world::Kind, to_world},
};
use tokio::{io::AsyncWriteExt, task::JoinSet, time::timeout};

use super::{frames::encode, handshake::Connection, keys::Grant};

/// How many doctors are answered at the same time, for each holder of a key.
pub(super) const MAX_PROBES: usize = 8;
/// A probe takes about a second.
const PROBE_TIMEOUT: Duration = Duration::from_secs(10);
/// A doctor sends only empty frames.
const MAX_FRAME_BYTES: usize = 64;

#[derive(Default)]
pub(super) struct Probes(BTreeMap<Grant, JoinSet<()>>);

impl Probes {
    pub(super) fn has_room(&mut self, holder: Grant) -> bool {
        let probes = self.0.entry(holder).or_default();
        while probes.try_join_next().is_some() {}
        probes.len() < MAX_PROBES
    }

    pub(super) fn start(&mut self, connection: Connection, radio_by_link: bool) {
        self.0.entry(connection.grant).or_default().spawn(async move {
            if let Ok(Err(error)) = timeout(PROBE_TIMEOUT, answer(connection, radio_by_link)).await {
                tracing::debug!("a doctor left early: {error}");
            }
        });
    }
}

async fn answer(connection: Connection, radio_by_link: bool) -> Result<(), link::Error> {
    let Connection { mut reader, mut writer, .. } = connection;
    let local = writer.local_addr()?;
    let peer = writer.peer_addr()?;
    let group = draw_groups(1)?[0];
    let mut probe = Probe::of_world(group, interface_towards(local.ip()));
    let invitation = wire::ProbeInvitation {
        group: group.to_string(),
        world_address: local.ip().to_canonical().to_string(),
        client_address: peer.ip().to_canonical().to_string(),
        radio_by_link,
    };
    writer.write_all(&encode(Kind::Welcome(wire::Welcome { version: VERSION, ..Default::default() }))).await?;
    writer.write_all(&encode(Kind::ProbeInvitation(invitation))).await?;
    // The doctor pings first, and says when it has finished.
    while !matches!(reader.next::<wire::ToWorld>(MAX_FRAME_BYTES).await?.kind, Some(to_world::Kind::Pinged(_))) {}
    probe.ping().await;
    writer.write_all(&encode(Kind::ProbeCount(probe.count()))).await?;
    // Closing with a heartbeat unread would reset the connection, and might lose the count.
    while reader.next::<wire::ToWorld>(MAX_FRAME_BYTES).await.is_ok() {}
    Ok(())
}
