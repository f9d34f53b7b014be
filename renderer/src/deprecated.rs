//! Released items that have a new name.

/// The old name of [`Update`](crate::Update). It is no type alias, because variants cannot be imported through one.
pub use crate::source::Update as News;

#[deprecated(note = "use `RecordedMatch`")]
pub type Reel = crate::source::RecordedMatch;
