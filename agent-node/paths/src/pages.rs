//! A sparse array for a search's nodes, which takes memory only for the parts of the map that the search touches.

/// Pages by number, each made when it is first asked for. Clearing keeps the allocations.
pub(crate) struct Pages<P> {
    /// For each page number: the page's index in `pages` plus one, or 0 if it has not been made.
    indices: Vec<u32>,
    /// The number of each page in `pages`.
    numbers: Vec<u32>,
    pub pages: Vec<P>,
}

impl<P> Default for Pages<P> {
    fn default() -> Self {
        Self { indices: Vec::new(), numbers: Vec::new(), pages: Vec::new() }
    }
}

impl<P> Pages<P> {
    /// Forgets every page, and makes room for the numbers below `count`.
    pub(crate) fn clear(&mut self, count: usize) {
        for number in self.numbers.drain(..) {
            self.indices[number as usize] = 0;
        }
        self.pages.clear();
        self.indices.resize(count, 0);
    }

    /// Returns a page's index in `pages`, and makes the page first if need be.
    #[inline]
    pub(crate) fn index_or_insert(&mut self, number: usize, make: impl FnOnce() -> P) -> usize {
        if self.indices[number] == 0 {
            self.insert(number, make);
        }
        self.indices[number] as usize - 1
    }

    #[cold]
    fn insert(&mut self, number: usize, make: impl FnOnce() -> P) {
        self.pages.push(make());
        self.numbers.push(number as u32);
        self.indices[number] = self.pages.len() as u32;
    }

    #[inline]
    pub(crate) fn get_or_insert(&mut self, number: usize, make: impl FnOnce() -> P) -> &mut P {
        let index = self.index_or_insert(number, make);
        &mut self.pages[index]
    }

    pub(crate) fn get(&self, number: usize) -> Option<&P> {
        self.pages.get((self.indices[number] as usize).checked_sub(1)?)
    }

    /// Each page with its number, in the order in which they were made.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (usize, &P)> {
        self.numbers.iter().map(|&number| number as usize).zip(&self.pages)
    }
}
