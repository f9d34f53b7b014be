//! Reads the phrases in a Lua brain's answer, such as its goal.

use muss_clips::Value;
use muss_sandbox::{Error, Field};

use crate::reasoner::phrase;

pub(super) const MAX_WORDS: usize = 64;
pub(super) const ANY_NUMBER: std::ops::RangeInclusive<f32> = f32::MIN..=f32::MAX;

/// `"go-to 10 -5"`, or `{ "go-to", 10, -5 }`.
pub(super) fn read_phrase(field: &Field) -> Result<Vec<Value>, Error> {
    if field.value().is_table() {
        field.list(MAX_WORDS)?.iter().map(read_word).collect()
    } else {
        Ok(phrase::words(&field.text()?))
    }
}

pub(super) fn read_word(field: &Field) -> Result<Value, Error> {
    if field.value().is_number() || field.value().is_integer() {
        Ok(phrase::number(field.number(ANY_NUMBER)?.into()))
    } else {
        Ok(Value::symbol(&field.text()?))
    }
}
