//! A behaviour tree loads, or is refused by name.
#![no_main]

use muss_protocol::Brain;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let brain = Brain { name: "fuzz.xml".into(), kind: "tree".into(), source: text.into() };
    if let Err(error) = muss_agent::check_brain(&brain, &[]) {
        assert!(error.message.starts_with("fuzz.xml:"), "{error}");
    }
});
