//! Counts the parts of a protobuf message, which are its nested messages and strings, before it is decoded. Two bytes
//! can decode to a struct of hundreds of bytes, so a limit on the encoded size does not limit the memory.

use prost::encoding::{WireType, decode_key, decode_varint};

/// Deeper than our messages nest.
const MAX_DEPTH: usize = 8;

/// Counts the parts at every depth, and stops as soon as there are more than `limit`.
pub(crate) fn count(message: &[u8], limit: usize) -> usize {
    let mut parts = 0;
    count_into(message, MAX_DEPTH, limit, &mut parts);
    parts
}

/// With no schema to go by, this tries to read every part as a message. It returns `None` at the first bytes that are
/// not protobuf, which in text and pictures come early.
fn count_into(mut bytes: &[u8], depth_left: usize, limit: usize, parts: &mut usize) -> Option<()> {
    while depth_left > 0 && !bytes.is_empty() && *parts <= limit {
        let wire_type = decode_key(&mut bytes).ok()?.1;
        let length = match wire_type {
            WireType::Varint => {
                decode_varint(&mut bytes).ok()?;
                0
            }
            WireType::StartGroup | WireType::EndGroup => 0,
            WireType::ThirtyTwoBit => 4,
            WireType::SixtyFourBit => 8,
            WireType::LengthDelimited => decode_varint(&mut bytes).ok()?.try_into().ok()?,
        };
        let part = bytes.split_off(..length)?;
        if wire_type == WireType::LengthDelimited {
            *parts += 1;
            count_into(part, depth_left - 1, limit, parts);
        }
    }
    Some(())
}
