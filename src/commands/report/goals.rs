//! Each agent's goals as a timeline.

use std::collections::BTreeSet;

use muss_protocol::wire::Decision;

use super::{
    health::{LEFT, WIDTH, time_axis, x_of},
    legend,
    story::{Part, Story},
};
use crate::inspection::markup::{colour, escaped, shortened};

const ROW_HEIGHT: f32 = 19.0;
const FACT_COLUMNS: usize = 700;
const MAX_IN_LEGEND: usize = 40;
/// Attacks are warm, searches cool, and survival green.
const COLOURS: [(&str, &str); 13] = [
    ("attack-near", "#8e1b12"),
    ("attack-far", "#e0432f"),
    ("attack-cover", "#f29a4a"),
    ("flee", "#f2d338"),
    ("seek-enemy", "#a9c8e8"),
    ("seek-friend", "#3d7fc4"),
    ("backup", "#7a4fb5"),
    ("seek-health", "#2e9e5b"),
    ("seek-ammo", "#9ccf6a"),
    ("seek-cover", "#1b6b62"),
    ("go-to", "#d9a6d4"),
    ("patrol", "#a58a6a"),
    ("hold", "#c3c8ce"),
];

pub(super) fn timeline(story: &Story) -> String {
    let goals = story.cast.values().flat_map(|part| &part.goals).map(|(_, decision)| decision.goal.as_str());
    let bottom = ROW_HEIGHT * story.cast.len() as f32;
    let rows = story.cast.iter().zip(0_u16..).map(|((&agent, part), row)| {
        let top = ROW_HEIGHT * f32::from(row);
        let (colour, name) = (story.colour_of(agent), shortened(story.name(agent), 14));
        let label = format!(
            "<text x='{}' y='{}' text-anchor='end' style='fill:{colour}'>{name}</text>",
            LEFT - 8.0,
            top + 13.0
        );
        label + &stretches(part, top, story)
    });
    format!(
        "{}<svg class='goals' viewBox='0 0 {WIDTH} {}' role='img' aria-label='Goals over time'>{}{}</svg>",
        legend(BTreeSet::from_iter(goals).into_iter().take(MAX_IN_LEGEND).map(|goal| (goal, colour_of(goal)))),
        bottom + 24.0,
        time_axis(story, bottom),
        rows.collect::<String>(),
    )
}

fn stretches(part: &Part, top: f32, story: &Story) -> String {
    let ends = part.goals.iter().skip(1).map(|&(tick, _)| tick).chain([part.end.unwrap_or(story.last_tick)]);
    let stretch = |((start, Decision { goal, rules, facts, .. }), end): (&(u32, Decision), u32)| {
        let (left, seconds) = (x_of(*start, story), story.setting.seconds(*start));
        format!(
            "<rect x='{left:.1}' y='{}' width='{:.1}' height='{}' fill='{}'>\
             <title>{} from {seconds:.1} s (tick {start})\nrules: {}\nfacts: {}</title></rect>\n",
            top + 2.0,
            (x_of(end, story) - left).max(0.5),
            ROW_HEIGHT - 4.0,
            colour_of(goal),
            escaped(goal),
            shortened(&rules.join(", "), FACT_COLUMNS),
            shortened(&facts.join(" "), FACT_COLUMNS),
        )
    };
    part.goals.iter().zip(ends).map(stretch).collect()
}

fn colour_of(goal: &str) -> &'static str {
    let known = COLOURS.iter().find(|&&(known, _)| known == goal);
    known.map_or_else(|| colour(goal.bytes().map(usize::from).sum()), |&(_, colour)| colour)
}
