//! One CSV file, written a row at a time.

use std::{
    fmt::Display,
    fs,
    io::{BufWriter, Read, Seek, Write},
    path::Path,
};

use muss_files::{Output, WriteError};
use muss_laboratory::output::csv_row;

use super::TABLE;

/// A crowd's tracks do not fit in memory, so rows wait in a temporary file.
pub(super) struct Table {
    output: Output,
    rows: BufWriter<fs::File>,
    count: u64,
    is_ascii: bool,
}

impl Table {
    pub(super) fn create(folder: &Path, name: &str, headings: &str) -> Result<Self, WriteError> {
        let output = Output::claim(&folder.join(name), TABLE)?;
        let mut rows = BufWriter::new(tempfile::tempfile_in(folder).map_err(|error| output.error(error))?);
        writeln!(rows, "{headings}").map_err(|error| output.error(error))?;
        Ok(Self { output, rows, count: 0, is_ascii: true })
    }

    pub(super) fn row(&mut self, cells: &[&dyn Display]) -> Result<(), WriteError> {
        let row = csv_row(cells.iter().map(ToString::to_string));
        self.count += 1;
        self.is_ascii &= row.is_ascii();
        writeln!(self.rows, "{row}").map_err(|error| self.output.error(error))
    }

    /// Returns the output, which only has to be committed, and its number of rows.
    pub(super) fn into_draft(self) -> Result<(Output, u64), WriteError> {
        let Self { mut output, mut rows, count, is_ascii } = self;
        rows.rewind().map_err(|error| output.error(error))?;
        // Without a byte order mark, Excel takes UTF-8 for its own code page.
        let mark = if is_ascii { "" } else { "\u{feff}" };
        output.write_draft(mark.as_bytes().chain(rows.get_ref()))?;
        Ok((output, count))
    }
}

/// Metres and degrees, to three decimals.
pub(super) fn rounded(number: f32) -> String {
    format!("{number:.3}")
}
