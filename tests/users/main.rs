//! What new users meet: their own files, their slips, the command line, and the limits.

#[path = "../support/mod.rs"]
pub mod support;

mod class;
mod limits;
mod saved;
mod slips;
mod usage;
mod versions;
