//! Tells an earlier output, which may be replaced, from any other file.

use std::{fs::File, io::Read, path::Path};

use super::error::Cause;

/// How much of a file is read to tell its kind.
const START_BYTES: u64 = 64 << 10;

/// A kind of file that muss writes.
#[derive(Clone, Copy)]
pub struct FileKind {
    name: &'static str,
    starts_so: fn(&[u8]) -> bool,
    pub(super) is_private: bool,
}

impl FileKind {
    pub const PNG: Self = Self::new("a PNG picture", |start| start.starts_with(b"\x89PNG"));

    /// `name` ends a sentence, as in "this is not a recording". `starts_so` is given the start of a file, and says
    /// whether it is of this kind. An empty file is of every kind.
    pub const fn new(name: &'static str, starts_so: fn(&[u8]) -> bool) -> Self {
        Self { name, starts_so, is_private: false }
    }

    /// Only its owner may read such a file.
    pub const fn private(self) -> Self {
        Self { is_private: true, ..self }
    }

    /// Fails if something is there that a file of this kind must not replace.
    pub(super) fn check(self, path: &Path) -> Result<(), Cause> {
        let mut start = Vec::new();
        if path.is_file() {
            File::open(path)?.take(START_BYTES).read_to_end(&mut start)?;
        }
        if start.is_empty() || (self.starts_so)(&start) { Ok(()) } else { Err(Cause::OtherKind(self.name)) }
    }
}
