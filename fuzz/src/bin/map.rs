//! A Moving AI map that is read is covered exactly by its rectangles.
#![no_main]

use muss_protocol::moving_ai::Map;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(map) = Map::parse(&muss_files::decode(bytes)) else { return };
    let rectangles = [true, false].into_iter().flat_map(|open| map.rectangles(open, 8));
    assert_eq!(rectangles.map(|(low, high)| (high - low).element_product()).sum::<i32>(), map.size().element_product());
});
