//! A program's standard error: its first lines go to the log, and its last are kept to explain a fault.

use std::{
    collections::VecDeque,
    io::{self, BufRead, BufReader, Read},
    process::ChildStderr,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        mpsc::{self, Receiver},
    },
    thread,
    time::Duration,
};

use muss_files::printable;
use muss_sandbox::PRINT_TARGET;

pub(super) const MAX_BYTES_PER_TURN: usize = 4 << 20;
const MAX_LOGGED_LINES: usize = 1000;
/// A longer line counts as several.
const MAX_LINE_BYTES: u64 = 1000;
const KEPT_LINES: usize = 4;
/// Of a kept line. They must all fit in the fault that the world keeps.
const MAX_KEPT_CHARS: usize = 160;
/// How long the last lines of a program that has ended may take to be read.
const END_PATIENCE: Duration = Duration::from_secs(1);

pub(super) struct Log {
    state: Arc<Mutex<State>>,
    /// Nothing is sent on it. It closes when the stream has been read to its end.
    end: Receiver<()>,
}

#[derive(Default)]
struct State {
    bytes_in_turn: usize,
    last_lines: VecDeque<String>,
}

impl Log {
    pub(super) fn start(
        stderr: ChildStderr,
        label: String,
        on_flood: impl FnOnce() + Send + 'static,
    ) -> io::Result<Self> {
        let state = Arc::<Mutex<State>>::default();
        let shared = state.clone();
        let (reading, end) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            let mut reader = BufReader::new(stderr);
            if read_until_flood(&mut reader, &label, &shared) {
                on_flood();
            }
            drop(reading);
        })?;
        Ok(Self { state, end })
    }

    pub(super) fn start_turn(&self) {
        lock(&self.state).bytes_in_turn = 0;
    }

    /// Adds the program's last lines to the reason for its fault. Call it once the program has ended.
    pub(super) fn explain(&self, reason: String) -> String {
        self.end.recv_timeout(END_PATIENCE).ok();
        let lines = Vec::from(std::mem::take(&mut lock(&self.state).last_lines));
        if lines.is_empty() {
            reason
        } else {
            format!("{reason}; its standard error ended with: {}", lines.join(" | "))
        }
    }
}

impl Drop for Log {
    /// What a program logs as it ends is not lost when this process ends next.
    fn drop(&mut self) {
        self.end.recv_timeout(END_PATIENCE).ok();
    }
}

/// Returns whether it stopped at a flood, and not at the stream's end.
fn read_until_flood(reader: &mut impl BufRead, label: &str, state: &Mutex<State>) -> bool {
    let mut bytes = Vec::new();
    let mut logged = 0;
    loop {
        bytes.clear();
        let Ok(1..) = reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes) else { return false };
        let line = String::from_utf8_lossy(&bytes);
        if logged < MAX_LOGGED_LINES {
            logged += 1;
            tracing::info!(target: PRINT_TARGET, "{}", printable(&format!("{label}: {}", line.trim_end())));
        }
        let mut state = lock(state);
        state.keep(line.trim());
        state.bytes_in_turn += bytes.len();
        if state.bytes_in_turn > MAX_BYTES_PER_TURN {
            return true;
        }
    }
}

impl State {
    fn keep(&mut self, line: &str) {
        // Python underlines code with marks, and Node ends a crash with its own stack and version.
        let is_noise = line.chars().all(|c| "^~".contains(c))
            || line.starts_with("Node.js v")
            || line.starts_with("at ") && line.contains("node:");
        if is_noise {
            return;
        }
        if self.last_lines.len() == KEPT_LINES {
            self.last_lines.pop_front();
        }
        self.last_lines.push_back(line.chars().take(MAX_KEPT_CHARS).collect());
    }
}

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}
