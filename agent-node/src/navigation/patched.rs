//! A list that all agents share, with the few entries that one agent knows better.

use std::{ops::Index, sync::Arc};

pub(super) struct Patched<T> {
    shared: Arc<[T]>,
    /// In order of index.
    own: Vec<(usize, Arc<T>)>,
}

impl<T> Patched<T> {
    pub(super) fn set(&mut self, index: usize, value: T) {
        match self.own.binary_search_by_key(&index, |&(index, _)| index) {
            Ok(place) => self.own[place].1 = Arc::new(value),
            Err(place) => self.own.insert(place, (index, Arc::new(value))),
        }
    }
}

impl<T> Clone for Patched<T> {
    fn clone(&self) -> Self {
        Self { shared: self.shared.clone(), own: self.own.clone() }
    }
}

impl<T> FromIterator<T> for Patched<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        Self { shared: values.into_iter().collect(), own: Vec::new() }
    }
}

impl<T> Index<usize> for Patched<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        let own = self.own.binary_search_by_key(&index, |&(index, _)| index);
        own.map_or_else(|_| &self.shared[index], |place| &self.own[place].1)
    }
}
