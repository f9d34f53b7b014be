//! Shared text that knows its hash.

use std::{cmp::Ordering, fmt, ops::Deref, sync::Arc};

const BYTES_PER_TERM: usize = 16;

/// A name or a string. It is cheap to clone and to compare for equality.
#[derive(Clone)]
pub struct Text(Arc<Hashed>);

struct Hashed {
    hash: u32,
    text: Box<str>,
}

/// One round of FNV-1a. Hashes must be the same in every process, because they order tables.
pub(crate) fn mix(hash: u32, value: u32) -> u32 {
    (hash ^ value).wrapping_mul(0x0100_0193).rotate_left(13)
}

impl Text {
    pub(crate) fn hash(&self) -> u32 {
        self.0.hash
    }

    /// How many terms it counts as, beyond the one that holds it.
    pub(crate) fn extra_size(&self) -> usize {
        self.len() / BYTES_PER_TERM
    }

    /// An order that is quicker than the alphabet's.
    pub(crate) fn quick_cmp(&self, other: &Self) -> Ordering {
        if Arc::ptr_eq(&self.0, &other.0) {
            return Ordering::Equal;
        }
        self.0.hash.cmp(&other.0.hash).then_with(|| self.0.text.cmp(&other.0.text))
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        let hash = text.bytes().map(u32::from).fold(0x811c_9dc5, mix);
        Self(Arc::new(Hashed { hash, text: text.into() }))
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0.text
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        self.quick_cmp(other).is_eq()
    }
}

impl Eq for Text {}

impl fmt::Display for Text {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self)
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.text.fmt(out)
    }
}
