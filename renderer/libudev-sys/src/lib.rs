//! The same functions as `libudev-sys`, from a fork that loads the library when the program runs.
//!
//! Cargo's `[patch]` cannot replace a crate by one of another name, so this crate lends the fork its name.

pub use libudev_sys_azul::*;
