//! Shows the progress of a map whose baking takes long.

use std::{
    cell::Cell,
    sync::{LazyLock, Mutex, PoisonError},
    time::{Duration, Instant},
};

use muss_agent::Baking;

use super::progress::ProgressDisplay;

/// Most maps are baked sooner than this, and show nothing.
const SHOWN_AFTER: Duration = Duration::from_secs(1);

/// Threads that bake at once share it.
static DISPLAY: LazyLock<Mutex<ProgressDisplay>> = LazyLock::new(Mutex::default);

thread_local! {
    static BEGUN: Cell<Option<Instant>> = const { Cell::new(None) };
}

/// From now on, for every map that this process bakes.
pub(crate) fn show_baking() {
    Baking::observe(show);
}

fn show(baking: Baking) {
    let mut display = DISPLAY.lock().unwrap_or_else(PoisonError::into_inner);
    match baking {
        Baking::Begun => BEGUN.set(Some(Instant::now())),
        Baking::Step { name, percent } if BEGUN.get().is_some_and(|begun| begun.elapsed() >= SHOWN_AFTER) => {
            display.show(percent as u64, 100, || format!("baking the map: {name}, {percent}%"));
        }
        Baking::Done => display.clear(),
        _ => {}
    }
}
