//! Prints the messages that a sniffer finds, and then how many each sender sent.

use std::io::{IsTerminal, stdout};

use muss::{Error, Failure};
use muss_files::printable;
use muss_inspection::{
    RadioMessage,
    sniff::{Counts, Sink},
};
use muss_protocol::Society;

use super::{
    log::tell,
    output::{json_line, print},
    transcript::Transcript,
};

/// When lines come faster than they can be printed, up to this much is printed at once.
const MAX_UNPRINTED_BYTES: usize = 64 << 10;
const MAX_LISTED_SENDERS: usize = 64;

#[derive(Clone, Copy)]
pub(crate) enum LineFormat {
    Columns,
    Raw,
    Json,
}

pub(crate) struct RadioPrinter {
    format: LineFormat,
    transcript: Transcript,
    unprinted: String,
    /// Why nothing more can be printed.
    error: Option<Error>,
}

impl RadioPrinter {
    pub(crate) fn new(format: LineFormat) -> Self {
        Self { format, transcript: Transcript::new(None, false), unprinted: String::new(), error: None }
    }
}

impl Sink for RadioPrinter {
    fn begin(&mut self, society: Option<&Society>) {
        self.transcript = Transcript::new(society, stdout().is_terminal());
    }

    fn heading(&mut self, heading: &str) {
        if matches!(self.format, LineFormat::Columns) {
            self.unprinted += &format!("{}\n", printable(heading));
        }
    }

    fn message(&mut self, heard: &RadioMessage) {
        self.unprinted += &match self.format {
            LineFormat::Columns => self.transcript.line(heard),
            LineFormat::Raw => printable(&heard.raw()).into(),
            LineFormat::Json => json_line(&heard.json()).unwrap_or_default(),
        };
        self.unprinted.push('\n');
        if self.unprinted.len() > MAX_UNPRINTED_BYTES {
            self.flush();
        }
    }

    fn flush(&mut self) {
        if self.error.is_none()
            && let Some(lines) = self.unprinted.strip_suffix('\n')
        {
            self.error = print(lines).err();
        }
        self.unprinted.clear();
    }

    fn is_closed(&self) -> bool {
        self.error.is_some()
    }

    fn end(&mut self, counts: &Counts) -> Result<(), Error> {
        let is_pipe_closed = self.error.as_ref().is_some_and(|error| error.failure == Failure::OutputClosed);
        if !is_pipe_closed {
            tell_counts(counts);
        }
        self.error.clone().map_or(Ok(()), Err)
    }
}

/// They go to standard error, so that standard output has one message a line.
fn tell_counts(Counts { messages, senders, .. }: &Counts) {
    tell(&format!("{messages} {}", if *messages == 1 { "message" } else { "messages" }));
    let (listed, rest) = senders.split_at(senders.len().min(MAX_LISTED_SENDERS));
    for (sender, count) in listed {
        tell(&format!("{count:8}  {sender}"));
    }
    if !rest.is_empty() {
        tell(&format!("{:8}  from {} more senders", rest.iter().map(|(_, count)| count).sum::<u64>(), rest.len()));
    }
}
