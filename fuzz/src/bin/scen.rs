//! The Moving AI problems that are read lie on their map.
#![no_main]

use muss_protocol::moving_ai::Map;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let map = Map::parse(include_str!("../../seeds/map/yard.map")).unwrap();
    for problem in map.problems(text).unwrap_or_default() {
        assert!(map.contains(problem.start) && map.contains(problem.goal) && problem.length.is_finite());
    }
});
