//! Accepting connections, and checking their version and key before the main loop hears of them.

use std::{collections::VecDeque, net::IpAddr, time::Duration};

use muss_protocol::{
    Society,
    link::{self, FrameReader, HANDSHAKE_LIMIT, Key, VERSION},
    wire::{self, from_world, hello::Role, to_world},
};
use tokio::{
    io::AsyncWriteExt,
    net::{
        TcpListener, TcpStream,
        tcp::{OwnedReadHalf, OwnedWriteHalf},
    },
    sync::mpsc,
    task::{AbortHandle, JoinSet},
    time::{sleep, timeout},
};

use super::{
    keys::{Grant, Keys},
    peer::{Event, frame, refusal},
};

/// One more pushes out the oldest, so idle connections cannot keep a real client waiting.
const MAX_HANDSHAKES: usize = 128;
/// Holds the names of the most agents that a match can have.
const MAX_HELLO_BYTES: usize = 512 << 10;
const MAX_NAMES: usize = Society::MAX_AGENTS + Society::MAX_ASSOCIATIONS;
/// Holds a proof many times over.
const MAX_PROOF_BYTES: usize = 1 << 10;
/// After a failed accept, such as for want of file descriptors.
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);

/// A client that has proved what it may do.
pub(super) struct Arrival {
    pub role: Role,
    pub grant: Grant,
    /// Our end of its link.
    pub local: IpAddr,
    pub reader: FrameReader<OwnedReadHalf>,
    pub writer: OwnedWriteHalf,
}

pub(super) async fn keep(listener: TcpListener, keys: Option<Keys>, events: mpsc::Sender<Event>) {
    let mut handshakes = JoinSet::new();
    let mut by_age = VecDeque::<AbortHandle>::new();
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            sleep(ACCEPT_PAUSE).await;
            continue;
        };
        while handshakes.try_join_next().is_some() {}
        by_age.retain(|handshake| !handshake.is_finished());
        if by_age.len() == MAX_HANDSHAKES {
            by_age.pop_front().inspect(|oldest| oldest.abort());
        }
        let (keys, events) = (keys.clone(), events.clone());
        by_age.push_back(handshakes.spawn(async move {
            match timeout(HANDSHAKE_LIMIT, greet(stream, keys)).await {
                Ok(Ok(arrival)) => drop(events.send(Event::Arrived(Box::new(arrival))).await),
                Ok(Err(error)) => tracing::debug!("a connection was turned away: {error}"),
                Err(_) => tracing::debug!("a connection said nothing"),
            }
        }));
    }
}

async fn greet(stream: TcpStream, keys: Option<Keys>) -> Result<Arrival, link::Error> {
    link::tune(&stream)?;
    let local = stream.local_addr()?.ip();
    let (reader, mut writer) = stream.into_split();
    let mut reader = FrameReader::new(reader);
    match identify(&mut reader, &mut writer, keys).await {
        Ok((role, grant)) => Ok(Arrival { role, grant, local, reader, writer }),
        Err(error) => {
            let reason =
                if let link::Error::Refused { reason, .. } = &error { reason.clone() } else { error.to_string() };
            writer.write_all(&frame(refusal(reason, false))).await?;
            Err(error)
        }
    }
}

async fn identify(
    reader: &mut FrameReader<OwnedReadHalf>,
    writer: &mut OwnedWriteHalf,
    keys: Option<Keys>,
) -> Result<(Role, Grant), link::Error> {
    let refuse = |reason: &str| link::Error::Refused { reason: reason.into(), for_now: false };
    let Some(to_world::Kind::Hello(hello)) = reader.next::<wire::ToWorld>(MAX_HELLO_BYTES).await?.kind else {
        return Err(refuse("the first frame must be a hello"));
    };
    if hello.version != VERSION {
        let version = hello.version;
        return Err(refuse(&format!(
            "it speaks version {VERSION} of the link, and this client speaks version {version}"
        )));
    }
    let role = hello.role.ok_or_else(|| refuse("the hello has no role that it knows"))?;
    if matches!(&role, Role::Node(node) if node.names.len() + node.associations.len() > MAX_NAMES) {
        return Err(refuse(&format!("a hello may name at most {MAX_NAMES} seats and associations")));
    }
    let Some(keys) = keys else { return Ok((role, Grant::Operator)) };
    let nonce = Key::nonce()?;
    writer.write_all(&frame(from_world::Kind::Challenge(wire::Challenge { nonce: nonce.into() }))).await?;
    loop {
        match reader.next::<wire::ToWorld>(MAX_PROOF_BYTES).await?.kind {
            Some(to_world::Kind::Heartbeat(_)) => {}
            Some(to_world::Kind::Proof(proof)) => {
                return Ok((role, keys.grant(&nonce, &proof.mac).ok_or_else(|| refuse("the key is wrong"))?));
            }
            _ => return Err(refuse("a challenge is answered by a proof")),
        }
    }
}
