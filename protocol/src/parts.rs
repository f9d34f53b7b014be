//! Counts the messages and strings in protobuf before it is decoded. Two bytes can decode to a structure of hundreds,
//! so a bound on the bytes is no bound on the memory.

use prost::encoding::{WireType, decode_key, decode_varint};

/// Deeper than our messages nest.
const LEVELS: usize = 8;

/// At any depth. It stops counting just past `most`.
pub(crate) fn count(message: &[u8], most: usize) -> usize {
    let mut parts = 0;
    add(message, LEVELS, most, &mut parts);
    parts
}

/// It knows no schema, so it tries every part as a message. Text and pictures soon prove not to be one.
fn add(mut bytes: &[u8], levels: usize, most: usize, parts: &mut usize) -> Option<()> {
    while levels > 0 && !bytes.is_empty() && *parts <= most {
        let wire_type = decode_key(&mut bytes).ok()?.1;
        let length = match wire_type {
            WireType::Varint => decode_varint(&mut bytes).ok().map(|_| 0)?,
            WireType::StartGroup | WireType::EndGroup => 0,
            WireType::ThirtyTwoBit => 4,
            WireType::SixtyFourBit => 8,
            WireType::LengthDelimited => decode_varint(&mut bytes).ok()?.try_into().ok()?,
        };
        let part = bytes.split_off(..length)?;
        if wire_type == WireType::LengthDelimited {
            *parts += 1;
            add(part, levels - 1, most, parts);
        }
    }
    Some(())
}
