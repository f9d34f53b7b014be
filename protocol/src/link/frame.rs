//! Cutting a TCP stream into frames.

use std::{io, time::Duration};

use prost::Message;
use socket2::{SockRef, TcpKeepalive};
use tokio::{
    io::{AsyncRead, AsyncReadExt},
    net::TcpStream,
};

use super::Error;
use crate::parts;

const PREFIX_BYTES: usize = 4;
const READ_BYTES: usize = 4096;
/// A frame may hold one nested message or string for each so many bytes of its limit. Real ones are larger.
const BYTES_PER_PART: usize = 8;

/// Sets up a stream so that it sends small frames at once, and notices a dead host within half a minute even without heartbeats.
pub fn tune(stream: &TcpStream) -> io::Result<()> {
    let keepalive = TcpKeepalive::new().with_time(Duration::from_secs(10)).with_interval(Duration::from_secs(2));
    SockRef::from(stream).set_tcp_keepalive(&keepalive)?;
    // Keepalive does not probe while data is unacknowledged.
    #[cfg(target_os = "linux")]
    SockRef::from(stream).set_tcp_user_timeout(Some(Duration::from_secs(30)))?;
    stream.set_nodelay(true)
}

/// Encodes a frame, with its length before it.
pub fn encode(frame: &impl Message) -> Vec<u8> {
    let mut bytes = vec![0; PREFIX_BYTES];
    frame.encode(&mut bytes).expect("a vector grows to fit");
    let length = (bytes.len() - PREFIX_BYTES) as u32;
    bytes[..PREFIX_BYTES].copy_from_slice(&length.to_be_bytes());
    bytes
}

#[derive(Debug)]
pub struct FrameReader<R> {
    stream: R,
    buffer: Vec<u8>,
    /// How many bytes at the start of the buffer belong to frames that have been returned.
    taken: usize,
}

impl<R: AsyncRead + Unpin> FrameReader<R> {
    pub fn new(stream: R) -> Self {
        Self { stream, buffer: Vec::new(), taken: 0 }
    }

    /// Reads the next frame, of at most `limit` bytes. The buffer grows only as bytes arrive, whatever length the frame
    /// claims. It is safe to cancel.
    pub async fn next<M: Message + Default>(&mut self, limit: usize) -> Result<M, Error> {
        loop {
            if let Some((prefix, rest)) = self.buffer[self.taken..].split_first_chunk::<PREFIX_BYTES>() {
                let length = u32::from_be_bytes(*prefix) as usize;
                if length > limit {
                    return Err(Error::TooLarge { length, limit });
                }
                if let Some(frame) = rest.get(..length) {
                    self.taken += PREFIX_BYTES + length;
                    return decode(frame, limit / BYTES_PER_PART);
                }
            }
            self.buffer.drain(..self.taken);
            self.taken = 0;
            self.buffer.reserve(READ_BYTES);
            if self.stream.read_buf(&mut self.buffer).await? == 0 {
                return Err(Error::Closed);
            }
        }
    }
}

fn decode<M: Message + Default>(frame: &[u8], max_parts: usize) -> Result<M, Error> {
    // A part takes two bytes or more, so most frames need no counting.
    if frame.len() / 2 > max_parts && parts::count(frame, max_parts) > max_parts {
        return Err(Error::TooManyParts { limit: max_parts });
    }
    Ok(M::decode(frame)?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::wire;

    #[tokio::test]
    async fn a_frame_may_be_full_of_real_parts_but_not_of_empty_ones() {
        let body = wire::Body { agent: 7, x: 1.0, z: 2.0, ..Default::default() };
        let real = encode(&wire::Snapshot { bodies: vec![body; 1000], ..Default::default() });
        let read = FrameReader::new(&real[..]).next::<wire::Snapshot>(real.len()).await;
        assert_eq!(read.unwrap().bodies.len(), 1000);

        let empty = encode(&wire::Snapshot { bodies: vec![wire::Body::default(); 1000], ..Default::default() });
        let read = FrameReader::new(&empty[..]).next::<wire::Snapshot>(4000).await;
        assert!(matches!(read, Err(Error::TooManyParts { limit: 500 })), "{read:?}");
    }
}
