//! A mistake in a map or in a file of problems.

/// It displays as `LINE: REASON`, to follow a file's name and a colon.
#[derive(Debug, thiserror::Error)]
#[error("{line}: {reason}")]
pub struct Error {
    /// Lines are counted from 1.
    pub line: usize,
    pub reason: String,
    pub help: &'static str,
}

pub(super) fn fail<T>(line: usize, reason: String, help: &'static str) -> Result<T, Error> {
    Err(Error { line, reason, help })
}

/// The first few characters of some text, in quotes.
pub(super) fn quoted(text: &str) -> String {
    const MAX_CHARS: usize = 24;
    format!("{:?}", text.chars().take(MAX_CHARS).collect::<String>())
}
