//! The result of one check.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Ok,
    /// Something is missing that not everyone needs.
    Note,
    Failed,
}

/// It serialises as in `muss doctor --json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// What was checked, such as `link`.
    pub check: &'static str,
    pub verdict: Verdict,
    pub found: String,
    pub cause: Option<String>,
    pub help: Option<String>,
}

impl Finding {
    pub fn new(check: &'static str, verdict: Verdict, found: impl Into<String>) -> Self {
        Self { check, verdict, found: found.into(), cause: None, help: None }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}
