//! Shows the progress and the notices of a library's work on standard error.

use std::sync::{Mutex, PoisonError};

use muss::{Notice, Observer, Progress};

use super::progress::ProgressDisplay;

/// It never stops the work. Ctrl-C ends the process, and the files that the work writes survive that.
#[derive(Default)]
pub(crate) struct TerminalObserver {
    display: Mutex<ProgressDisplay>,
}

impl Observer for TerminalObserver {
    fn progress(&self, progress: Progress) {
        let mut display = self.display.lock().unwrap_or_else(PoisonError::into_inner);
        display.show_with_time_left(progress.done, progress.total, || progress.to_string());
        if progress.done >= progress.total {
            display.clear();
        }
    }

    fn notice(&self, notice: Notice) {
        if notice.is_warning {
            tracing::warn!("{}", notice.text);
        } else {
            tracing::info!("{}", notice.text);
        }
    }
}
