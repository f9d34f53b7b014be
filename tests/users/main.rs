//! What new users meet: their own files, their typos, the command line, and the limits.

#[path = "../support/mod.rs"]
pub mod support;

mod class;
mod limits;
mod saved;
mod typos;
mod usage;
mod versions;
