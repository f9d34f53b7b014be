//! Writes results for other programs to read.

mod csv;
mod file;
mod shell;

pub use self::csv::csv_row;
pub use file::{copy_to_file, write_file};
pub use shell::shell_word;
