//! Rules are refused, or else they run within their budget.
#![no_main]

use std::sync::Arc;

use muss_clips::{Engine, Error, Program, Source};

const STEPS: u64 = 20_000;

fn run(text: &str) -> Result<(), Error> {
    let program = Program::compile(Source { name: "fuzz.clp", text }, None)?;
    std::hint::black_box(program.warnings(&[]));
    let mut engine = Engine::new(Arc::new(program), 1);
    engine.set_tracing(true);
    engine.reset(STEPS)?;
    engine.assert_text("(danger)")?;
    engine.run()?;
    std::hint::black_box(engine.describe_facts());
    engine.reset(STEPS)
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Err(error) = run(text) {
        assert!((1..=text.split('\n').count()).contains(&(error.line as usize)), "{error}");
    }
});
