//! A copy-on-write list: clones share all of its entries but the few that they have replaced.

use std::{ops::Index, sync::Arc};

pub(crate) struct Patched<T> {
    shared: Arc<[T]>,
    /// The replaced entries, sorted by index.
    patches: Vec<(usize, Arc<T>)>,
}

impl<T> Patched<T> {
    pub(crate) fn set(&mut self, index: usize, value: T) {
        match self.find_patch(index) {
            Ok(patch) => self.patches[patch].1 = Arc::new(value),
            Err(patch) => self.patches.insert(patch, (index, Arc::new(value))),
        }
    }

    #[inline]
    fn find_patch(&self, index: usize) -> Result<usize, usize> {
        self.patches.binary_search_by_key(&index, |&(index, _)| index)
    }
}

impl<T> Clone for Patched<T> {
    fn clone(&self) -> Self {
        Self { shared: self.shared.clone(), patches: self.patches.clone() }
    }
}

impl<T> FromIterator<T> for Patched<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        Self { shared: values.into_iter().collect(), patches: Vec::new() }
    }
}

impl<T> Index<usize> for Patched<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        match self.find_patch(index) {
            Ok(patch) => &self.patches[patch].1,
            Err(_) => &self.shared[index],
        }
    }
}
