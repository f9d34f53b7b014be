//! How long work reports to its caller, and how the caller stops it.

use std::fmt::{self, Display, Formatter};

use crate::Error;

/// Follows a piece of long work. Its methods may be called from any thread, and by default they do nothing.
///
/// The warnings of a brain that loads are not notices: like every [`Lineup`](crate::Lineup), the work logs them
/// through `tracing`.
pub trait Observer: Sync {
    /// Called after each step of the work, which may be thousands of times a second.
    fn progress(&self, _progress: Progress) {}

    /// Called when there is something that a user should know, but that does not end the work.
    fn notice(&self, _notice: Notice) {}

    /// Asked between steps. Once it returns `true`, the work ends with an error. A batch's file and a run of
    /// evolution can then be resumed. A tournament that has started gives its results so far instead.
    fn should_stop(&self) -> bool {
        false
    }
}

/// An observer that ignores everything, and never stops the work.
#[derive(Clone, Copy, Debug, Default)]
pub struct Silent;

impl Observer for Silent {}

/// Returns the error that ends a piece of work, if the observer asks for that.
pub fn fail_if_stopped(observer: &dyn Observer) -> Result<(), Error> {
    if observer.should_stop() { Err(Error::failed("the work was stopped")) } else { Ok(()) }
}

/// How far some work has come. It is displayed in words, as in `3 of 100 matches`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// Work that is resumed does not start at 0.
    pub done: u64,
    pub total: u64,
    /// Formatted only if it is shown.
    description: fmt::Arguments<'a>,
}

impl<'a> Progress<'a> {
    pub fn new(done: u64, total: u64, description: fmt::Arguments<'a>) -> Self {
        Self { done, total, description }
    }
}

impl Display for Progress<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_fmt(self.description)
    }
}

/// A sentence for the user. It may quote a user's text as it is, with any control characters.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Notice {
    pub text: String,
    /// Whether something is probably wrong.
    pub is_warning: bool,
}

impl Notice {
    pub fn info(text: impl Display) -> Self {
        Self { text: text.to_string(), is_warning: false }
    }

    pub fn warning(text: impl Display) -> Self {
        Self { text: text.to_string(), is_warning: true }
    }
}
