//! Users' text inside HTML and SVG.

use muss_files::printable;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Okabe and Ito's colours, which colour-blind readers can tell apart. Their yellow is left out, as it is faint on white.
const COLOURS: [&str; 7] = ["#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#555555"];

pub(crate) fn colour(number: usize) -> &'static str {
    COLOURS[number % COLOURS.len()]
}

/// Makes text safe between tags and in a quoted attribute.
pub(crate) fn escaped(text: &str) -> String {
    let mut markup = String::with_capacity(text.len());
    for c in printable(text).chars() {
        match c {
            '<' => markup += "&lt;",
            '>' => markup += "&gt;",
            '&' => markup += "&amp;",
            '"' => markup += "&quot;",
            '\'' => markup += "&#39;",
            // XML does not allow these two characters.
            '\u{fffe}' | '\u{ffff}' => markup.push(char::REPLACEMENT_CHARACTER),
            _ => markup.push(c),
        }
    }
    markup
}

/// [`escaped`], and cut with an ellipsis if it is wider than `columns`.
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
