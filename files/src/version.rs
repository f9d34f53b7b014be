//! Refuses a file that a newer muss wrote.

use std::fmt::{self, Display, Formatter};

use crate::{Diagnostic, Span};

/// A format that users store.
#[derive(Clone, Copy, Debug)]
pub struct Format<'a> {
    /// Starts the sentence that refuses a file, as in "this scenario has" or "these rules have".
    pub subject: &'a str,
    /// The newest version that this release reads.
    pub newest: u32,
}

impl Format<'_> {
    /// Call this before any other check, because a newer file may hold things that this release does not know.
    pub fn check(self, version: impl Into<u64>) -> Result<(), TooNew> {
        let Self { subject, newest } = self;
        let version = version.into();
        if version > u64::from(newest) {
            return Err(TooNew(format!("{subject} version {version}, and this muss reads up to {newest}")));
        }
        Ok(())
    }
}

/// A file's version is newer than this release reads.
#[derive(Clone, Debug, PartialEq)]
pub struct TooNew(String);

impl TooNew {
    pub const HELP: &str = "use a newer muss";

    /// Adds the place where the file states its version.
    pub fn at(self, file: impl Display, span: Span) -> Diagnostic {
        Diagnostic::new(file, span, self).help(Self::HELP)
    }
}

impl Display for TooNew {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

/// The version in a first line such as `; muss rules, version 2`, where `format` is "rules". Without one it is 1.
pub fn version_in_comment(text: &str, format: &str) -> u32 {
    let comment = text.lines().next().and_then(|line| line.strip_prefix([';', '#'])).unwrap_or_default();
    let number = comment.trim().strip_prefix(&format!("muss {format}, version "));
    number.and_then(|number| number.parse().ok()).unwrap_or(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_newer_version_is_refused() {
        let rules = Format { subject: "these rules have", newest: 1 };
        assert_eq!(rules.check(version_in_comment("(defrule a =>)", "rules")), Ok(()));
        assert_eq!(rules.check(version_in_comment("; muss rules, version 1\n", "rules")), Ok(()));

        let too_new = rules.check(version_in_comment("; muss rules, version 2\n", "rules")).unwrap_err();
        let refusal = too_new.at("a.clp", Span::Line(1));
        assert_eq!(refusal.to_string(), "a.clp:1: these rules have version 2, and this muss reads up to 1");
        assert_eq!(refusal.help.as_deref(), Some("use a newer muss"));
    }
}
