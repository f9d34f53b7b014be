//! A batch's CSV file, which stays valid up to its last whole row when the batch is killed.

use std::{
    fs::{File, OpenOptions, TryLockError},
    io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use muss_files::{Diagnostic, Span, decode};

use crate::{Error, output::write_file};

/// Far more than a row has, so that an unrelated file is not read whole.
const MAX_LINE_BYTES: u64 = 1 << 20;
/// A file in another encoding than ours is read whole. This is more rows than a spreadsheet holds.
const MAX_RESAVED_BYTES: u64 = 256 << 20;

pub(super) struct RowsFile {
    path: PathBuf,
    file: File,
    /// Up to the end of the last whole line that has been read.
    whole_bytes: u64,
    /// The decoded text, if a spreadsheet, an editor or a shell saved the file with another encoding or line ending.
    resaved: Option<String>,
}

impl RowsFile {
    /// Opens and locks the file. One that exists is not changed.
    pub(super) fn open(path: &Path) -> Result<Self, Error> {
        let refuse = |reason: String| Error::from(Diagnostic::new(path.display(), Span::WholeFile, reason));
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

    /// Passes each whole line to `accept`, and fails if it refuses one. Returns the last line if that was cut short.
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
                _ => return Err(self.mismatch()),
            }
        }
    }

    /// The error for a file that this batch did not write.
    pub(super) fn mismatch(&self) -> Error {
        let reason = "it holds something other than this batch's rows";
        let help =
            "resume with the same scenario, brains and options, or choose another --out, as for more seeds of a sweep";
        Diagnostic::new(self.path.display(), Span::WholeFile, reason).help(help).into()
    }

    /// Keeps only the whole lines, in UTF-8, and moves to the end so that rows can be appended.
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
    let is_resaved = decode(whole_lines).as_bytes() != whole_lines;
    Ok(is_resaved.then(|| decode(&bytes)))
}
