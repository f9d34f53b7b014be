//! Released items that have a new name.

#[deprecated(note = "use `BrainCache`")]
pub type Workshop = crate::BrainCache;
