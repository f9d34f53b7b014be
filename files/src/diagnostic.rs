//! An error or a warning about a user's file.

use std::fmt::{self, Display, Formatter};

/// Says where a file is wrong, what is wrong, and what to do. It is displayed without its help.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Diagnostic {
    pub file: String,
    pub span: Span,
    pub reason: String,
    pub help: Option<String>,
}

/// The part of a file that a [`Diagnostic`] is about.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Span {
    WholeFile,
    /// The first line is 1.
    Line(usize),
    /// A path into the table that a script returned, such as `agents[2].at`.
    Field(String),
}

impl Span {
    /// The line of `source` that holds the byte at `offset`.
    pub fn at_offset(source: &str, offset: usize) -> Self {
        Self::Line(1 + source.bytes().take(offset).filter(|&byte| byte == b'\n').count())
    }
}

impl Diagnostic {
    pub fn new(file: impl Display, span: Span, reason: impl Display) -> Self {
        Self { file: file.to_string(), span, reason: reason.to_string(), help: None }
    }

    pub fn help(self, help: impl Display) -> Self {
        Self { help: Some(help.to_string()), ..self }
    }

    /// The text of the line that it is about, given the text of its file.
    pub fn line_in<'a>(&self, source: &'a str) -> Option<&'a str> {
        match self.span {
            Span::Line(number) => source.lines().nth(number.checked_sub(1)?),
            Span::WholeFile | Span::Field(_) => None,
        }
    }
}

impl Display for Diagnostic {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Self { file, reason, .. } = self;
        match &self.span {
            Span::WholeFile => write!(out, "{file}: {reason}"),
            Span::Line(line) => write!(out, "{file}:{line}: {reason}"),
            Span::Field(path) => write!(out, "{file}: {path}: {reason}"),
        }
    }
}

impl std::error::Error for Diagnostic {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_place_comes_first() {
        let shown = |span| Diagnostic::new("a.lua", span, "wrong").help("mend it").to_string();
        assert_eq!(shown(Span::WholeFile), "a.lua: wrong");
        assert_eq!(shown(Span::Line(3)), "a.lua:3: wrong");
        assert_eq!(shown(Span::Field("agents[2].at".into())), "a.lua: agents[2].at: wrong");
    }

    #[test]
    fn an_offset_leads_to_its_line() {
        let source = "één\ntwo\nthree";
        let line = |offset| Diagnostic::new("a", Span::at_offset(source, offset), "").line_in(source);
        assert_eq!([line(1), line(5), line(6), line(999)], ["één", "één", "two", "three"].map(Some));
    }
}
