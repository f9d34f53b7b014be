//! Both kinds of file are read line by line.

/// The lines that are not blank, trimmed, each with its number.
pub(super) fn numbered_lines(text: &str) -> impl Iterator<Item = (&str, usize)> {
    text.lines().map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty())
}
