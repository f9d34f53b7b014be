//! Goals, tactics and reports written as text, in the same words as rules use.

use muss_clips::Value;

pub(crate) use crate::terms::{number, word};

/// The words of a phrase such as `go-to 10 -5`.
pub(crate) fn words(phrase: &str) -> Vec<Value> {
    phrase.split_whitespace().map(word).collect()
}
