//! Keeps two runs from writing one file. The system lifts a lock however its process ends.

use std::{
    fs::{File, OpenOptions},
    io::{self, ErrorKind},
    ops::Deref,
    path::Path,
};

use super::error::Cause;

/// A file that is open for reading and writing, and that others may still read.
pub(super) struct Locked(File);

impl Locked {
    /// Returns `None` if there is no such file.
    pub(super) fn open(path: &Path) -> Result<Option<Self>, Cause> {
        match open_locked(path, &mut File::options()) {
            Err(Cause::Io(error)) if error.kind() == ErrorKind::NotFound => Ok(None),
            file => Ok(Some(Self(file?))),
        }
    }

    pub(super) fn create(path: &Path, is_private: bool) -> Result<Self, Cause> {
        let mut options = File::options();
        if is_private {
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        match open_locked(path, options.create_new(true)) {
            Err(Cause::Io(error)) if error.kind() == ErrorKind::AlreadyExists => Err(Cause::Busy),
            file => Ok(Self(file?)),
        }
    }
}

impl Deref for Locked {
    type Target = File;

    fn deref(&self) -> &File {
        &self.0
    }
}

impl Drop for Locked {
    /// A child process that is just starting has a copy of the handle, which would keep the lock.
    fn drop(&mut self) {
        self.0.unlock().ok();
    }
}

#[cfg(unix)]
fn open_locked(path: &Path, options: &mut OpenOptions) -> Result<File, Cause> {
    use std::{
        fs::{Metadata, TryLockError},
        os::unix::fs::MetadataExt,
    };
    let file = options.read(true).write(true).open(path)?;
    // Any other error is from a file system with no locks, which is no reason to write nothing.
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        return Err(Cause::Busy);
    }
    // Another run may have moved the file away between the opening and the locking.
    let identity = |file: io::Result<Metadata>| file.ok().map(|file| (file.dev(), file.ino()));
    if identity(file.metadata()) == identity(path.metadata()) { Ok(file) } else { Err(Cause::Busy) }
}

/// A lock would keep readers out too, so the file is opened in a way that shares no writing.
#[cfg(windows)]
fn open_locked(path: &Path, options: &mut OpenOptions) -> Result<File, Cause> {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_SHARE_READ: u32 = 1;
    const FILE_SHARE_DELETE: u32 = 4;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    let cause = |error: io::Error| match error.raw_os_error() {
        Some(ERROR_SHARING_VIOLATION) => Cause::Busy,
        _ => Cause::Io(error),
    };
    options.read(true).write(true).share_mode(FILE_SHARE_READ | FILE_SHARE_DELETE).open(path).map_err(cause)
}
