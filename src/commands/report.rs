//! `muss report`

use std::path::PathBuf;

use clap::Args;
use muss::Error;
use muss_files::printable;
use muss_inspection::report;

use crate::terminal::{TerminalObserver, print};

/// Write one self-contained HTML page about a recorded match
#[derive(Args)]
#[command(after_help = "Example:\n  muss report match.mcap --out match.html")]
pub(crate) struct Report {
    /// A file from --record
    recording: PathBuf,

    /// The page to write [default: the recording's name, with .html for its ending]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Report {
    pub(super) fn run(self) -> Result<(), Error> {
        let mut options = report::Options::new(self.recording);
        if let Some(out) = self.out {
            options.out = out;
        }
        report::write(&options, &TerminalObserver::default())?;
        print(&printable(&options.out.display().to_string()))
    }
}
