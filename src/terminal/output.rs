//! Standard output, and output files.

use std::{
    fs::File,
    io::{self, Read, Write},
    path::Path,
};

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

/// JSON leaves some control characters bare, which a terminal would obey.
pub(crate) fn json_line(document: &impl Serialize) -> Result<String, Error> {
    let json = serde_json::to_string(document).map_err(Error::failed)?;
    let is_safe = |text: &str| printable(text) == text;
    let escape = |c: char| if is_safe(&c.to_string()) { c.into() } else { format!("\\u{:04x}", u32::from(c)) };
    Ok(if is_safe(&json) { json } else { json.chars().map(escape).collect() })
}

/// Writes a file whole or not at all.
pub(crate) fn write_file(path: &Path, contents: &[u8]) -> Result<(), Error> {
    copy_to_file(path, contents)
        .map_err(|error| Error::bad_input(format!("{}: cannot write it: {error}", path.display())))
}

/// The same, for contents that need not fit in memory.
pub(crate) fn copy_to_file(path: &Path, mut contents: impl Read) -> io::Result<()> {
    // Renaming over a device or a pipe would replace it.
    if path.metadata().is_ok_and(|file| !file.is_file()) {
        return io::copy(&mut contents, &mut File::create(path)?).map(drop);
    }
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    // Unlike other temporary files, it gets the permissions of any new file.
    let draft = tempfile::Builder::new().make_in(path.parent().unwrap_or(&path), |name| File::create_new(name));
    let mut draft = draft.map_err(|error| error.kind())?;
    io::copy(&mut contents, draft.as_file_mut())?;
    draft.persist(path).map(drop).map_err(|error| error.error)
}
