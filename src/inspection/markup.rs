//! Users' text inside HTML and SVG.

use muss_files::printable;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Okabe and Ito's colours, which the colour-blind tell apart too, less the yellow that white hides.
const COLOURS: [&str; 7] = ["#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#555555"];

pub(crate) fn colour(number: usize) -> &'static str {
    COLOURS[number % COLOURS.len()]
}

/// Safe between tags and in a quoted attribute.
pub(crate) fn escaped(text: &str) -> String {
    let mut markup = String::with_capacity(text.len());
    for c in printable(text).chars() {
        match c {
            '<' => markup += "&lt;",
            '>' => markup += "&gt;",
            '&' => markup += "&amp;",
            '"' => markup += "&quot;",
            '\'' => markup += "&#39;",
            // XML allows neither.
            '\u{fffe}' | '\u{ffff}' => markup.push(char::REPLACEMENT_CHARACTER),
            _ => markup.push(c),
        }
    }
    markup
}

/// [`escaped`], and no wider than so many columns.
pub(crate) fn shortened(text: &str, columns: usize) -> String {
    let text = printable(text);
    if text.width() <= columns {
        return escaped(&text);
    }
    let mut width = 0;
    let fits = |c: &char| {
        width += c.width().unwrap_or(0);
        width < columns
    };
    escaped(&text.chars().take_while(fits).chain(['…']).collect::<String>())
}
