//! Goals, tactics and reports written as text, in the same words as rules use.

use muss_clips::Value;

/// The words of a phrase such as `go-to 10 -5`.
pub(crate) fn words(phrase: &str) -> Vec<Value> {
    phrase.split_whitespace().map(word).collect()
}

/// A number if it reads as one, and otherwise a symbol.
pub(crate) fn word(text: &str) -> Value {
    text.parse().ok().filter(|parsed: &f64| parsed.is_finite()).map_or_else(|| Value::symbol(text), number)
}

/// A whole number is shown without a point.
pub(crate) fn number(number: f64) -> Value {
    let whole = number as i64;
    if whole as f64 == number { Value::Integer(whole) } else { Value::Float(number) }
}
