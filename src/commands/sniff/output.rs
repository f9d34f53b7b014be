//! Where overheard messages go: lines, counts, a capture and a diagram.

use std::{
    collections::BTreeMap,
    io::{IsTerminal, stdout},
    ops::ControlFlow,
    path::Path,
};

use muss::{Error, Failure};
use muss_files::printable;
use muss_protocol::Society;

use super::{Sniff, diagram::Diagram, filter::Filter, pcap::Capture};
use crate::{
    inspection::{Heard, Transcript},
    terminal::{json_line, print, tell, write_file},
};

/// Lines are printed together up to this, when they come faster than they can be printed.
const MAX_UNPRINTED_BYTES: usize = 64 << 10;
/// Senders beyond this many are counted together.
const MAX_SENDERS: usize = 30_000;
const MAX_LISTED_SENDERS: usize = 64;

pub(super) struct Output<'a> {
    options: &'a Sniff,
    filter: Filter,
    transcript: Transcript,
    unprinted: String,
    printing: Result<(), Error>,
    shown: u64,
    senders: BTreeMap<String, u64>,
    capture: Option<Capture>,
    diagram: Option<Diagram>,
}

impl<'a> Output<'a> {
    pub(super) fn new(options: &'a Sniff, society: Option<&Society>) -> Result<Self, Error> {
        society.into_iter().try_for_each(|society| options.filter.check(society))?;
        options.pcap.iter().chain(&options.diagram).try_for_each(|file| check_writable(file, options))?;
        Ok(Self {
            options,
            filter: options.filter.clone(),
            transcript: Transcript::new(society, stdout().is_terminal()),
            unprinted: String::new(),
            printing: Ok(()),
            shown: 0,
            senders: BTreeMap::new(),
            capture: options.pcap.as_ref().map(|_| Capture::default()),
            diagram: options.diagram.as_ref().map(|_| Diagram::default()),
        })
    }

    /// Breaks when no more is wanted.
    pub(super) fn show(&mut self, heard: &Heard) -> ControlFlow<()> {
        if self.filter.admits(heard) {
            self.write_line(heard);
            self.count(heard);
            self.capture.iter_mut().for_each(|capture| capture.add(heard));
            self.diagram.iter_mut().for_each(|diagram| diagram.add(heard));
        }
        let is_done = self.is_unread() || self.options.count == Some(self.shown);
        if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// `muss sniff match.mcap --pcap radio.pcap | head` still writes the whole capture.
    pub(super) fn is_unread(&self) -> bool {
        let is_converting = self.options.file.is_some() && (self.capture.is_some() || self.diagram.is_some());
        self.printing.is_err() && !is_converting
    }

    fn write_line(&mut self, heard: &Heard) {
        self.unprinted += &match self.options {
            Sniff { json: true, .. } => json_line(&heard.json()).unwrap_or_default(),
            Sniff { raw: true, .. } => printable(&heard.raw()).into(),
            _ => self.transcript.line(heard),
        };
        self.unprinted.push('\n');
        if self.unprinted.len() > MAX_UNPRINTED_BYTES {
            self.flush();
        }
    }

    fn count(&mut self, heard: &Heard) {
        let sender = match heard.message.as_ref().map(|_| heard.parameter("sender")) {
            Err(_) => "(malformed)".into(),
            Ok(sender) if sender.is_empty() => "(no sender)".into(),
            Ok(sender) if self.senders.len() >= MAX_SENDERS && !self.senders.contains_key(&sender) => "(others)".into(),
            Ok(sender) => sender,
        };
        *self.senders.entry(sender).or_default() += 1;
        self.shown += 1;
    }

    pub(super) fn flush(&mut self) {
        if let Some(lines) = self.unprinted.strip_suffix('\n').filter(|_| self.printing.is_ok()) {
            self.printing = print(lines);
        }
        self.unprinted.clear();
    }

    pub(super) fn finish(mut self) -> Result<(), Error> {
        self.flush();
        if !self.printing.as_ref().is_err_and(|error| error.failure == Failure::OutputClosed) {
            self.tell_counts();
        }
        if let Some((file, capture)) = self.options.pcap.as_ref().zip(self.capture) {
            write_file(file, &capture.finish())?;
        }
        if let Some((file, diagram)) = self.options.diagram.as_ref().zip(self.diagram) {
            write_file(file, diagram.finish().as_bytes())?;
        }
        self.printing
    }

    /// On standard error, so that standard output is one message a line.
    fn tell_counts(&self) {
        let mut senders: Vec<_> = self.senders.iter().collect();
        senders.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        tell(&format!("{} {}", self.shown, if self.shown == 1 { "message" } else { "messages" }));
        senders.iter().take(MAX_LISTED_SENDERS).for_each(|(sender, count)| tell(&format!("{count:8}  {sender}")));
        if let Some(rest @ [_, ..]) = senders.get(MAX_LISTED_SENDERS..) {
            tell(&format!("{:8}  from {} more senders", rest.iter().map(|&(_, count)| count).sum::<u64>(), rest.len()));
        }
    }
}

/// The files are written at the end, which is too late to learn of a wrong folder.
fn check_writable(file: &Path, options: &Sniff) -> Result<(), Error> {
    let refusal =
        |reason: &dyn std::fmt::Display| Error::bad_input(format!("{}: cannot write it: {reason}", file.display()));
    match file.canonicalize() {
        Ok(path) if path.is_dir() => Err(refusal(&"it is a folder")),
        Ok(path) if options.file.iter().flat_map(|read| read.canonicalize()).any(|read| read == path) => {
            Err(refusal(&"it is the file that is read"))
        }
        Ok(_) => Ok(()),
        Err(_) => std::path::absolute(file)
            .and_then(|path| tempfile::tempfile_in(path.parent().unwrap_or(&path)))
            .map(drop)
            .map_err(|error| refusal(&error.kind())),
    }
}
