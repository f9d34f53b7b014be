//! Runs untrusted Lua (Luau) with no files, processes, network or clock, within limits of steps, time and memory.

mod error;
mod field;
mod maths;
mod meter;
mod sandbox;

pub use error::Error;
pub use field::{Field, Table};
pub use meter::Limits;
pub use mlua;
pub use sandbox::Sandbox;
