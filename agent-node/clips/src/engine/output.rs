//! What rules print, and the trace of what they do.

use crate::limits::{MAX_PRINTED_BYTES, MAX_TRACE_BYTES};

#[derive(Default)]
pub(super) struct Output {
    pub(super) printed: String,
    pub(super) tracing: bool,
    trace: Vec<String>,
    trace_bytes: usize,
}

impl Output {
    pub(super) fn print(&mut self, text: &str) {
        let room = MAX_PRINTED_BYTES - self.printed.len();
        self.printed.push_str(&text[..text.floor_char_boundary(room)]);
    }

    pub(super) fn wants_trace(&self) -> bool {
        self.tracing && self.trace_bytes <= MAX_TRACE_BYTES
    }

    pub(super) fn trace(&mut self, line: String) {
        self.trace_bytes += line.len();
        self.trace.push(line);
        if self.trace_bytes > MAX_TRACE_BYTES {
            self.trace.push("(the rest of the trace is dropped)".to_owned());
        }
    }

    pub(super) fn take_trace(&mut self) -> Vec<String> {
        self.trace_bytes = 0;
        std::mem::take(&mut self.trace)
    }
}
