//! Tanks, their brains, and the world that changes under them. `--nocapture` shows what each test measured.

mod bodies;
mod driving;
mod eyes;
mod field;
mod matrix;
mod packs;
mod scene;
#[path = "../support/mod.rs"]
pub mod support;
