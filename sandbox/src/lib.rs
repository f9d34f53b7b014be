//! Runs untrusted Lua (Luau) with no files, processes, network or clock, within counted limits of steps, work and memory.

mod collector;
mod error;
mod field;
mod library;
mod maths;
mod meter;
mod objects;
mod sandbox;
mod usage;

pub use error::Error;
pub use field::{Field, Table};
pub use meter::Limits;
pub use mlua;
pub use sandbox::{PRINT_TARGET, Sandbox, failure_here};
pub use usage::{CLOCK_STOP, Usage, WORK_PER_SECOND, is_clock_stop};
