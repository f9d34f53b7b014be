//! The error for a wire message that does not pass its checks.

/// A wire message that makes no sense. It names the field.
#[derive(Debug, thiserror::Error)]
#[error("the link carried a bad {0}")]
pub struct Invalid(pub &'static str);

#[inline]
pub(crate) fn require(holds: bool, field: &'static str) -> Result<(), Invalid> {
    if holds { Ok(()) } else { Err(Invalid(field)) }
}
