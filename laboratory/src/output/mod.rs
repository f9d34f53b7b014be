//! Formats results for other programs to read.

mod csv;
mod shell;

pub use self::csv::csv_row;
pub use shell::shell_word;
