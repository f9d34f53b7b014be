//! Shows that a command is still at work, during a step that has no progress to report.

use std::{
    io::{IsTerminal, stderr},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    time::{Duration, Instant},
};

use indicatif::ProgressBar;
use muss_files::printable;

use super::{
    log::BARS,
    progress::{LINE_INTERVAL, MAX_SILENCE, last_progress},
};

const CHECK_INTERVAL: Duration = Duration::from_millis(200);

/// Does the work, and shows `activity` with the time so far whenever no progress has been shown for a while.
pub(crate) fn showing_activity<T>(activity: &str, work: impl FnOnce() -> T) -> T {
    let (working, ended) = mpsc::channel();
    std::thread::scope(|scope| {
        std::thread::Builder::new().spawn_scoped(scope, move || break_silences(activity, &ended)).ok();
        let _working = working;
        work()
    })
}

fn break_silences(activity: &str, ended: &Receiver<()>) {
    let began = Instant::now();
    let mut last_line = None;
    let mut spinner: Option<ProgressBar> = None;
    while ended.recv_timeout(CHECK_INTERVAL) == Err(RecvTimeoutError::Timeout) {
        let last_shown = last_progress().filter(|&shown| shown > began).max(last_line);
        let interval = if stderr().is_terminal() || last_shown.is_none() { MAX_SILENCE } else { LINE_INTERVAL };
        // Progress that is on time comes first.
        if last_shown.unwrap_or(began).elapsed() < interval + CHECK_INTERVAL {
            remove(spinner.take());
            continue;
        }
        let text = format!("{}, for {} s so far", printable(activity), began.elapsed().as_secs());
        if stderr().is_terminal() {
            let spinner = spinner.get_or_insert_with(|| BARS.add(ProgressBar::new_spinner()));
            spinner.set_message(text);
            spinner.tick();
        } else {
            tracing::info!("{text}");
            last_line = Some(Instant::now());
        }
    }
    remove(spinner);
}

fn remove(spinner: Option<ProgressBar>) {
    if let Some(spinner) = spinner {
        spinner.finish_and_clear();
        BARS.remove(&spinner);
    }
}
