//! Finds the messages in a recording or a packet capture.

use std::{fs::File, io::Read, path::Path};

use muss_files::{Diagnostic, Span};
use muss_laboratory::{Error, Observer, fail_if_stopped};
use muss_protocol::recording::is_mcap;

use super::{
    collector::{Collector, Counts, Sink},
    options::Options,
    pcap,
};
use crate::{Recording, TransmissionReader};

/// Passes the chosen messages of a recording, or of a pcap or pcapng file, to `sink`.
pub fn read_file(
    file: &Path,
    options: &Options,
    sink: &mut dyn Sink,
    observer: &dyn Observer,
) -> Result<Counts, Error> {
    if is_capture(file)? {
        let mut collector = Collector::new(options, Some(file), None, sink, observer)?;
        pcap::read(file, &options.groups, observer, |heard| collector.add(&heard))?;
        fail_if_stopped(observer)?;
        return collector.finish();
    }
    let mut recording = Recording::open(file, observer)?;
    if !options.groups.is_empty() {
        return Err(recording.diagnostic("a recording has no addresses").help("use --association").into());
    }
    let setting = recording.setting().clone();
    let mut collector = Collector::new(options, Some(file), Some(&setting.society), sink, observer)?;
    let mut reader = TransmissionReader::default();
    'ticks: while let Some(moment) = recording.next_moment()? {
        for said in &moment.transmissions {
            if collector.add(&reader.read(said, &setting)).is_break() {
                break 'ticks;
            }
        }
    }
    collector.flush();
    recording.warn_of_flaw();
    collector.finish()
}

/// A file that is too short to tell, or cannot be read, is left for the recording's reader to refuse.
fn is_capture(file: &Path) -> Result<bool, Diagnostic> {
    let mut start = [0; 8];
    let is_read = file.is_file() && File::open(file).and_then(|mut file| file.read_exact(&mut start)).is_ok();
    if !is_read || is_mcap(&start) {
        Ok(false)
    } else if pcap::is_capture(&start) {
        Ok(true)
    } else {
        Err(Diagnostic::new(file.display(), Span::WholeFile, "this is neither a recording nor a packet capture"))
    }
}
