//! Short ways to run a rule file.

use muss_clips::{Engine, Error, Program, Source};
use std::sync::Arc;

pub(crate) const AMPLE_STEPS: u64 = 1_000_000_000;

pub(crate) fn compile(text: &str) -> Result<Program, Error> {
    Program::compile(Source { name: "test.clp", text }, None)
}

pub(crate) fn try_run(text: &str, steps: u64) -> Result<Engine, Error> {
    let mut engine = Engine::new(Arc::new(compile(text)?), 1);
    engine.reset(steps)?;
    engine.run()?;
    Ok(engine)
}

pub(crate) fn run(text: &str) -> Engine {
    try_run(text, AMPLE_STEPS).unwrap()
}

pub(crate) fn printed(text: &str) -> String {
    run(text).take_printed()
}

pub(crate) fn failure(text: &str) -> Error {
    try_run(text, AMPLE_STEPS).err().expect("the rules should fail")
}
