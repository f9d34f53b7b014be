//! The files that a program came from: its own, and the libraries that it requires.
//!
//! One number gives both a file and a line, because each library's lines start at a multiple of [`LINES_PER_FILE`].

use crate::error::{Error, Fault};
use crate::limits::MAX_SOURCE_BYTES;

const LINES_PER_FILE: u32 = 2 * MAX_SOURCE_BYTES as u32;

#[derive(Clone, Default)]
pub(crate) struct Files {
    pub(crate) own: String,
    pub(crate) libraries: Vec<RequiredFile>,
}

#[derive(Clone)]
pub(crate) struct RequiredFile {
    pub(crate) name: String,
    /// The line of the program's own file that led to it.
    required_at: u32,
}

pub(crate) fn is_in_library(line: u32) -> bool {
    line >= LINES_PER_FILE
}

impl Files {
    /// Returns the number of the library's first line.
    pub(crate) fn add(&mut self, name: &str, required_at: u32) -> u32 {
        self.libraries.push(RequiredFile { name: name.to_owned(), required_at: self.own_line(required_at) });
        self.libraries.len() as u32 * LINES_PER_FILE + 1
    }

    fn library_at(&self, line: u32) -> Option<&RequiredFile> {
        self.libraries.get((line / LINES_PER_FILE).checked_sub(1)? as usize)
    }

    /// For a line in a library, this is the line that requires it.
    pub(crate) fn own_line(&self, line: u32) -> u32 {
        self.library_at(line).map_or(line, |library| library.required_at)
    }

    /// An error in a library is at the line that requires it, and its message starts with its place in the library.
    pub(crate) fn place(&self, fault: Fault) -> Error {
        let mut error = fault.in_file(&self.own);
        if let Some(library) = self.library_at(error.line) {
            error.message = format!("in {}:{}: {}", library.name, error.line % LINES_PER_FILE, error.message);
            error.line = library.required_at;
        }
        error
    }
}
