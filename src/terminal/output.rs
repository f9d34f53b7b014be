//! Standard output.

use std::io::{self, Write};

use muss::{Error, Failure};
use muss_files::printable;
use serde::Serialize;

use super::log::BARS;

/// Prints a line. A closed pipe is an error that ends the command quietly.
pub(crate) fn print(line: &str) -> Result<(), Error> {
    BARS.suspend(|| writeln!(io::stdout().lock(), "{line}")).map_err(output_error)
}

pub(crate) fn output_error(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::BrokenPipe => Error::new(Failure::OutputClosed, error),
        _ => Error::failed(format!("standard output: {error}")),
    }
}

/// Prints one document on one line.
pub(crate) fn print_json(document: &impl Serialize) -> Result<(), Error> {
    print(&json_line(document)?)
}

/// Also escapes the control characters that JSON leaves bare, because a terminal would obey them.
pub(crate) fn json_line(document: &impl Serialize) -> Result<String, Error> {
    let json = serde_json::to_string(document).map_err(Error::failed)?;
    let is_safe = |text: &str| printable(text) == text;
    let escape = |c: char| if is_safe(&c.to_string()) { c.into() } else { format!("\\u{:04x}", u32::from(c)) };
    Ok(if is_safe(&json) { json } else { json.chars().map(escape).collect() })
}
