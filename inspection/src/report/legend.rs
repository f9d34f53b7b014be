//! Colours, with what they stand for.

use crate::markup::escaped;

/// A row of names, each with its colour.
pub(super) fn legend<'a>(entries: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    let entry = |(name, colour)| format!("<span>{}{}</span> ", swatch(colour), escaped(name));
    format!("<div class='legend'>{}</div>\n", entries.map(entry).collect::<String>())
}

pub(super) fn swatch(colour: &str) -> String {
    format!("<i style='background:{colour}'></i>")
}
