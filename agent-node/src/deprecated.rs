//! Released items that have a new name.

#[deprecated(note = "use `BrainCache`")]
pub type Workshop = crate::brain_cache::BrainCache;
