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

/// A world's address, and the key that opens it.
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
    local_address: IpAddr,
    world_address: IpAddr,
    welcome: wire::Welcome,
    heartbeat: Interval,
    /// Heartbeats sent since the last frame from the world. Silence is measured in these and not by the clock, so that
    /// a pause of this process is not blamed on the world.
    unanswered_heartbeats: u32,
}

impl Client {
    /// Connects, proves the key if the world asks, and waits for the welcome.
    pub async fn connect(target: &Target, role: Role) -> Result<Self, Error> {
        let unreachable = |cause| Error::Unreachable { address: target.address.clone(), cause };
        let handshake = async {
            let stream = TcpStream::connect(&target.address).await.map_err(|cause| match cause.kind() {
                io::ErrorKind::InvalidInput => Error::BadAddress(target.address.clone()),
                _ => unreachable(cause),
            })?;
            let mut client = Self::new(stream)?;
            client.welcome = client.shake_hands(role, target.key.as_ref()).await?;
            Ok(client)
        };
        timeout(HANDSHAKE_LIMIT, handshake).await.unwrap_or_else(|_| Err(unreachable(io::ErrorKind::TimedOut.into())))
    }

    fn new(stream: TcpStream) -> io::Result<Self> {
        tune(&stream)?;
        let local_address = stream.local_addr()?.ip().to_canonical();
        let world_address = stream.peer_addr()?.ip().to_canonical();
        let (reader, writer) = stream.into_split();
        let mut heartbeat = interval_at(Instant::now() + HEARTBEAT_INTERVAL, HEARTBEAT_INTERVAL);
        heartbeat.set_missed_tick_behavior(MissedTickBehavior::Delay);
        Ok(Self {
            reader: FrameReader::new(reader),
            writer,
            local_address,
            world_address,
            welcome: wire::Welcome::default(),
            heartbeat,
            unanswered_heartbeats: 0,
        })
    }

    async fn shake_hands(&mut self, role: Role, key: Option<&Key>) -> Result<wire::Welcome, Error> {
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

    /// The address of this end, and that of the world.
    pub fn ends(&self) -> (IpAddr, IpAddr) {
        (self.local_address, self.world_address)
    }

    /// The network interface of this link, which the radio should use too.
    pub fn interface(&self) -> Ipv4Addr {
        radio::interface_towards(self.local_address)
    }

    pub async fn send(&mut self, frame: to_world::Kind) -> Result<(), Error> {
        Ok(self.writer.write_all(&encode(&wire::ToWorld { kind: Some(frame) })).await?)
    }

    /// Waits for the next frame. It skips heartbeats, and returns a refusal as an error. This end's heartbeats are sent
    /// only during this call, so a client should spend its idle time here. It is safe to cancel.
    pub async fn receive(&mut self) -> Result<from_world::Kind, Error> {
        loop {
            tokio::select! {
                biased;
                _ = self.heartbeat.tick() => self.send_heartbeat()?,
                frame = self.reader.next::<wire::FromWorld>(MAX_FRAME_BYTES) => {
                    self.unanswered_heartbeats = 0;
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

    fn send_heartbeat(&mut self) -> Result<(), Error> {
        let limit = Duration::from_millis(self.welcome.silence_limit_ms.into());
        if !limit.is_zero() && HEARTBEAT_INTERVAL * self.unanswered_heartbeats > limit {
            return Err(Error::Silent);
        }
        self.unanswered_heartbeats += 1;
        let frame = encode(&wire::ToWorld { kind: Some(to_world::Kind::Heartbeat(wire::Heartbeat {})) });
        match self.writer.try_write(&frame) {
            Ok(written) if written < frame.len() => Err(Error::Silent),
            // A failed write is ignored. The reader will find the fault, after the last frames that the world sent.
            _ => Ok(()),
        }
    }
}
