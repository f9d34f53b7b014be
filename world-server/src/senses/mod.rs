//! Sight, hearing, smell and a tank's probes. Each finds what is near through a spatial index.

mod hearing;
mod probes;
mod sight;
mod smell;

pub(crate) use hearing::Sounds;
pub(crate) use probes::{choose_targets, read_instruments};
pub(crate) use sight::{Eyes, View};
pub(crate) use smell::Trails;

/// A squared distance and a thing's number as one key: nearer sorts first, and the number settles ties.
fn by_distance(distance_squared: f32, number: u32) -> u64 {
    u64::from(distance_squared.to_bits()) << 32 | u64::from(number)
}

/// Puts the `count` smallest keys first, in order, and gives them and the rest.
fn split_nearest(keys: &mut [u64], count: usize) -> (&mut [u64], &mut [u64]) {
    if count < keys.len() {
        keys.select_nth_unstable(count);
    }
    let (nearest, rest) = keys.split_at_mut(count.min(keys.len()));
    nearest.sort_unstable();
    (nearest, rest)
}
