//! Slicing a search by its work and never by time, so that a match repeats on any machine.

/// The work that searches may still do. A cell counts as 1, and a gate or a polygon as 2.
///
/// A search through clusters begins with one step of up to 512, so each slice needs at least that much.
#[derive(Debug)]
pub struct Budget(u32);

impl Budget {
    #[inline]
    pub fn new(work: u32) -> Self {
        Self(work)
    }

    pub(crate) fn unlimited() -> Self {
        Self(u32::MAX)
    }

    /// The work that has not been spent.
    #[inline]
    pub fn left(&self) -> u32 {
        self.0
    }

    /// Returns `false`, and spends nothing, if less than `work` is left.
    #[inline]
    pub(crate) fn spend(&mut self, work: u32) -> bool {
        let Some(left) = self.0.checked_sub(work) else { return false };
        self.0 = left;
        true
    }
}

/// How one slice of a search ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum SearchStatus {
    Found,
    Unreachable,
    /// The budget ran out, and the search can be resumed.
    Unfinished,
}
