//! Filters and counts messages, and passes them to the caller, a capture and a diagram.

use std::{cmp::Reverse, collections::BTreeMap, fmt::Display, ops::ControlFlow, path::Path};

use muss_files::{Diagnostic, Span};
use muss_laboratory::{Error, Observer, output::write_file};
use muss_protocol::Society;

use super::{diagram::Diagram, filter::Matcher, options::Options, pcap::Capture};
use crate::RadioMessage;

/// Senders beyond this many are counted together.
const MAX_SENDERS: usize = 30_000;

/// Takes the messages that pass the filter. A live sniffer calls it on a thread of its own.
pub trait Sink: Send {
    /// Called before the first message. A capture or a bare group has no society.
    fn begin(&mut self, _society: Option<&Society>) {}

    fn message(&mut self, heard: &RadioMessage);

    /// Called when no further message is waiting.
    fn flush(&mut self) {}

    /// Whether it wants no more messages.
    fn is_closed(&self) -> bool {
        false
    }

    /// Called after the last message, even if the link broke, and before any file is written. An error from it is
    /// returned after the files have been written.
    fn end(&mut self, _counts: &Counts) -> Result<(), Error> {
        Ok(())
    }
}

/// How many messages passed the filter.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Counts {
    pub messages: u64,
    /// With the most first. Messages that have no sender are counted under a description in brackets.
    pub senders: Vec<(String, u64)>,
}

pub(super) struct Collector<'a> {
    options: &'a Options,
    sink: &'a mut dyn Sink,
    observer: &'a dyn Observer,
    matcher: Matcher<'a>,
    /// Whether one file is being turned into another.
    is_converting: bool,
    messages: u64,
    senders: BTreeMap<String, u64>,
    capture: Option<Capture>,
    diagram: Option<Diagram>,
}

impl<'a> Collector<'a> {
    /// `input` is the file that the messages come from, if they are not live.
    pub(super) fn new(
        options: &'a Options,
        input: Option<&Path>,
        society: Option<&Society>,
        sink: &'a mut dyn Sink,
        observer: &'a dyn Observer,
    ) -> Result<Self, Error> {
        if let Some(society) = society {
            options.filter.check(society, observer)?;
        }
        for file in options.pcap.iter().chain(&options.diagram) {
            check_writable(file, input)?;
        }
        sink.begin(society);
        Ok(Self {
            options,
            sink,
            observer,
            matcher: Matcher::new(&options.filter),
            is_converting: input.is_some() && (options.pcap.is_some() || options.diagram.is_some()),
            messages: 0,
            senders: BTreeMap::new(),
            capture: options.pcap.is_some().then(Capture::default),
            diagram: options.diagram.is_some().then(Diagram::default),
        })
    }

    /// Breaks when no more messages are wanted.
    pub(super) fn add(&mut self, heard: &RadioMessage) -> ControlFlow<()> {
        if self.matcher.admits(heard) {
            self.sink.message(heard);
            self.count(heard);
            if let Some(capture) = &mut self.capture {
                capture.add(heard, self.observer);
            }
            if let Some(diagram) = &mut self.diagram {
                diagram.add(heard);
            }
        }
        let is_done = self.is_closed() || self.options.count == Some(self.messages);
        if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// A conversion outlasts its sink, so `muss sniff match.mcap --pcap radio.pcap | head` writes the whole capture.
    pub(super) fn is_closed(&self) -> bool {
        self.sink.is_closed() && !self.is_converting
    }

    fn count(&mut self, heard: &RadioMessage) {
        let mut sender = heard.parameter("sender");
        if heard.message.is_err() {
            sender = "(malformed)".into();
        } else if sender.is_empty() {
            sender = "(no sender)".into();
        } else if self.senders.len() >= MAX_SENDERS && !self.senders.contains_key(&sender) {
            sender = "(others)".into();
        }
        *self.senders.entry(sender).or_default() += 1;
        self.messages += 1;
    }

    pub(super) fn flush(&mut self) {
        self.sink.flush();
    }

    pub(super) fn finish(self) -> Result<Counts, Error> {
        let mut counts = Counts { messages: self.messages, senders: self.senders.into_iter().collect() };
        counts.senders.sort_by_key(|&(_, count)| Reverse(count));
        self.sink.flush();
        let ended = self.sink.end(&counts);
        if let (Some(file), Some(capture)) = (&self.options.pcap, self.capture) {
            write_file(file, &capture.finish())?;
        }
        if let (Some(file), Some(diagram)) = (&self.options.diagram, self.diagram) {
            write_file(file, diagram.finish(self.observer).as_bytes())?;
        }
        ended?;
        Ok(counts)
    }
}

/// The files are written at the end, which would be too late to learn of a wrong folder.
fn check_writable(file: &Path, input: Option<&Path>) -> Result<(), Diagnostic> {
    let refuse = |reason: &dyn Display| {
        Err(Diagnostic::new(file.display(), Span::WholeFile, format!("cannot write it: {reason}")))
    };
    let input = input.and_then(|input| input.canonicalize().ok());
    match file.canonicalize() {
        Ok(path) if path.is_dir() => refuse(&"it is a folder"),
        Ok(path) if input.as_ref() == Some(&path) => refuse(&"it is the file that is read"),
        Ok(_) => Ok(()),
        Err(_) => {
            match std::path::absolute(file).and_then(|path| tempfile::tempfile_in(path.parent().unwrap_or(&path))) {
                Ok(_) => Ok(()),
                Err(error) => refuse(&error.kind()),
            }
        }
    }
}
