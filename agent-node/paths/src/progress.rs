//! Telling how far baking has come. Any crew on any thread may be the one that bakes, so a process has one observer.

use std::sync::OnceLock;

static OBSERVER: OnceLock<fn(Baking)> = OnceLock::new();

/// What the thread that bakes a map reports.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Baking {
    Begun,
    /// The `name` of a step is what it makes or reads, such as "polygons".
    Step {
        name: &'static str,
        percent: usize,
    },
    Done,
}

impl Baking {
    /// Has `observer` called, on the thread that bakes, for every map from now on. Only the first call counts.
    pub fn observe(observer: fn(Self)) {
        OBSERVER.get_or_init(|| observer);
    }

    pub(crate) fn report(self) {
        if let Some(observer) = OBSERVER.get() {
            observer(self);
        }
    }
}

/// Passes on `total` items, and reports each further hundredth of them that is taken.
pub(crate) fn reported<T>(name: &'static str, total: usize, items: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
    let mut last_percent = None;
    items.enumerate().map(move |(done, item)| {
        let percent = done * 100 / total.max(1);
        if last_percent.replace(percent) != Some(percent) {
            Baking::Step { name, percent }.report();
        }
        item
    })
}
