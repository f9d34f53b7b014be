//! The time axis that the charts and the goals share.

use super::history::History;

/// In the units of the picture, as are its left and right ends.
pub(super) const WIDTH: f32 = 1040.0;
pub(super) const LEFT: f32 = 110.0;
pub(super) const RIGHT: f32 = WIDTH - 20.0;

pub(super) fn x_of(tick: u32, history: &History) -> f32 {
    LEFT + (RIGHT - LEFT) * tick as f32 / history.last_tick.max(1) as f32
}

pub(super) fn time_axis(history: &History, bottom: f32) -> String {
    let mark = |seconds: f32| {
        let x = x_of(history.setting.ticks(seconds), history);
        format!(
            "<path d='M{x:.1} 0V{bottom}' stroke='#e6e9ed'/><text x='{x:.1}' y='{}' text-anchor='middle'>{seconds} s</text>",
            bottom + 17.0
        )
    };
    round_steps(history.setting.seconds(history.last_tick), 12).map(mark).collect()
}

/// From 0 to `most`, in at most `steps` whole steps of 1, 2 or 5 times a power of ten.
fn round_steps(most: f32, steps: u8) -> impl Iterator<Item = f32> {
    let mut sizes = (0..f32::MAX_10_EXP).flat_map(|power| [1.0, 2.0, 5.0].map(|size| size * 10_f32.powi(power)));
    let size = sizes.find(|size| most / size <= f32::from(steps)).unwrap_or(f32::MAX);
    (0..=steps).map(move |step| f32::from(step) * size).take_while(move |&value| value <= most)
}
