//! `muss report`

use std::path::PathBuf;

use clap::Args;
use muss::Error;
use muss_files::printable;
use muss_inspection::report;

use crate::terminal::{TerminalObserver, print};

/// Write one self-contained HTML page about a recorded match
#[derive(Args)]
#[command(
    after_help = "Examples:\n  muss report match.mcap --out match.html\n  muss report match.mcap --conversation job-3"
)]
pub(crate) struct Report {
    /// A file from --record
    recording: PathBuf,

    /// The page to write [default: the recording's name, with .html for its ending]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    /// Draw the conversation with this :conversation-id or :reply-with (repeatable) [default: the first ones]
    #[arg(long, value_name = "ID")]
    conversation: Vec<String>,
}

impl Report {
    pub(super) fn run(self) -> Result<(), Error> {
        let mut options = report::Options::new(self.recording);
        options.conversations = self.conversation;
        if let Some(out) = self.out {
            options.out = out;
        }
        report::write(&options, &TerminalObserver::default())?;
        print(&printable(&options.out.display().to_string()))
    }
}
