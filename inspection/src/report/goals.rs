//! Each agent's goals as a timeline.

use std::{collections::BTreeSet, ops::Range};

use muss_protocol::wire::Decision;

use super::{
    history::{AgentHistory, History},
    legend::legend,
    time_axis::{LEFT, WIDTH, time_axis, x_of},
};
use crate::markup::{colour, escaped, shortened};

const ROW_HEIGHT: f32 = 19.0;
const FACT_COLUMNS: usize = 700;
const MAX_IN_LEGEND: usize = 40;
/// Attacks have warm colours, searches cool ones, and survival green ones.
const COLOURS: [(&str, &str); 16] = [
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
    ("follow", "#5fc4d0"),
    ("guard", "#6b5238"),
    ("face", "#8a929b"),
    ("hold", "#c3c8ce"),
];

pub(super) fn timeline(history: &History) -> String {
    let goals = history
        .agents
        .values()
        .flat_map(|agent_history| &agent_history.goals)
        .map(|(_, decision)| decision.goal.as_str());
    let bottom = ROW_HEIGHT * history.agents.len() as f32;
    let rows = history.agents.iter().zip(0_u16..).map(|((&agent, agent_history), row)| {
        let top = ROW_HEIGHT * f32::from(row);
        let colour = history.colour_of(agent);
        let name = shortened(history.name(agent), 14);
        let label = format!(
            "<text x='{}' y='{}' text-anchor='end' style='fill:{colour}'>{name}</text>",
            LEFT - 8.0,
            top + 13.0
        );
        label + &bars(agent_history, top, history) + &gaps(agent_history, top, history)
    });
    format!(
        "{}<svg class='goals' viewBox='0 0 {WIDTH} {}' role='img' aria-label='Goals over time'>{}{}</svg>",
        legend(BTreeSet::from_iter(goals).into_iter().take(MAX_IN_LEGEND).map(|goal| (goal, colour_of(goal)))),
        bottom + 24.0,
        time_axis(history, bottom),
        rows.collect::<String>(),
    )
}

/// A bar for each period in which the agent kept one goal.
fn bars(agent_history: &AgentHistory, top: f32, history: &History) -> String {
    let ends = agent_history
        .goals
        .iter()
        .skip(1)
        .map(|&(tick, _)| tick)
        .chain([agent_history.end.unwrap_or(history.last_tick)]);
    let bar = |((start, Decision { goal, rules, facts, .. }), end): (&(u32, Decision), u32)| {
        let left = x_of(*start, history);
        let seconds = history.setting.seconds(*start);
        format!(
            "<rect x='{left:.1}' y='{}' width='{:.1}' height='{}' fill='{}'>\
             <title>{} from {seconds:.1} s (tick {start})\nrules: {}\nfacts: {}</title></rect>\n",
            top + 2.0,
            (x_of(end, history) - left).max(0.5),
            ROW_HEIGHT - 4.0,
            colour_of(goal),
            escaped(goal),
            shortened(&rules.join(", "), FACT_COLUMNS),
            shortened(&facts.join(" "), FACT_COLUMNS),
        )
    };
    agent_history.goals.iter().zip(ends).map(bar).collect()
}

/// Blanks the bars from each death to the respawn after it.
fn gaps(agent_history: &AgentHistory, top: f32, history: &History) -> String {
    let gap = |absence: &Range<u32>| {
        let [left, right] = [absence.start, absence.end].map(|tick| x_of(tick, history));
        let [from, to] = [absence.start, absence.end].map(|tick| history.setting.seconds(tick));
        format!(
            "<rect x='{left:.1}' y='{}' width='{:.1}' height='{}' fill='#fff'>\
             <title>out of play from {from:.1} to {to:.1} s</title></rect>\n",
            top + 1.0,
            right - left,
            ROW_HEIGHT - 2.0,
        )
    };
    agent_history.absences.iter().map(gap).collect()
}

fn colour_of(goal: &str) -> &'static str {
    let known = COLOURS.iter().find(|&&(known, _)| known == goal);
    known.map_or_else(|| colour(goal.bytes().map(usize::from).sum()), |&(_, colour)| colour)
}
