//! A bound on the memory that decoding takes. Two bytes of protobuf can decode to a structure of a hundred, and a
//! megabyte of LZ4 unpacks to hundreds, so a small file could otherwise fill any machine.

use prost::encoding::{WireType, decode_key, decode_varint};

use super::{Flaw, container::damaged};

/// Of one tick, or of the plan: several times what the largest crowd needs.
const MAX_BYTES: usize = 256 << 20;
/// The messages and strings in those bytes, at any depth.
const MAX_PARTS: usize = 8_000_000;
/// So few bytes can do no harm, and are not looked into.
const TRUSTED_BYTES: usize = 1 << 20;
/// As deep as our messages nest.
const LEVELS: usize = 5;

#[derive(Default)]
pub(super) struct Allowance {
    bytes: usize,
    parts: usize,
}

impl Allowance {
    /// To be asked before a message is decoded.
    pub(super) fn spend(&mut self, message: &[u8]) -> Result<(), Flaw> {
        self.bytes += message.len();
        if self.bytes > TRUSTED_BYTES {
            self.count_parts(message, LEVELS);
        }
        if self.bytes > MAX_BYTES || self.parts > MAX_PARTS {
            return Err(damaged(format!("it has more than {} MiB or {MAX_PARTS} parts at once", MAX_BYTES >> 20)));
        }
        Ok(())
    }

    /// It knows no schema, so it tries every part as a message. Text and pictures soon prove not to be one.
    fn count_parts(&mut self, mut bytes: &[u8], levels: usize) -> Option<()> {
        while levels > 0 && !bytes.is_empty() && self.parts <= MAX_PARTS {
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
                self.parts += 1;
                self.count_parts(part, levels - 1);
            }
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use prost::Message;

    use super::*;
    use crate::wire;

    #[test]
    fn a_large_crowd_passes_and_millions_of_empty_parts_do_not() {
        let body = wire::Body { agent: 7, x: 1.0, goal: "attack-far".into(), ..<_>::default() };
        let crowd = wire::Snapshot { bodies: vec![body; 200_000], ..<_>::default() }.encode_to_vec();
        assert_eq!(Allowance::default().spend(&crowd), Ok(()));

        let empty = wire::Snapshot { bodies: vec![<_>::default()], ..<_>::default() }.encode_to_vec();
        assert!(Allowance::default().spend(&empty.repeat(MAX_PARTS + 1)).is_err());
        let (mut allowance, some) = (Allowance::default(), empty.repeat(MAX_PARTS / 100));
        assert!((0..200).any(|_| allowance.spend(&some).is_err()));
    }
}
