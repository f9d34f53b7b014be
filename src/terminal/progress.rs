//! Progress through long work: a bar on a terminal, and an occasional line elsewhere.

use std::{
    io::{IsTerminal, stderr},
    time::{Duration, Instant},
};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use muss_files::printable;

use super::log::BARS;

const BAR_INTERVAL: Duration = Duration::from_millis(100);
const LINE_INTERVAL: Duration = Duration::from_secs(10);

pub(crate) struct Progress {
    bar: Option<ProgressBar>,
    shown: Instant,
    total: u64,
    /// The first count, which work that resumes does not start at 0, and when it came.
    first: Option<(u64, Instant)>,
}

impl Progress {
    pub(crate) fn new(total: u64) -> Self {
        let style = ProgressStyle::with_template("{bar:30} {wide_msg}").expect("the template is valid");
        let bar = stderr().is_terminal().then(|| BARS.add(ProgressBar::new(total).with_style(style)));
        Self { bar, shown: Instant::now(), total, first: None }
    }

    /// [`Self::reach`], for work that goes at a steady rate: it adds the time that is left.
    pub(crate) fn advance(&mut self, done: u64, state: impl FnOnce() -> String) {
        let (first, since) = *self.first.get_or_insert_with(|| (done, Instant::now()));
        let share_left = self.total.saturating_sub(done) as f64 / done.saturating_sub(first) as f64;
        self.reach(done, || match Duration::try_from_secs_f64(since.elapsed().as_secs_f64() * share_left) {
            Ok(left) => format!("{}, about {} left", state(), HumanDuration(left)),
            Err(_) => state(),
        });
    }

    /// `state` is asked for only when it is time to show it.
    pub(crate) fn reach(&mut self, done: u64, state: impl FnOnce() -> String) {
        if self.shown.elapsed() < if self.bar.is_some() { BAR_INTERVAL } else { LINE_INTERVAL } {
            return;
        }
        self.shown = Instant::now();
        match &self.bar {
            Some(bar) => {
                bar.set_message(printable(&state()).into_owned());
                bar.set_position(done);
            }
            None => tracing::info!("{}", state()),
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
            BARS.remove(bar);
        }
    }
}
