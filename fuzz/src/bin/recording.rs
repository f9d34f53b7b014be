//! A recording is refused, or gives its ticks in order up to its first flaw.
#![no_main]

use muss_protocol::recording::Reader;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(reader) = Reader::from_bytes(bytes.into()) else { return };
    for (moment, number) in reader.zip(0..) {
        assert_eq!(moment.number(), number);
        std::hint::black_box(moment.commands());
    }
});
