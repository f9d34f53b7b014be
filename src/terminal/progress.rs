//! Progress through long work: a bar on a terminal, and an occasional line elsewhere.

use std::{
    io::{IsTerminal, stderr},
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use muss_files::printable;

use super::log::BARS;

const BAR_INTERVAL: Duration = Duration::from_millis(100);
/// Work that takes longer than this always shows that it goes on.
pub(super) const MAX_SILENCE: Duration = Duration::from_secs(2);
pub(super) const LINE_INTERVAL: Duration = Duration::from_secs(10);

static LAST_PROGRESS: Mutex<Option<Instant>> = Mutex::new(None);

/// When any display last showed something.
pub(super) fn last_progress() -> Option<Instant> {
    *LAST_PROGRESS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) struct ProgressDisplay {
    is_terminal: bool,
    /// Made when there is first something to show.
    bar: Option<ProgressBar>,
    next_due: Instant,
    /// The first count and when it came. Work that resumes does not start at 0.
    first: Option<(u64, Instant)>,
}

impl Default for ProgressDisplay {
    fn default() -> Self {
        let is_terminal = stderr().is_terminal();
        let next_due = Instant::now() + if is_terminal { BAR_INTERVAL } else { MAX_SILENCE };
        Self { is_terminal, bar: None, next_due, first: None }
    }
}

impl ProgressDisplay {
    /// Like [`Self::show`], for work that goes at a steady rate.
    pub(super) fn show_with_time_left(&mut self, done: u64, total: u64, describe: impl FnOnce() -> String) {
        let (first, since) = *self.first.get_or_insert_with(|| (done, Instant::now()));
        let share_left = total.saturating_sub(done) as f64 / done.saturating_sub(first) as f64;
        self.show(done, total, || match Duration::try_from_secs_f64(since.elapsed().as_secs_f64() * share_left) {
            Ok(left) => format!("{}, about {} left", describe(), HumanDuration(left)),
            Err(_) => describe(),
        });
    }

    /// `describe` is called only when it is time to show something.
    pub(crate) fn show(&mut self, done: u64, total: u64, describe: impl FnOnce() -> String) {
        let now = Instant::now();
        if now < self.next_due {
            return;
        }
        self.next_due = now + if self.is_terminal { BAR_INTERVAL } else { LINE_INTERVAL };
        *LAST_PROGRESS.lock().unwrap_or_else(PoisonError::into_inner) = Some(now);
        if !self.is_terminal {
            tracing::info!("{}", describe());
            return;
        }
        let bar = self.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{bar:30} {wide_msg}").expect("the template is valid");
            BARS.add(ProgressBar::new(total).with_style(style))
        });
        bar.set_message(printable(&describe()).into_owned());
        bar.set_position(done);
    }

    /// Takes the bar off the screen.
    pub(super) fn clear(&mut self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
            BARS.remove(&bar);
        }
    }
}

impl Drop for ProgressDisplay {
    fn drop(&mut self) {
        self.clear();
    }
}
