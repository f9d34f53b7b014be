//! Aligned columns.

use std::fmt::Display;

use muss::Error;
use muss_files::printable;
use unicode_width::UnicodeWidthStr;

use super::output::print;

pub(crate) struct Table {
    rows: Vec<Vec<String>>,
}

impl Table {
    pub(crate) fn new(headings: &[impl AsRef<str>]) -> Self {
        Self { rows: vec![headings.iter().map(|heading| printable(heading.as_ref()).into()).collect()] }
    }

    pub(crate) fn row(&mut self, cells: &[&dyn Display]) {
        self.row_from(cells);
    }

    pub(crate) fn row_from(&mut self, cells: impl IntoIterator<Item = impl Display>) {
        self.rows.push(cells.into_iter().map(|cell| printable(&cell.to_string()).into()).collect());
    }

    pub(crate) fn print(&self) -> Result<(), Error> {
        for line in self.lines() {
            print(&line)?;
        }
        Ok(())
    }

    /// Columns of numbers are aligned to the right.
    pub(crate) fn lines(&self) -> Vec<String> {
        let is_number = |cell: &String| cell == "-" || cell.trim_end_matches('%').parse::<f64>().is_ok();
        let layout = |column: usize| {
            let cells = self.rows.iter().map(|row| &row[column]);
            let width = cells.clone().map(|cell| cell.width()).max().unwrap_or(0);
            let is_numeric = cells.skip(1).all(is_number);
            (width, is_numeric)
        };
        let layouts: Vec<_> = (0..self.rows[0].len()).map(layout).collect();
        let pad = |(cell, &(width, is_numeric)): (&String, &(usize, bool))| {
            let padding = " ".repeat(width - cell.width());
            if is_numeric { format!("{padding}{cell}") } else { format!("{cell}{padding}") }
        };
        self.rows
            .iter()
            .map(|row| row.iter().zip(&layouts).map(pad).collect::<Vec<_>>().join("  ").trim_end().into())
            .collect()
    }
}
