//! A batch's CSV file, which is good up to its last whole row.

use std::{
    fs::{File, OpenOptions, TryLockError},
    io::{self, BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
};

use muss::Error;

/// Far more than a row has, so that a foreign file is not read whole.
const MAX_LINE_BYTES: u64 = 1 << 20;

pub(super) struct Ledger {
    path: PathBuf,
    file: File,
    /// Up to the end of the last whole line that has been read.
    whole_bytes: u64,
}

impl Ledger {
    /// Changes nothing in a file that is there.
    pub(super) fn open(path: &Path) -> Result<Self, Error> {
        let refuse = |reason: String| Error::bad_input(format!("{}: {reason}", path.display()));
        if path.metadata().is_ok_and(|file| !file.is_file()) {
            return Err(refuse("this is not a file".into()).help("without --out, the rows go to standard output"));
        }
        let file = OpenOptions::new().read(true).append(true).create(true).open(path);
        let file = file.map_err(|error| refuse(format!("cannot write it: {error}")))?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(refuse("another batch is writing it".into()));
        }
        Ok(Self { path: path.into(), file, whole_bytes: 0 })
    }

    /// Hands each whole line to `accept`, and gives what is left of a last line that was cut short.
    pub(super) fn read(&mut self, mut accept: impl FnMut(&str) -> bool) -> Result<String, Error> {
        let mut reader = BufReader::new(&self.file);
        loop {
            let mut bytes = Vec::new();
            (&mut reader).take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes).map_err(|error| self.failure(&error))?;
            let line = String::from_utf8_lossy(&bytes);
            match line.strip_suffix('\n') {
                None if (bytes.len() as u64) < MAX_LINE_BYTES => return Ok(line.into()),
                Some(line) if accept(line) => self.whole_bytes += bytes.len() as u64,
                _ => return Err(self.foreign()),
            }
        }
    }

    pub(super) fn foreign(&self) -> Error {
        Error::bad_input(format!("{}: it holds something other than this batch's rows", self.path.display()))
            .help("resume with the same scenario, brains and options, or choose another --out")
    }

    pub(super) fn drop_cut_line(&self) -> Result<(), Error> {
        self.file.set_len(self.whole_bytes).map_err(|error| self.failure(&error))
    }

    pub(super) fn append(&mut self, line: &str) -> Result<(), Error> {
        self.file.write_all(format!("{line}\n").as_bytes()).map_err(|error| self.failure(&error))
    }

    fn failure(&self, error: &io::Error) -> Error {
        Error::failed(format!("{}: {error}", self.path.display()))
    }
}
