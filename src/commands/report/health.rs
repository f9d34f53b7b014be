//! Health over time, and the time axis that the goals share with it.

use super::{legend, story::Story};

/// In the units of the picture.
pub(super) const WIDTH: f32 = 1040.0;
pub(super) const LEFT: f32 = 110.0;
const RIGHT: f32 = WIDTH - 20.0;
const TOP: f32 = 10.0;
const BOTTOM: f32 = 240.0;
const MAX_TEAMS: usize = 32;

pub(super) fn chart(story: &Story) -> String {
    let most = story.samples.iter().flat_map(|sample| &sample.health).fold(1.0, |most: f32, &health| most.max(health));
    let y = |health: f32| BOTTOM - (BOTTOM - TOP) * health / most;
    let level = |health: f32| {
        let y = y(health);
        format!(
            "<path d='M{LEFT} {y:.1}H{RIGHT}' stroke='#e6e9ed'/><text x='{}' y='{:.1}' text-anchor='end'>{health}</text>",
            LEFT - 8.0,
            y + 4.0
        )
    };
    let line = |team: usize| {
        let points = story
            .samples
            .iter()
            .map(|sample| format!("{:.1},{:.1} ", x_of(sample.tick, story), y(sample.health[team])));
        let colour = story.team_colour(team);
        format!("<polyline fill='none' stroke='{colour}' stroke-width='2' points='{}'/>\n", points.collect::<String>())
    };
    let teams = 0..story.teams.len().min(MAX_TEAMS);
    let name = |team: usize| (story.setting.society[story.teams[team]].name.as_str(), story.team_colour(team));
    format!(
        "{}<svg viewBox='0 0 {WIDTH} {}' role='img' aria-label='Health over time'>{}{}{}</svg>",
        legend(teams.clone().map(name)),
        BOTTOM + 24.0,
        round_steps(most, 5).map(level).collect::<String>(),
        time_axis(story, BOTTOM),
        teams.map(line).collect::<String>(),
    )
}

pub(super) fn x_of(tick: u32, story: &Story) -> f32 {
    LEFT + (RIGHT - LEFT) * tick as f32 / story.last_tick.max(1) as f32
}

pub(super) fn time_axis(story: &Story, bottom: f32) -> String {
    let mark = |seconds: f32| {
        let x = x_of(story.setting.ticks(seconds), story);
        format!(
            "<path d='M{x:.1} 0V{bottom}' stroke='#e6e9ed'/><text x='{x:.1}' y='{}' text-anchor='middle'>{seconds} s</text>",
            bottom + 17.0
        )
    };
    round_steps(story.setting.seconds(story.last_tick), 12).map(mark).collect()
}

/// From 0 to `most`, in at most so many whole steps of 1, 2 or 5 times a power of ten.
fn round_steps(most: f32, steps: u8) -> impl Iterator<Item = f32> {
    let mut sizes = (0..f32::MAX_10_EXP).flat_map(|power| [1.0, 2.0, 5.0].map(|size| size * 10_f32.powi(power)));
    let size = sizes.find(|size| most / size <= f32::from(steps)).unwrap_or(f32::MAX);
    (0..=steps).map(move |step| f32::from(step) * size).take_while(move |&value| value <= most)
}
