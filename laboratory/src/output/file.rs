//! Writes a file whole or not at all.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use muss_files::{Diagnostic, Span};

use crate::Error;

/// Replaces a file in one step, so that a reader or a crash never sees a part of it.
pub fn write_file(path: &Path, contents: &[u8]) -> Result<(), Error> {
    copy_to_file(path, contents)
        .map_err(|error| Diagnostic::new(path.display(), Span::WholeFile, format!("cannot write it: {error}")).into())
}

/// Like [`write_file`], for contents that need not fit in memory.
pub fn copy_to_file(path: &Path, mut contents: impl Read) -> io::Result<()> {
    // Renaming over a device or a pipe would replace it.
    if path.metadata().is_ok_and(|file| !file.is_file()) {
        io::copy(&mut contents, &mut File::create(path)?)?;
        return Ok(());
    }
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    // Unlike other temporary files, it gets the permissions of any new file.
    let draft = tempfile::Builder::new().make_in(path.parent().unwrap_or(&path), |name| File::create_new(name));
    let mut draft = draft.map_err(|error| error.kind())?;
    io::copy(&mut contents, draft.as_file_mut())?;
    draft.persist(path)?;
    Ok(())
}
