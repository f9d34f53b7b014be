//! The first frames of a connection, which check the client's version, role and key.

use std::net::IpAddr;

use muss_protocol::{
    Society,
    link::{self, FrameReader, Key, VERSION},
    wire::{self, from_world, hello::Role, to_world},
};
use tokio::{
    io::AsyncWriteExt,
    net::{
        TcpStream,
        tcp::{OwnedReadHalf, OwnedWriteHalf},
    },
};

use super::{
    frames,
    keys::{Grant, Keys},
};

/// Enough for the names of all agents in the largest match.
const MAX_HELLO_BYTES: usize = 512 << 10;
const MAX_NAMES: usize = Society::MAX_AGENTS + Society::MAX_ASSOCIATIONS;
/// Many times the size of a proof.
const MAX_PROOF_BYTES: usize = 1 << 10;

/// A connection that has passed the handshake.
pub(super) struct Connection {
    pub role: Role,
    pub grant: Grant,
    /// The address of the server's end.
    pub local_address: IpAddr,
    pub reader: FrameReader<OwnedReadHalf>,
    pub writer: OwnedWriteHalf,
}

/// A client that fails is sent the reason.
pub(super) async fn shake_hands(stream: TcpStream, keys: Option<Keys>) -> Result<Connection, link::Error> {
    link::tune(&stream)?;
    let local_address = stream.local_addr()?.ip();
    let (reader, mut writer) = stream.into_split();
    let mut reader = FrameReader::new(reader);
    match identify(&mut reader, &mut writer, keys).await {
        Ok((role, grant)) => Ok(Connection { role, grant, local_address, reader, writer }),
        Err(error) => {
            let reason = match &error {
                link::Error::Refused { reason, .. } => reason.clone(),
                other => other.to_string(),
            };
            writer.write_all(&frames::encode(frames::refusal(reason, false))).await?;
            Err(error)
        }
    }
}

async fn identify(
    reader: &mut FrameReader<OwnedReadHalf>,
    writer: &mut OwnedWriteHalf,
    keys: Option<Keys>,
) -> Result<(Role, Grant), link::Error> {
    let role = read_hello(reader).await?;
    let grant = match keys {
        Some(keys) => challenge(reader, writer, &keys).await?,
        None => Grant::Operator,
    };
    Ok((role, grant))
}

async fn read_hello(reader: &mut FrameReader<OwnedReadHalf>) -> Result<Role, link::Error> {
    let Some(to_world::Kind::Hello(hello)) = reader.next::<wire::ToWorld>(MAX_HELLO_BYTES).await?.kind else {
        return Err(refused("the first frame must be a hello"));
    };
    if hello.version != VERSION {
        let version = hello.version;
        let reason = format!("it speaks version {VERSION} of the link, and this client speaks version {version}");
        return Err(refused(&reason));
    }
    let role = hello.role.ok_or_else(|| refused("the hello has no role that it knows"))?;
    if let Role::Node(node) = &role
        && node.names.len() + node.associations.len() > MAX_NAMES
    {
        return Err(refused(&format!("a hello may name at most {MAX_NAMES} seats and associations")));
    }
    Ok(role)
}

/// Asks the client to prove that it has a key, and returns what that key allows.
async fn challenge(
    reader: &mut FrameReader<OwnedReadHalf>,
    writer: &mut OwnedWriteHalf,
    keys: &Keys,
) -> Result<Grant, link::Error> {
    let nonce = Key::nonce()?;
    writer.write_all(&frames::encode(from_world::Kind::Challenge(wire::Challenge { nonce: nonce.into() }))).await?;
    loop {
        match reader.next::<wire::ToWorld>(MAX_PROOF_BYTES).await?.kind {
            Some(to_world::Kind::Heartbeat(_)) => {}
            Some(to_world::Kind::Proof(proof)) => {
                return keys.grant(&nonce, &proof.mac).ok_or_else(|| refused("the key is wrong"));
            }
            _ => return Err(refused("a challenge is answered by a proof")),
        }
    }
}

fn refused(reason: &str) -> link::Error {
    link::Error::Refused { reason: reason.into(), for_now: false }
}
