//! `muss page`

use std::path::PathBuf;

use clap::Args;
use muss::Error;
use muss_files::printable;
use muss_inspection::page;

use crate::terminal::{TerminalObserver, print};

/// Write one HTML file that plays a recorded match in any browser
#[derive(Args)]
#[command(after_help = "Examples:\n  muss page match.mcap --out match.html\n\n\
    A link can name a tick and an agent: match.html#tick=900&agent=blue-1")]
pub(crate) struct Page {
    /// A file from --record
    recording: PathBuf,

    /// The page to write [default: the recording's name, with -page.html for its ending]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Page {
    pub(super) fn run(self) -> Result<(), Error> {
        let mut options = page::Options::new(self.recording);
        if let Some(out) = self.out {
            options.out = out;
        }
        page::write(&options, &TerminalObserver::default())?;
        print(&printable(&options.out.display().to_string()))
    }
}
