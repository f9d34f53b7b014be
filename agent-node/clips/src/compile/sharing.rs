//! A hash index of the nodes that earlier rules have built, so that a new rule quickly finds those that it can share.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

/// Items by their parent and the hash of their content. Callers still compare for equality, so the hash never affects
/// the result.
pub(super) struct SharingIndex<Parent, T>(BTreeMap<(Parent, u64), Vec<T>>);

impl<Parent, T> Default for SharingIndex<Parent, T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<Parent: Ord, T> SharingIndex<Parent, T> {
    /// The children of `parent` that may have this content. The caller pushes a new child onto the same list.
    pub(super) fn candidates(&mut self, parent: Parent, content: impl Hash) -> &mut Vec<T> {
        let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(content);
        self.0.entry((parent, hash)).or_default()
    }
}
