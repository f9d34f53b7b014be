//! A combat program that is read can be written, and then reads the same.
#![no_main]

use muss_agent::Genome;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(genome) = Genome::parse("fuzz.gp", text) else { return };
    assert_eq!(Genome::parse("fuzz.gp", &genome.to_string()), Ok(genome));
});
