//! The maps and problems of the Moving AI benchmarks: `.map` and `.scen` files.

mod error;
mod lines;
mod map;
mod problems;
mod rectangles;

pub use error::Error;
pub use map::Map;
pub use problems::Problem;
