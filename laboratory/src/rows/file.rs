//! A CSV file that stays valid up to its last whole row when its work is killed.

use std::{
    fmt::Display,
    fs::File,
    io::{self, BufRead, BufReader, Read, Seek},
    path::Path,
};

use muss_files::{Diagnostic, FileKind, Output, Span, decode};

use crate::Error;

/// Far more than a row has, so that an unrelated file is not read whole.
const MAX_LINE_BYTES: u64 = 1 << 20;
/// A file that another program has saved again is read whole. This is more rows than a spreadsheet holds.
const MAX_RESAVED_BYTES: u64 = 256 << 20;
/// Nothing is written until every line has been accepted, which says more than a file's start could.
const ROWS: FileKind = FileKind::new("a CSV file of rows", |_| true);

/// Whose rows a file holds, for its errors.
#[derive(Clone, Copy)]
pub(crate) struct Purpose {
    /// As in `this batch's rows`.
    pub rows: &'static str,
    pub help: &'static str,
}

pub(crate) struct RowsFile(Output, Purpose);

/// What a file holds of the work.
pub(crate) struct Contents {
    /// The last line, if it has no line ending.
    pub cut_line: String,
    /// Up to the end of the last whole line.
    whole_bytes: u64,
    /// The whole lines as muss writes them, if the file has them in another form.
    restored: Option<String>,
}

impl RowsFile {
    pub(crate) fn claim(path: &Path, purpose: Purpose) -> Result<Self, Error> {
        if path.metadata().is_ok_and(|file| !file.is_file()) {
            let refusal = Diagnostic::new(path.display(), Span::WholeFile, "this is not a file");
            return Err(refusal.help("without --out, the rows go to standard output").into());
        }
        Ok(Self(Output::claim(path, ROWS)?, purpose))
    }

    /// Passes each whole line and its number to `restore`, which returns the line as muss writes it, or `None` for
    /// one that is to be dropped.
    pub(crate) fn read(
        &self,
        mut restore: impl FnMut(u64, &str) -> Result<Option<String>, Error>,
    ) -> Result<Contents, Error> {
        let mut contents = Contents { cut_line: String::new(), whole_bytes: 0, restored: None };
        let Some(file) = self.0.current() else { return Ok(contents) };
        let small_file = read_if_small(file).map_err(|error| self.unreadable(&error))?;
        let text = small_file.as_deref().map(decode_lines);
        let mut reader: Box<dyn BufRead> = match &text {
            Some(text) => Box::new(text.as_bytes()),
            None => Box::new(BufReader::new(file)),
        };
        let mut restored = String::new();
        for number in 1.. {
            let mut bytes = Vec::new();
            let read = (&mut reader).take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes);
            if read.map_err(|error| self.unreadable(&error))? as u64 == MAX_LINE_BYTES {
                return Err(self.mismatch(number, "is too long for a row"));
            }
            let line = String::from_utf8_lossy(&bytes);
            let Some(line) = line.strip_suffix('\n') else {
                contents.cut_line = line.into();
                break;
            };
            let row = restore(number, line)?;
            if text.is_none() && row.as_deref() != Some(line) {
                let limit = MAX_RESAVED_BYTES >> 20;
                return Err(
                    self.mismatch(number, format!("was saved by another program, in a file of over {limit} MiB"))
                );
            }
            if let Some(row) = row {
                contents.whole_bytes += row.len() as u64 + 1;
                if text.is_some() {
                    restored.extend([&row, "\n"]);
                }
            }
        }
        if small_file.is_some_and(|bytes| !bytes.starts_with(restored.as_bytes())) {
            contents.restored = Some(restored);
        }
        Ok(contents)
    }

    /// The error for a file that this work did not write. `fault` ends a sentence about the line.
    pub(crate) fn mismatch(&self, line: u64, fault: impl Display) -> Error {
        let reason = format!("it holds something other than {}: line {line} {fault}", self.1.rows);
        Diagnostic::new(self.0.path().display(), Span::WholeFile, reason).help(self.1.help).into()
    }

    /// The same, for a last line that is no start of a row.
    pub(crate) fn mismatch_at_end(&self) -> Error {
        let reason = format!("it ends with something other than {}", self.1.rows);
        Diagnostic::new(self.0.path().display(), Span::WholeFile, reason).help(self.1.help).into()
    }

    /// Leaves only the whole lines, as muss writes them.
    pub(crate) fn keep(&mut self, contents: Contents) -> Result<(), Error> {
        match contents.restored {
            Some(text) => Ok(self.0.write(text.as_bytes())?),
            None => Ok(self.0.shorten(contents.whole_bytes)?),
        }
    }

    /// Replaces every line in one step.
    pub(crate) fn rewrite(&mut self, text: &str) -> Result<(), Error> {
        Ok(self.0.write(text.as_bytes())?)
    }

    pub(crate) fn append(&mut self, line: &str) -> Result<(), Error> {
        Ok(self.0.append(format!("{line}\n").as_bytes())?)
    }

    fn unreadable(&self, error: &io::Error) -> Error {
        Error::failed(format!("{}: {error}", self.0.path().display()))
    }
}

fn read_if_small(mut file: &File) -> io::Result<Option<Vec<u8>>> {
    file.rewind()?;
    if file.metadata()?.len() > MAX_RESAVED_BYTES {
        return Ok(None);
    }
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    Ok(Some(bytes))
}

/// A kill may have cut the last character in two, which is no sign of another encoding.
fn decode_lines(bytes: &[u8]) -> String {
    match str::from_utf8(bytes) {
        Err(error) if error.error_len().is_none() => decode(&bytes[..error.valid_up_to()]),
        _ => decode(bytes),
    }
}
