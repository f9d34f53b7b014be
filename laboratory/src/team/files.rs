//! The files in a team's folder.

use std::{
    ffi::OsStr,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use sha2::{Digest, Sha256};

pub(super) const MAX_FILES: usize = 2000;
pub(super) const MAX_BYTES: u64 = 64 << 20;
pub(super) const MAX_DEPTH: usize = 16;

/// What systems and tools leave in a folder, and no brain reads.
pub(super) fn is_clutter(name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    name.starts_with('.') || ["__MACOSX", "__pycache__", "Thumbs.db", "venv"].contains(&&*name)
}

/// Each plain file's path from `root`, with `/` between its parts, sorted. No link is followed.
pub(super) fn list(root: &Path) -> Result<Vec<String>, String> {
    let mut files = Vec::new();
    let mut folders = vec![PathBuf::new()];
    while let Some(folder) = folders.pop() {
        for entry in root.join(&folder).read_dir().map_err(|error| error.to_string())?.flatten() {
            let path = folder.join(entry.file_name());
            match entry.file_type() {
                _ if is_clutter(&entry.file_name()) => {}
                Ok(kind) if kind.is_dir() && path.iter().count() < MAX_DEPTH => folders.push(path),
                Ok(kind) if kind.is_file() => files.push(path.to_string_lossy().replace('\\', "/")),
                _ => {}
            }
            if files.len() + folders.len() > MAX_FILES {
                return Err(format!("it has more than {MAX_FILES} files"));
            }
        }
    }
    files.sort();
    Ok(files)
}

/// Changes whenever the name or the contents of one of the files does.
pub(super) fn fingerprint(root: &Path, files: &[String]) -> Result<Vec<u8>, String> {
    let mut hash = Sha256::new();
    let mut bytes_left = MAX_BYTES;
    for file in files {
        let mut bytes = Vec::new();
        let read = File::open(root.join(file)).and_then(|opened| opened.take(bytes_left + 1).read_to_end(&mut bytes));
        let length = read.map_err(|error| format!("{file}: {error}"))? as u64;
        bytes_left = bytes_left
            .checked_sub(length)
            .ok_or_else(|| format!("its files take more than {} MiB", MAX_BYTES >> 20))?;
        hash.update(format!("{file}\0{length}\0"));
        hash.update(bytes);
    }
    Ok(hash.finalize().to_vec())
}
