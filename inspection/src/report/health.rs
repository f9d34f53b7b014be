//! The chart of each association's health over time.

use super::{
    history::History,
    legend::legend,
    time_axis::{LEFT, RIGHT, WIDTH, round_steps, time_axis, x_of},
};

/// In the units of the picture.
const TOP: f32 = 10.0;
const BOTTOM: f32 = 240.0;
const MAX_ASSOCIATIONS: usize = 32;

pub(super) fn chart(history: &History) -> String {
    let most =
        history.samples.iter().flat_map(|sample| &sample.health).fold(1.0, |most: f32, &health| most.max(health));
    let y = |health: f32| BOTTOM - (BOTTOM - TOP) * health / most;
    let grid_line = |health: f32| {
        let y = y(health);
        format!(
            "<path d='M{LEFT} {y:.1}H{RIGHT}' stroke='#e6e9ed'/><text x='{}' y='{:.1}' text-anchor='end'>{health}</text>",
            LEFT - 8.0,
            y + 4.0
        )
    };
    let line = |association: usize| {
        let points = history
            .samples
            .iter()
            .map(|sample| format!("{:.1},{:.1} ", x_of(sample.tick, history), y(sample.health[association])));
        let colour = history.association_colour(association);
        format!("<polyline fill='none' stroke='{colour}' stroke-width='2' points='{}'/>\n", points.collect::<String>())
    };
    let associations = 0..history.associations.len().min(MAX_ASSOCIATIONS);
    let name = |association: usize| {
        (
            history.setting.society[history.associations[association]].name.as_str(),
            history.association_colour(association),
        )
    };
    format!(
        "{}<svg viewBox='0 0 {WIDTH} {}' role='img' aria-label='Health over time'>{}{}{}</svg>",
        legend(associations.clone().map(name)),
        BOTTOM + 24.0,
        round_steps(most, 5).map(grid_line).collect::<String>(),
        time_axis(history, BOTTOM),
        associations.map(line).collect::<String>(),
    )
}
