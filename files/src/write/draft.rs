//! The hidden file that holds new contents until they are whole.

use std::{
    fs::{self, File},
    hash::{DefaultHasher, Hash, Hasher},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use super::{error::Cause, kind::FileKind, lock::Locked};

/// Leaves room for a draft's affixes in the 255 bytes that file systems allow.
const MAX_NAME_BYTES: usize = 200;
const TRIES_FOR_A_TURN: usize = 500;
const PAUSE_BETWEEN_TRIES: Duration = Duration::from_millis(10);

/// The drafts of this process that are still hidden.
static HIDDEN: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Removes every hidden draft of this process, which is about to end without running its destructors.
pub fn discard_drafts() {
    let paths = std::mem::take(&mut *hidden());
    for path in paths {
        fs::remove_file(path).ok();
    }
}

fn hidden() -> MutexGuard<'static, Vec<PathBuf>> {
    HIDDEN.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) struct Draft {
    /// It comes first, so that the name is removed while the lock is still held.
    name: Name,
    file: Locked,
}

/// Dropping it removes the file, if that is still hidden.
struct Name {
    path: PathBuf,
    is_hidden: bool,
}

impl Draft {
    /// Each target has one name for its draft, so two runs meet there.
    pub(super) fn create(target: &Path, kind: FileKind) -> Result<Self, Cause> {
        let path = draft_path(target);
        if path.is_symlink() {
            fs::remove_file(&path)?;
        } else if let Some(_left_by_a_killed_run) = Locked::open(&path)? {
            fs::remove_file(&path)?;
        }
        let file = Locked::create(&path, kind.is_private)?;
        if let Ok(old) = target.metadata()
            && !kind.is_private
        {
            file.set_permissions(old.permissions()).ok();
        }
        hidden().push(path.clone());
        Ok(Self { name: Name { path, is_hidden: true }, file })
    }

    /// For the run that holds the target. Another run holds the draft only for as long as it takes to find that out.
    pub(super) fn create_in_turn(target: &Path, kind: FileKind) -> Result<Self, Cause> {
        for _ in 1..TRIES_FOR_A_TURN {
            match Self::create(target, kind) {
                Err(Cause::Busy) => std::thread::sleep(PAUSE_BETWEEN_TRIES),
                other => return other,
            }
        }
        Self::create(target, kind)
    }

    pub(super) fn file(&self) -> &File {
        &self.file
    }

    /// Some file systems report a full disk only now, and a power cut must not leave a name with no contents.
    pub(super) fn save_to_disk(&self) -> io::Result<()> {
        match self.file.sync_data() {
            Err(error) if matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput) => Ok(()),
            saved => saved,
        }
    }

    /// From now on, the file is never removed.
    pub(super) fn rename(&mut self, path: &Path) -> io::Result<()> {
        fs::rename(&self.name.path, path)?;
        self.name.forget();
        self.name.path = path.into();
        Ok(())
    }

    pub(super) fn into_file(self) -> Locked {
        self.file
    }
}

impl Name {
    fn forget(&mut self) {
        self.is_hidden = false;
        hidden().retain(|path| *path != self.path);
    }
}

impl Drop for Name {
    fn drop(&mut self) {
        if self.is_hidden {
            self.forget();
            fs::remove_file(&self.path).ok();
        }
    }
}

fn draft_path(target: &Path) -> PathBuf {
    let name = target.file_name().unwrap_or_default();
    if name.len() <= MAX_NAME_BYTES {
        return target.with_file_name(format!(".{}.muss-draft", name.display()));
    }
    let mut hasher = DefaultHasher::new();
    name.hash(&mut hasher);
    target.with_file_name(format!(".{:x}.muss-draft", hasher.finish()))
}
