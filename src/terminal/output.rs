//! Standard output, and output files.

use std::{
    io::{self, Write},
    path::Path,
};

use muss::{Error, Failure};
use muss_protocol::text::printable;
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

/// JSON leaves some control characters bare, which a terminal would obey.
pub(crate) fn json_line(document: &impl Serialize) -> Result<String, Error> {
    let json = serde_json::to_string(document).map_err(Error::failed)?;
    let is_safe = |text: &str| printable(text) == text;
    let escape = |c: char| if is_safe(&c.to_string()) { c.into() } else { format!("\\u{:04x}", u32::from(c)) };
    Ok(if is_safe(&json) { json } else { json.chars().map(escape).collect() })
}

/// Writes a file whole or not at all.
pub(crate) fn write_file(path: &Path, contents: &[u8]) -> Result<(), Error> {
    let write = || {
        // Renaming over a device or a pipe would replace it.
        if path.metadata().is_ok_and(|file| !file.is_file()) {
            return std::fs::write(path, contents);
        }
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let mut file = builder.tempfile_in(path.parent().unwrap_or(&path)).map_err(|error| error.kind())?;
        file.write_all(contents)?;
        file.persist(path).map(drop).map_err(|error| error.error)
    };
    write().map_err(|error| Error::bad_input(format!("{}: cannot write it: {error}", path.display())))
}
