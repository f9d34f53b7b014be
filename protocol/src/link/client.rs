//! A client's end of the link.

use std::{
    io,
    net::{IpAddr, Ipv4Addr},
    time::Duration,
};

use tokio::{
    io::AsyncWriteExt,
    net::{
        TcpStream,
        tcp::{OwnedReadHalf, OwnedWriteHalf},
    },
    time::{Instant, Interval, MissedTickBehavior, interval_at, timeout},
};

use super::{Error, FrameReader, HANDSHAKE_LIMIT, HEARTBEAT_INTERVAL, Key, MAX_FRAME_BYTES, VERSION, encode, tune};
use crate::{
    Invalid, radio,
    wire::{self, from_world, hello::Role, to_world},
};

/// Where a world is, and the key to it.
#[derive(Clone, Debug)]
pub struct Target {
    /// `HOST:PORT`.
    pub address: String,
    pub key: Option<Key>,
}

#[derive(Debug)]
pub struct Client {
    reader: FrameReader<OwnedReadHalf>,
    writer: OwnedWriteHalf,
    ends: (IpAddr, IpAddr),
    welcome: wire::Welcome,
    heartbeat: Interval,
    /// Heartbeats sent since the world last spoke. Counting these, and not the clock, forgives our own pauses.
    unanswered: u32,
}

impl Client {
    /// Connects, proves the key if the world asks, and is welcomed.
    pub async fn connect(target: &Target, role: Role) -> Result<Self, Error> {
        let unreachable = |cause| Error::Unreachable { address: target.address.clone(), cause };
        let handshake = async {
            let stream = TcpStream::connect(&target.address).await.map_err(|cause| match cause.kind() {
                io::ErrorKind::InvalidInput => Error::BadAddress(target.address.clone()),
                _ => unreachable(cause),
            })?;
            let mut client = Self::over(stream)?;
            client.welcome = client.introduce(role, target.key.as_ref()).await?;
            Ok(client)
        };
        timeout(HANDSHAKE_LIMIT, handshake).await.unwrap_or_else(|_| Err(unreachable(io::ErrorKind::TimedOut.into())))
    }

    fn over(stream: TcpStream) -> io::Result<Self> {
        tune(&stream)?;
        let ends = (stream.local_addr()?.ip().to_canonical(), stream.peer_addr()?.ip().to_canonical());
        let (reader, writer) = stream.into_split();
        let mut heartbeat = interval_at(Instant::now() + HEARTBEAT_INTERVAL, HEARTBEAT_INTERVAL);
        heartbeat.set_missed_tick_behavior(MissedTickBehavior::Delay);
        Ok(Self { reader: FrameReader::new(reader), writer, ends, welcome: <_>::default(), heartbeat, unanswered: 0 })
    }

    async fn introduce(&mut self, role: Role, key: Option<&Key>) -> Result<wire::Welcome, Error> {
        self.send(to_world::Kind::Hello(wire::Hello { version: VERSION, role: Some(role) })).await?;
        let mut answer = self.receive().await?;
        if let from_world::Kind::Challenge(challenge) = answer {
            let mac = key.ok_or(Error::KeyNeeded)?.prove(&challenge.nonce);
            self.send(to_world::Kind::Proof(wire::Proof { mac })).await?;
            answer = self.receive().await?;
        }
        match answer {
            from_world::Kind::Welcome(welcome) => Ok(welcome),
            _ => Err(Invalid("answer to the hello").into()),
        }
    }

    pub fn welcome(&self) -> &wire::Welcome {
        &self.welcome
    }

    /// This end's address, and the one that it dialled.
    pub fn ends(&self) -> (IpAddr, IpAddr) {
        self.ends
    }

    /// The interface that this link uses, for the radio.
    pub fn interface(&self) -> Ipv4Addr {
        radio::interface_towards(self.ends.0)
    }

    pub async fn send(&mut self, frame: to_world::Kind) -> Result<(), Error> {
        Ok(self.writer.write_all(&encode(&wire::ToWorld { kind: Some(frame) })).await?)
    }

    /// The next frame that is neither a heartbeat nor a refusal, which is an error. Heartbeats go out while
    /// this waits, so a client should always be waiting here. It is safe to cancel.
    pub async fn receive(&mut self) -> Result<from_world::Kind, Error> {
        loop {
            tokio::select! {
                biased;
                _ = self.heartbeat.tick() => self.beat()?,
                frame = self.reader.next::<wire::FromWorld>(MAX_FRAME_BYTES) => {
                    self.unanswered = 0;
                    match frame?.kind {
                        // A newer world may send kinds that this release does not know.
                        None | Some(from_world::Kind::Heartbeat(_)) => {}
                        Some(from_world::Kind::Refusal(wire::Refusal { reason, for_now })) => {
                            return Err(Error::Refused { reason, for_now });
                        }
                        Some(frame) => return Ok(frame),
                    }
                }
            }
        }
    }

    fn beat(&mut self) -> Result<(), Error> {
        let limit = Duration::from_millis(self.welcome.silence_limit_ms.into());
        if !limit.is_zero() && HEARTBEAT_INTERVAL * self.unanswered > limit {
            return Err(Error::Silent);
        }
        self.unanswered += 1;
        let frame = encode(&wire::ToWorld { kind: Some(to_world::Kind::Heartbeat(wire::Heartbeat {})) });
        match self.writer.try_write(&frame) {
            Ok(written) if written < frame.len() => Err(Error::Silent),
            // A full or broken stream shows itself when it is read, after whatever the world said last.
            _ => Ok(()),
        }
    }
}
