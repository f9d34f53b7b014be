//! The memory of a search, which pays only for the parts of the map that it touches.

/// Pages by number, each made when it is first asked for. Clearing keeps the allocations.
pub(super) struct Pages<P> {
    /// For each number: its page's place in `pages` plus one, or 0.
    places: Vec<u32>,
    numbers: Vec<u32>,
    pub pages: Vec<P>,
}

impl<P> Default for Pages<P> {
    fn default() -> Self {
        Self { places: Vec::new(), numbers: Vec::new(), pages: Vec::new() }
    }
}

impl<P> Pages<P> {
    /// Forgets every page, and makes room for the numbers below `count`.
    pub(super) fn clear(&mut self, count: usize) {
        self.numbers.drain(..).for_each(|number| self.places[number as usize] = 0);
        self.pages.clear();
        self.places.resize(count, 0);
    }

    /// Where a page is in `pages`.
    #[inline]
    pub(super) fn place(&mut self, number: usize, make: impl FnOnce() -> P) -> usize {
        if self.places[number] == 0 {
            self.add(number, make);
        }
        self.places[number] as usize - 1
    }

    #[cold]
    fn add(&mut self, number: usize, make: impl FnOnce() -> P) {
        self.pages.push(make());
        self.numbers.push(number as u32);
        self.places[number] = self.pages.len() as u32;
    }

    #[inline]
    pub(super) fn page(&mut self, number: usize, make: impl FnOnce() -> P) -> &mut P {
        let place = self.place(number, make);
        &mut self.pages[place]
    }

    pub(super) fn get(&self, number: usize) -> Option<&P> {
        self.pages.get((self.places[number] as usize).checked_sub(1)?)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (usize, &P)> {
        self.numbers.iter().map(|&number| number as usize).zip(&self.pages)
    }
}
