//! A bound on the memory that decoding takes. A megabyte of LZ4 unpacks to hundreds, and those decode to far more, so
//! a small file could otherwise fill any machine.

use super::{Flaw, container::damaged};
use crate::parts;

/// The bytes of one tick, or of the plan. This is several times what the largest crowd needs.
const MAX_BYTES: usize = 256 << 20;
/// The messages and strings in those bytes, at any depth.
const MAX_PARTS: usize = 8_000_000;
/// Fewer bytes than this cannot decode to much, so their parts are not counted.
const TRUSTED_BYTES: usize = 1 << 20;

#[derive(Default)]
pub(super) struct Allowance {
    bytes: usize,
    parts: usize,
}

impl Allowance {
    /// Call this before decoding a message.
    pub(super) fn spend(&mut self, message: &[u8]) -> Result<(), Flaw> {
        self.bytes += message.len();
        if self.bytes > TRUSTED_BYTES {
            self.parts += parts::count(message, MAX_PARTS);
        }
        if self.bytes > MAX_BYTES || self.parts > MAX_PARTS {
            return Err(damaged(format!("it has more than {} MiB or {MAX_PARTS} parts at once", MAX_BYTES >> 20)));
        }
        Ok(())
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
        let mut allowance = Allowance::default();
        let some = empty.repeat(MAX_PARTS / 100);
        assert!((0..200).any(|_| allowance.spend(&some).is_err()));
    }
}
