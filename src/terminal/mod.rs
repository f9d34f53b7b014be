//! What the user reads: results on standard output, and everything else on standard error.

mod csv;
mod log;
mod output;
mod progress;
mod scoreboard;
mod table;
mod usage;

pub(crate) use self::csv::csv_row;
pub(crate) use log::{show_error, start_logging, tell};
pub(crate) use output::{copy_to_file, json_line, output_error, print, print_json, write_file};
pub(crate) use progress::Progress;
pub(crate) use scoreboard::print_summary;
pub(crate) use table::Table;
pub(crate) use usage::usage_error;
