//! A batch's CSV file, which is good up to its last whole row.

use std::{
    fs::{File, OpenOptions, TryLockError},
    io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use muss::Error;
use muss_files::decode;

use crate::terminal::write_file;

/// Far more than a row has, so that a foreign file is not read whole.
const MAX_LINE_BYTES: u64 = 1 << 20;
/// A file in another encoding than ours is read whole. This is more rows than a spreadsheet holds.
const MAX_RESAVED_BYTES: u64 = 256 << 20;

pub(super) struct Ledger {
    path: PathBuf,
    file: File,
    /// Up to the end of the last whole line that has been read.
    whole_bytes: u64,
    /// Its text as we write it, if a spreadsheet, an editor or a shell has saved it otherwise.
    resaved: Option<String>,
}

impl Ledger {
    /// Changes nothing in a file that is there.
    pub(super) fn open(path: &Path) -> Result<Self, Error> {
        let refuse = |reason: String| Error::bad_input(format!("{}: {reason}", path.display()));
        if path.metadata().is_ok_and(|file| !file.is_file()) {
            return Err(refuse("this is not a file".into()).help("without --out, the rows go to standard output"));
        }
        // Windows cannot shorten a file that is open for appending.
        let file = OpenOptions::new().read(true).write(true).create(true).truncate(false).open(path);
        let file = file.map_err(|error| refuse(format!("cannot write it: {error}")))?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(refuse("another batch is writing it".into()));
        }
        let resaved = read_if_resaved(&file).map_err(|error| refuse(error.to_string()))?;
        Ok(Self { path: path.into(), file, whole_bytes: 0, resaved })
    }

    /// Hands each whole line to `accept`, and gives what is left of a last line that was cut short.
    pub(super) fn read(&mut self, mut accept: impl FnMut(&str) -> bool) -> Result<String, Error> {
        let mut reader: Box<dyn BufRead> = match &self.resaved {
            Some(text) => Box::new(text.as_bytes()),
            None => Box::new(BufReader::new(&self.file)),
        };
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
        Error::bad_input(format!("{}: it holds something other than this batch's rows", self.path.display())).help(
            "resume with the same scenario, brains and options, or choose another --out, as for more seeds of a sweep",
        )
    }

    /// Leaves only the whole lines, in our own encoding, and is ready to append to them.
    pub(super) fn drop_cut_line(&mut self) -> Result<(), Error> {
        if let Some(text) = self.resaved.take() {
            write_file(&self.path, text.as_bytes())?;
            self.file = Self::open(&self.path)?.file;
        }
        let at_end = self.file.set_len(self.whole_bytes).and_then(|()| self.file.seek(SeekFrom::End(0)));
        at_end.map(drop).map_err(|error| self.failure(&error))
    }

    pub(super) fn append(&mut self, line: &str) -> Result<(), Error> {
        self.file.write_all(format!("{line}\n").as_bytes()).map_err(|error| self.failure(&error))
    }

    fn failure(&self, error: &io::Error) -> Error {
        Error::failed(format!("{}: {error}", self.path.display()))
    }
}

fn read_if_resaved(mut file: &File) -> io::Result<Option<String>> {
    if file.metadata()?.len() > MAX_RESAVED_BYTES {
        return Ok(None);
    }
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    file.rewind()?;
    // A kill may have cut the last character in two, which is no sign of another encoding.
    let whole_lines = &bytes[..bytes.iter().rposition(|&byte| byte == b'\n' || byte == b'\r').map_or(0, |end| end + 1)];
    Ok((decode(whole_lines).as_bytes() != whole_lines).then(|| decode(&bytes)))
}
