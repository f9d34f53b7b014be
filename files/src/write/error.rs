//! Why a file was not written.

use std::{
    fmt::{self, Display, Formatter},
    io::{self, ErrorKind},
    path::Path,
};

use crate::{Diagnostic, Span};

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WriteError {
    pub diagnostic: Diagnostic,
    /// Otherwise the path was a bad choice.
    pub is_disk_full: bool,
}

impl Display for WriteError {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        self.diagnostic.fmt(out)
    }
}

impl std::error::Error for WriteError {}

pub(super) enum Cause {
    Busy,
    /// With the name of the kind that was to be written.
    OtherKind(&'static str),
    Io(io::Error),
}

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl Cause {
    pub(super) fn at(self, path: &Path) -> WriteError {
        use ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
        let is_disk_full =
            matches!(&self, Self::Io(error) if matches!(error.kind(), StorageFull | QuotaExceeded | FileTooLarge));
        let say = |reason: &str| Diagnostic::new(path.display(), Span::WholeFile, reason);
        let diagnostic = match self {
            Self::Busy => say("another run is writing it").help("wait until that run ends, or choose another name"),
            Self::OtherKind(kind) => say(&format!("this is there already, and is not {kind}"))
                .help("choose another name, or delete the file"),
            Self::Io(error) if is_disk_full => {
                say(&format!("cannot write it: {error}")).help("make room, and type the command again")
            }
            Self::Io(error) => say(&format!("cannot write it: {error}")),
        };
        WriteError { diagnostic, is_disk_full }
    }
}
