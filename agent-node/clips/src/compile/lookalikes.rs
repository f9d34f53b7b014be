//! Finds what earlier rules have built that a new one may share, without comparing it with all of that.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

/// Things by their parent and the hash of their content. Only equality decides what is shared, so the hash never shows.
pub(super) struct Lookalikes<Parent, T>(BTreeMap<(Parent, u64), Vec<T>>);

impl<Parent, T> Default for Lookalikes<Parent, T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<Parent: Ord, T> Lookalikes<Parent, T> {
    /// The children of `parent` that may have this content, and the place for one that does.
    pub(super) fn of(&mut self, parent: Parent, content: impl Hash) -> &mut Vec<T> {
        let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(content);
        self.0.entry((parent, hash)).or_default()
    }
}
