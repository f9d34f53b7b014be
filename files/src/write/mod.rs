//! The one way to write a file.
//!
//! New contents go to a hidden draft beside the file, which takes the file's place in one step. The draft and the file
//! are both locked, which keeps other runs away. The next run removes a draft that a killed one has left.

mod draft;
mod error;
mod kind;
mod lock;
#[cfg(test)]
mod tests;

use std::{
    fs::{self, File},
    io::{self, ErrorKind, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use self::{draft::Draft, error::Cause, lock::Locked};
pub use self::{draft::discard_drafts, error::WriteError, kind::FileKind};

/// Writes a file whole or not at all. Work that takes long should [claim](Output::claim) its file first.
pub fn write_file(path: &Path, kind: FileKind, contents: &[u8]) -> Result<(), WriteError> {
    Output::claim(path, kind)?.write(contents)
}

/// The right to write one file. Dropping it discards whatever has not been committed.
pub struct Output {
    /// As the user named it.
    path: PathBuf,
    /// Where its links lead.
    target: PathBuf,
    kind: FileKind,
    /// The regular file that is at the target now.
    current: Option<Locked>,
    draft: Option<Draft>,
    /// A device, a pipe, or a file whose folder takes no draft.
    is_written_in_place: bool,
    /// If so, a commit also ends the `.part` file of an earlier run.
    has_kept_draft: bool,
}

impl Output {
    /// Changes nothing at the path. It fails if a file of another kind is there, if another run is writing it, or if
    /// it cannot be written.
    pub fn claim(path: &Path, kind: FileKind) -> Result<Self, WriteError> {
        Self::try_claim(path, kind).map_err(|cause| cause.at(path))
    }

    fn try_claim(path: &Path, kind: FileKind) -> Result<Self, Cause> {
        let mut output = Self {
            path: path.into(),
            target: path.into(),
            kind,
            current: None,
            draft: None,
            is_written_in_place: true,
            has_kept_draft: false,
        };
        match path.metadata() {
            Ok(found) if found.is_dir() => return Err(io::Error::other("it is a folder").into()),
            // `/dev/stdout` may lead to a regular file that has no name.
            Ok(found) if !found.is_file() || path.canonicalize().is_err() => return Ok(output),
            Ok(found) if found.permissions().readonly() => return Err(io::Error::other("it is read-only").into()),
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(error.into()),
            _ => output.target = follow_links(path)?,
        }
        // The draft comes first, because only its holder may put another file at the target.
        output.draft = match Draft::create(&output.target, kind) {
            Err(Cause::Io(error)) if is_forbidden(&error) && output.target.exists() => None,
            draft => Some(draft?),
        };
        output.is_written_in_place = output.draft.is_none();
        output.current = Locked::open(&output.target)?;
        kind.check(&output.target)?;
        Ok(output)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The regular file that is there now, for reading.
    pub fn current(&self) -> Option<&File> {
        self.current.as_deref()
    }

    /// Replaces the file's contents in one step. It may be called again.
    pub fn write(&mut self, contents: &[u8]) -> Result<(), WriteError> {
        self.write_draft(contents)?;
        self.commit()
    }

    /// The first half of [`Self::write`], for contents that need not fit in memory. [`Self::commit`] is the second.
    pub fn write_draft(&mut self, mut contents: impl Read) -> Result<(), WriteError> {
        let mut file = self.draft()?;
        let copied = io::copy(&mut contents, &mut file);
        if copied.is_err() {
            self.draft = None;
        }
        copied.map(drop).map_err(|error| self.error(error))
    }

    /// A handle for writing what takes effect at [`Self::commit`], or at once on a device or a pipe. Ask for one only
    /// once for each commit.
    pub fn draft(&mut self) -> Result<File, WriteError> {
        self.open_draft().map_err(|cause| cause.at(&self.path))
    }

    fn open_draft(&mut self) -> Result<File, Cause> {
        if self.is_written_in_place {
            return Ok(self.empty_in_place()?);
        }
        let draft = match self.draft.take() {
            Some(draft) => draft,
            None => Draft::create_in_turn(&self.target, self.kind)?,
        };
        Ok(self.draft.insert(draft).file().try_clone()?)
    }

    fn empty_in_place(&self) -> io::Result<File> {
        let Some(mut file) = self.current() else { return File::create(&self.target) };
        file.set_len(0)?;
        file.rewind()?;
        file.try_clone()
    }

    /// Puts the draft in the file's place.
    pub fn commit(&mut self) -> Result<(), WriteError> {
        self.try_commit().map_err(|cause| cause.at(&self.path))
    }

    fn try_commit(&mut self) -> Result<(), Cause> {
        if let Some(draft) = self.draft.take() {
            // The user may have saved something there since the claim.
            self.kind.check(&self.target)?;
            draft.save_to_disk()?;
            self.replace_with(draft)?;
        }
        if self.has_kept_draft && self.is_replaceable(&self.part_path()) {
            fs::remove_file(self.part_path()).ok();
        }
        Ok(())
    }

    fn replace_with(&mut self, mut draft: Draft) -> io::Result<()> {
        let Err(error) = draft.rename(&self.target) else {
            self.current = Some(draft.into_file());
            return Ok(());
        };
        // No rename replaces a file that is mounted into a container, or another user's in a shared folder.
        if self.current.is_none() || !(error.kind() == ErrorKind::ResourceBusy || is_forbidden(&error)) {
            return Err(error);
        }
        draft.file().rewind()?;
        io::copy(&mut draft.file(), &mut self.empty_in_place()?).map(drop)
    }

    /// Makes a draft that is still growing outlast a kill, for a format that is good up to wherever it stops. If that
    /// would replace something, the draft is called `NAME.part` until it is committed, and that path is returned.
    pub fn keep_draft(&mut self) -> Option<PathBuf> {
        let part = self.part_path();
        let is_part_free = !part.exists() || self.is_replaceable(&part);
        let is_target_free = !self.target.metadata().is_ok_and(|old| old.len() > 0);
        let draft = self.draft.as_mut()?;
        self.has_kept_draft = true;
        if is_target_free && draft.rename(&self.target).is_ok() {
            self.current = self.draft.take().map(Draft::into_file);
            return None;
        }
        if !is_part_free || draft.rename(&part).is_err() {
            return None;
        }
        Some(if self.path.is_symlink() { part } else { self.path.with_added_extension("part") })
    }

    fn part_path(&self) -> PathBuf {
        self.target.with_added_extension("part")
    }

    fn is_replaceable(&self, path: &Path) -> bool {
        path.is_file() && self.kind.check(path).is_ok() && Locked::open(path).is_ok()
    }

    /// Adds all of these bytes to the end of the file, or none.
    pub fn append(&mut self, bytes: &[u8]) -> Result<(), WriteError> {
        let Some(mut file) = self.current.as_deref() else { return self.write(bytes) };
        self.draft = None;
        let appended = file.seek(SeekFrom::End(0)).and_then(|length| {
            file.write_all(bytes).inspect_err(|_| {
                file.set_len(length).ok();
            })
        });
        appended.map_err(|error| self.error(error))
    }

    /// Drops what follows the file's first `length` bytes.
    pub fn shorten(&mut self, length: u64) -> Result<(), WriteError> {
        self.current().map_or(Ok(()), |file| file.set_len(length)).map_err(|error| self.error(error))
    }

    /// Deletes the file, if there is one.
    pub fn delete(self) -> Result<(), WriteError> {
        self.current().map_or(Ok(()), |_| fs::remove_file(&self.target)).map_err(|error| self.error(error))
    }

    /// Names the file in an error from a handle to it.
    pub fn error(&self, error: io::Error) -> WriteError {
        Cause::Io(error).at(&self.path)
    }
}

fn is_forbidden(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem)
}

/// Also follows a link to a file that does not exist yet. The system has already refused a circle of links.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().or_else(|_| match path.read_link() {
        Ok(next) => follow_links(&path.with_file_name("").join(next)),
        Err(_) => std::path::absolute(path),
    })
}
