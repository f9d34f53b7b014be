//! A chart of lines over time.

use super::{
    history::History,
    legend::legend,
    time_axis::{LEFT, RIGHT, WIDTH, time_axis, x_of},
};

/// In the units of the picture.
const TOP: f64 = 10.0;
/// The most lines in one chart.
pub(super) const MAX_LINES: usize = 32;
/// The most steps between the lines of the grid.
const STEPS: f64 = 5.0;
/// Larger values are drawn as this, so that no difference overflows.
const LARGEST: f64 = 1e300;

pub(super) struct Chart<'a> {
    /// What a screen reader says, as markup.
    pub label: &'a str,
    /// In the units of the picture.
    pub height: f64,
    pub lines: Vec<Line<'a>>,
    /// Markup that is drawn behind the lines.
    pub marks: String,
}

pub(super) struct Line<'a> {
    pub name: &'a str,
    pub colour: &'a str,
    /// Ticks and values.
    pub points: Vec<(u32, f64)>,
}

impl Chart<'_> {
    /// Its range of values always includes zero.
    pub(super) fn draw(&self, history: &History) -> String {
        let Self { label, height, lines, marks } = self;
        let values = lines.iter().flat_map(|line| &line.points).map(|&(_, value)| value);
        let low = values.clone().fold(0.0, f64::min).max(-LARGEST);
        let high = values.fold(0.0, f64::max).min(LARGEST);
        let high = if (high - low).is_normal() { high } else { 1.0 };
        let y = |value: f64| height - (height - TOP) * ((value - low) / (high - low)).clamp(0.0, 1.0);
        let grid_line = |(value, text): (f64, String)| {
            let y = y(value);
            format!(
                "<path d='M{LEFT} {y:.1}H{RIGHT}' stroke='#e6e9ed'/><text x='{}' y='{:.1}' text-anchor='end'>{text}</text>",
                LEFT - 8.0,
                y + 4.0
            )
        };
        let line = |Line { colour, points, .. }: &Line| {
            let points = points.iter().filter(|(_, value)| !value.is_nan());
            let points: String =
                points.map(|&(tick, value)| format!("{:.1},{:.1} ", x_of(tick, history), y(value))).collect();
            // With round ends, a point that is written twice shows as a dot.
            let points = if points.matches(',').count() == 1 { points.repeat(2) } else { points };
            format!(
                "<polyline fill='none' stroke='{colour}' stroke-width='2' stroke-linecap='round' points='{points}'/>\n"
            )
        };
        format!(
            "{}<svg viewBox='0 0 {WIDTH} {}' role='img' aria-label='{label}'>{}{}{marks}{}</svg>",
            legend(lines.iter().map(|line| (line.name, line.colour))),
            height + 24.0,
            grid_values(low, high).map(grid_line).collect::<String>(),
            time_axis(history, *height as f32),
            lines.iter().map(line).collect::<String>(),
        )
    }
}

/// The multiples of 1, 2 or 5 times a power of ten that lie in a range, each with its text.
fn grid_values(low: f64, high: f64) -> impl Iterator<Item = (f64, String)> {
    let least = (high - low) / STEPS;
    let exponent = least.log10().floor();
    let power = 10_f64.powf(exponent);
    let step = [1.0, 2.0, 5.0].map(|size| size * power).into_iter().find(|&step| step >= least).unwrap_or(10.0 * power);
    let decimals = (-step.log10().floor()).max(0.0) as usize;
    let text =
        move |value: f64| if exponent.abs() < 8.0 { format!("{value:.decimals$}") } else { format!("{value:.1e}") };
    let multiples = (low / step).ceil() as i8..=(high / step + 1e-9).floor() as i8;
    multiples.map(move |multiple| f64::from(multiple) * step).map(move |value| (value, text(value)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_grid_has_round_values_at_any_scale() {
        let texts = |low, high| grid_values(low, high).map(|(_, text)| text).collect::<Vec<_>>().join(" ");
        assert_eq!(texts(0.0, 600.0), "0 200 400 600");
        assert_eq!(texts(-0.12, 0.3), "-0.1 0.0 0.1 0.2 0.3");
        assert_eq!(texts(-LARGEST, LARGEST).split(' ').count(), 5);
    }
}
