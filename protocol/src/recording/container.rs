//! The messages of an MCAP file in order, up to the first flaw.

use std::{
    collections::{BTreeMap, VecDeque},
    fmt::Display,
    io::Read,
};

use mcap::{
    McapError,
    records::{ChunkHeader, Record, op},
    sans_io::{LinearReadEvent, LinearReader, LinearReaderOptions},
};

use super::{Flaw, Topic};

/// Holds a plan with the largest models, or a second of the largest crowd.
const MAX_CHUNK_BYTES: usize = 256 << 20;
const READ_BYTES: usize = 64 << 10;

pub(super) struct Container {
    source: Box<dyn Read>,
    records: LinearReader,
    unread: Unread,
    pub(super) bytes_read: u64,
}

#[derive(Default)]
struct Unread {
    /// By channel. Other programs may have added topics of their own.
    topics: BTreeMap<u16, Topic>,
    messages: VecDeque<(Topic, Vec<u8>)>,
}

impl Container {
    pub(super) fn new(source: Box<dyn Read>) -> Self {
        let options = LinearReaderOptions::default()
            .with_emit_chunks(true)
            .with_validate_data_section_crc(true)
            .with_validate_summary_section_crc(true)
            .with_record_length_limit(MAX_CHUNK_BYTES);
        Self { source, records: LinearReader::new_with_options(options), unread: Unread::default(), bytes_read: 0 }
    }

    /// `None` at the proper end of the file.
    pub(super) fn next(&mut self) -> Result<Option<(Topic, Vec<u8>)>, Flaw> {
        while self.unread.messages.is_empty() {
            match self.records.next_event() {
                None => break,
                Some(Ok(LinearReadEvent::ReadRequest(_))) => {
                    let length = self.source.read(self.records.insert(READ_BYTES)).map_err(damaged)?;
                    self.records.notify_read(length);
                    self.bytes_read += length as u64;
                }
                Some(Ok(LinearReadEvent::Record {
                    opcode: opcode @ (op::CHUNK | op::CHANNEL | op::MESSAGE),
                    data,
                })) => match mcap::parse_record(opcode, data).map_err(damaged)? {
                    Record::Chunk { header, data } => self.unread.take_chunk(&header, &data)?,
                    record => self.unread.take(record),
                },
                Some(Ok(LinearReadEvent::Record { .. })) => {}
                Some(Err(McapError::UnexpectedEof)) => return Err(Flaw::Cut),
                Some(Err(error)) => return Err(damaged(error)),
            }
        }
        Ok(self.unread.messages.pop_front())
    }
}

impl Unread {
    fn take_chunk(&mut self, header: &ChunkHeader, packed: &[u8]) -> Result<(), Flaw> {
        for record in mcap::read::LinearReader::sans_magic(&unpack(header, packed)?) {
            self.take(record.map_err(damaged)?);
        }
        Ok(())
    }

    fn take(&mut self, record: Record) {
        match record {
            Record::Channel(channel) => {
                let known = Topic::ALL.into_iter().find(|&(_, name, _)| name == channel.topic);
                if let Some((topic, ..)) = known {
                    self.topics.insert(channel.id, topic);
                }
            }
            Record::Message { header, data } => {
                if let Some(&topic) = self.topics.get(&header.channel_id) {
                    self.messages.push_back((topic, data.into_owned()));
                }
            }
            _ => {}
        }
    }
}

/// We write LZ4, but other MCAP tools write Zstandard when they copy a recording.
fn unpack(header: &ChunkHeader, packed: &[u8]) -> Result<Vec<u8>, Flaw> {
    let unpacker: Box<dyn Read> = match header.compression.as_str() {
        "" => Box::new(packed),
        "lz4" => Box::new(lz4::Decoder::new(packed).map_err(damaged)?),
        "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(packed).map_err(damaged)?),
        _ => return Err(damaged("a chunk is compressed in an unknown way")),
    };
    let mut records = Vec::new();
    unpacker.take(header.uncompressed_size.min(MAX_CHUNK_BYTES as u64)).read_to_end(&mut records).map_err(damaged)?;
    let is_intact = records.len() as u64 == header.uncompressed_size
        && [0, crc32fast::hash(&records)].contains(&header.uncompressed_crc);
    if is_intact { Ok(records) } else { Err(damaged("a chunk does not match its checksum")) }
}

pub(super) fn damaged(reason: impl Display) -> Flaw {
    Flaw::Damaged(reason.to_string())
}
