//! Finds typos, such as curly quotes, that CLIPS silently reads as part of a symbol.

use super::lexer::{Lexeme, Lexer};
use crate::error::Fault;

/// Limits the warnings, because a file with one such typo usually has many.
const MAX_TYPOS: usize = 10;

/// Returns each typo with its line and how to fix it. Comments and strings are not checked.
pub(crate) fn find(text: &str) -> impl Iterator<Item = Fault> {
    let typo = |(lexeme, line)| match lexeme {
        Lexeme::Word(word) => {
            cause(word).map(|(cause, fix)| Fault::new(format!("{word:.40} has {cause}")).at(line).help(fix))
        }
        Lexeme::Punctuation(_) | Lexeme::String(_) => None,
    };
    Lexer::new(text).map_while(Result::ok).filter_map(typo).take(MAX_TYPOS)
}

fn cause(word: &str) -> Option<(&'static str, &'static str)> {
    let is_whole = |digits: &str| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    if word.starts_with(['“', '”', '„', '‘', '«']) {
        Some(("curly quotes, so it is no string", "write straight ones: \""))
    } else if word
        .trim_start_matches('-')
        .split_once(',')
        .is_some_and(|(left, right)| is_whole(left) && is_whole(right))
    {
        Some(("a decimal comma, so it is no number", "write it with a point, as in 1.5"))
    } else if word.contains(['\u{a0}', '\u{202f}', '\u{200b}']) {
        Some(("a no-break space, which does not part words", "type the line again; text from a web page may have more"))
    } else if word.contains(['–', '—', '−']) {
        Some(("a long dash", "write a hyphen: -"))
    } else {
        None
    }
}
