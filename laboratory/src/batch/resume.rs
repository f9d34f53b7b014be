//! Finds where a batch goes on, from the rows that its file holds.

use std::ops::Range;

use super::experiment::Experiment;
use crate::{
    Error, Notice, Observer, fail_if_stopped,
    rows::{RowsFile, cells},
};

/// Passes the file's rows to `on_row`, leaves the file ready for more, and returns the number of the next match. It plays
/// the first and the last row's match again, to check that the scenario and the brains are still the same.
pub(super) fn resume(
    experiment: &Experiment,
    file: &mut RowsFile,
    numbers: &Range<u64>,
    observer: &dyn Observer,
    mut on_row: impl FnMut(u64, &str),
) -> Result<u64, Error> {
    let header = experiment.header();
    let headings = cells::split(&header, b',');
    let mut check = Check { experiment, file, observer, headings, separator: None, unread: numbers.clone() };
    let mut first_and_last = Vec::new();
    let mut rows = 0;
    let mut last_line = 0;
    let contents = file.read(|line, text| {
        fail_if_stopped(observer)?;
        last_line = line;
        if cells::is_blank(text) {
            return Ok(None);
        }
        let Some(separator) = check.separator else {
            return check.header(line, text).map(|()| Some(header.clone()));
        };
        let (number, row) = check.row(line, cells::split(text, separator))?;
        on_row(number, &row);
        rows += 1;
        first_and_last.truncate(1);
        first_and_last.push((line, number, row.clone()));
        Ok(Some(row))
    })?;
    check.cut_line(last_line + 1, &contents.cut_line, &header)?;
    for (line, number, row) in first_and_last {
        check.play_again(line, number, &row)?;
    }
    let Check { separator, unread, .. } = check;
    file.keep(contents)?;
    if separator.is_some() {
        observer.notice(Notice::info(format!("resuming after {rows} matches")));
    } else {
        file.append(&header)?;
    }
    Ok(unread.start)
}

/// Compares the lines of a file with those that the batch would write.
struct Check<'a> {
    experiment: &'a Experiment<'a>,
    file: &'a RowsFile,
    observer: &'a dyn Observer,
    headings: Vec<String>,
    /// Known once the header has been read.
    separator: Option<u8>,
    /// The matches after the last row that has been read.
    unread: Range<u64>,
}

impl Check<'_> {
    fn header(&mut self, line: u64, text: &str) -> Result<(), Error> {
        let separator = cells::separator_in(text);
        let found = self.without_padding(cells::split(text, separator));
        if let Some((found, heading)) =
            found.iter().zip(&self.headings).find(|(one, other)| !cells::is_same(one, other))
        {
            return Err(self.file.mismatch(line, format!("has \"{found:.40}\" in place of the heading \"{heading}\"")));
        }
        self.count_cells(line, &found)?;
        self.separator = Some(separator);
        Ok(())
    }

    /// Returns the number of the row's match, and the row as a batch writes it.
    fn row(&mut self, line: u64, cells: Vec<String>) -> Result<(u64, String), Error> {
        let cells = self.without_padding(cells);
        self.count_cells(line, &cells)?;
        while let Some(number) = self.unread.next() {
            if self.experiment.is_row_of(number, &cells) {
                let row = self.experiment.restore_row(number, cells).map_err(|(column, cell)| {
                    self.file.mismatch(line, format!("has \"{cell:.40}\" for {}", self.headings[column]))
                })?;
                return Ok((number, row));
            }
            let Err(error) = self.experiment.plan(number) else {
                let fault = format!("is not the row of {}, which comes next", self.experiment.name(number));
                return Err(self.file.mismatch(line, fault));
            };
            fail_if_stopped(self.observer)?;
            self.observer.notice(self.experiment.left_out(number, &error));
        }
        Err(self.file.mismatch(line, "comes after the batch's last match"))
    }

    /// A line with no ending is written anew, so it must be the start of one that the batch would write.
    fn cut_line(&mut self, line: u64, text: &str, header: &str) -> Result<(), Error> {
        // A power cut can leave zeroes at the end of a file.
        let text = text.trim_end_matches('\0');
        if cells::is_blank(text) || (self.separator.is_none() && header.starts_with(text)) {
            return Ok(());
        }
        let Some(separator) = self.separator else {
            self.header(line, text)?;
            self.separator = None;
            return Ok(());
        };
        let is_seed = cells::split(text, separator).first().is_some_and(|cell| cell.parse::<u64>().is_ok());
        if is_seed && !self.unread.is_empty() { Ok(()) } else { Err(self.file.mismatch(line, "is not a row of it")) }
    }

    fn play_again(&self, line: u64, number: u64, row: &str) -> Result<(), Error> {
        let name = self.experiment.name(number);
        let plan = self.experiment.plan(number).map_err(|error| {
            self.file.mismatch(line, format!("is the row of {name}, which can no longer be played ({error})"))
        })?;
        let played = cells::split(&self.experiment.play(number, plan)?, b',');
        let found = cells::split(row, b',');
        let Some(column) = found.iter().zip(&played).position(|(found, played)| found != played) else { return Ok(()) };
        let heading = &self.headings[column];
        let fault = format!(
            "has \"{}\" for {heading}, and {name} now gives \"{}\", so the scenario, a brain or the release of muss differs",
            found[column], played[column]
        );
        Err(self.file.mismatch(line, fault))
    }

    /// A spreadsheet may add empty cells at the end of each line.
    fn without_padding(&self, mut cells: Vec<String>) -> Vec<String> {
        while cells.len() > self.headings.len() && cells.pop_if(|cell| cell.is_empty()).is_some() {}
        cells
    }

    fn count_cells(&self, line: u64, cells: &[String]) -> Result<(), Error> {
        let columns = self.headings.len();
        if cells.len() == columns {
            return Ok(());
        }
        Err(self.file.mismatch(line, format!("has {} cells, and the batch has {columns} columns", cells.len())))
    }
}
