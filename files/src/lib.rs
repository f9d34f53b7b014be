//! Reads the files that users write, and says what is wrong with them.

mod advice;
mod diagnostic;
mod printable;
mod read;
mod version;

pub use advice::{decimal_comma_advice, suggest, typography_advice};
pub use diagnostic::{Diagnostic, Span};
pub use printable::printable;
pub use read::{decode, find_file, read_script};
pub use version::{Format, TooNew, version_in_comment};
