//! CSV files that long work writes a row at a time, and resumes from.

pub(crate) mod cells;
mod file;

pub(crate) use file::{Purpose, RowsFile};
