//! Filters and counts messages, and passes them to the caller, a capture and a diagram.

use std::{cmp::Reverse, collections::BTreeMap, ops::ControlFlow, path::Path};

use muss_files::{Diagnostic, Output, Span};
use muss_laboratory::{Error, Notice, Observer};
use muss_protocol::Society;

use super::{
    filter::Matcher,
    grouping::Grouping,
    options::Options,
    pcap::{CAPTURE, Capture},
};
use crate::{
    RadioMessage,
    diagram::{DIAGRAM, Diagram},
};

/// Senders beyond this many are counted together.
const MAX_SENDERS: usize = 30_000;

/// Takes the messages that pass the filter. A live sniffer calls it on a thread of its own.
pub trait Sink: Send {
    /// Called before the first message. A capture or a bare group has no society.
    fn begin(&mut self, _society: Option<&Society>) {}

    /// Called before each conversation, if messages are grouped so.
    fn heading(&mut self, _heading: &str) {}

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
    capture: Option<(Capture, Output)>,
    diagram: Option<(Diagram, Output)>,
    /// Kept only for the diagram.
    society: Option<Society>,
    grouping: Option<Grouping>,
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
        check_distinct(options, input)?;
        let capture = options.pcap.as_deref().map(|file| Output::claim(file, CAPTURE)).transpose()?;
        let diagram = options.diagram.as_deref().map(|file| Output::claim(file, DIAGRAM)).transpose()?;
        sink.begin(society);
        Ok(Self {
            options,
            sink,
            observer,
            matcher: Matcher::new(&options.filter),
            is_converting: input.is_some() && (options.pcap.is_some() || options.diagram.is_some()),
            messages: 0,
            senders: BTreeMap::new(),
            capture: capture.map(|output| (Capture::default(), output)),
            society: society.filter(|_| diagram.is_some()).cloned(),
            diagram: diagram.map(|output| (Diagram::default(), output)),
            grouping: options.by_conversation.then(Grouping::default),
        })
    }

    /// Breaks when no more messages are wanted.
    pub(super) fn add(&mut self, heard: &RadioMessage) -> ControlFlow<()> {
        if self.matcher.admits(heard) {
            self.count(heard);
            if let Some((capture, _)) = &mut self.capture {
                capture.add(heard, self.observer);
            }
            match &mut self.grouping {
                Some(grouping) => grouping.add(heard),
                None => self.show(heard),
            }
            if self.grouping.as_ref().is_some_and(Grouping::is_full) {
                self.show_groups();
            }
        }
        let is_done = self.is_closed() || self.options.count == Some(self.messages);
        if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn show(&mut self, heard: &RadioMessage) {
        self.sink.message(heard);
        if let Some((diagram, _)) = &mut self.diagram {
            diagram.add(heard, self.society.as_ref());
        }
    }

    fn show_groups(&mut self) {
        for group in self.grouping.as_mut().map(Grouping::take).unwrap_or_default() {
            self.sink.heading(&group.heading());
            if let Some((diagram, _)) = &mut self.diagram {
                diagram.add_heading(group.heading());
            }
            for heard in &group.messages {
                self.show(heard);
            }
        }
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

    pub(super) fn finish(mut self) -> Result<Counts, Error> {
        self.show_groups();
        let mut counts = Counts { messages: self.messages, senders: self.senders.into_iter().collect() };
        counts.senders.sort_by_key(|&(_, count)| Reverse(count));
        self.sink.flush();
        let ended = self.sink.end(&counts);
        if let Some((capture, mut output)) = self.capture {
            output.write(&capture.finish())?;
        }
        if let Some((diagram, mut output)) = self.diagram {
            let mut note = format!("{} messages.", diagram.drawn());
            if diagram.left_out() > 0 {
                note +=
                    &format!(" {} more are left out: choose some with --since, --until or --from.", diagram.left_out());
                self.observer.notice(Notice::warning(format!("the diagram has {note}")));
            }
            output.write(diagram.file(&note).as_bytes())?;
        }
        ended?;
        Ok(counts)
    }
}

fn check_distinct(options: &Options, input: Option<&Path>) -> Result<(), Diagnostic> {
    let refuse = |file: &Path, reason: &str| {
        Err(Diagnostic::new(file.display(), Span::WholeFile, format!("cannot write it: {reason}")))
    };
    let input = input.and_then(|input| input.canonicalize().ok());
    let is_input = |file: &Path| input.is_some() && file.canonicalize().ok() == input;
    match (options.pcap.as_deref(), options.diagram.as_deref()) {
        (Some(file), _) | (_, Some(file)) if is_input(file) => refuse(file, "it is the file that is read"),
        (Some(capture), Some(diagram)) if capture == diagram && (capture.is_file() || !capture.exists()) => {
            refuse(capture, "the capture and the diagram need a file each")
        }
        _ => Ok(()),
    }
}
