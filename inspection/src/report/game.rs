//! The sections that only a game has.

use std::collections::BTreeSet;

use muss_protocol::{
    AssociationId,
    game::{Curve, short_number},
    wire::Note,
};
use muss_world::Summary;

use super::{
    Section,
    chart::{Chart, Line, MAX_LINES},
    game_history::Outcome,
    history::History,
    legend::swatch,
    tables::{NAME_COLUMNS, name},
    time_axis::x_of,
};
use crate::markup::{colour, escaped, shortened};

/// In the units of the picture.
const SCORES_HEIGHT: f64 = 200.0;
const PLOT_HEIGHT: f64 = 120.0;
const NOTE_COLUMNS: usize = 120;
const MAX_METRICS: usize = 24;

/// Only those that have something to show.
pub(super) fn sections(history: &History, summary: &Summary) -> impl Iterator<Item = Section> {
    let sections = [
        ("Scores over time", "Each side's points. A dashed line is a note of the game; point at it.", scores(history)),
        ("Notes", "What the game marked on the timeline.", notes(history)),
        ("Plots", "The curves that the game plotted.", plots(history)),
        ("Metrics", "What the game counted for each agent.", metrics(history, summary)),
        ("Actions", "What each side asked of the game, and what came of it.", actions(history)),
    ];
    sections.into_iter().filter(|(.., body)| !body.is_empty())
}

/// The line under the title: the final scores, and why the game ended.
pub(super) fn result(summary: &Summary) -> String {
    let scores =
        summary.scores.iter().take(MAX_LINES).map(|(side, &points)| format!("{side} {}", short_number(points)));
    let parts: Vec<_> = scores.chain(summary.reason.clone()).collect();
    if parts.is_empty() { String::new() } else { format!("<p class='result'>{}</p>\n", escaped(&parts.join(" · "))) }
}

fn scores(history: &History) -> String {
    let line = |(&side, curve): (&AssociationId, &Curve)| Line {
        name: &history.setting.society[side].name,
        colour: history.association_colour(side),
        points: curve.points().into(),
    };
    let mark = |Note { tick, text }: &Note| {
        let path = format!("M{:.1} 0V{SCORES_HEIGHT}", x_of(*tick, history));
        format!(
            "<g><title>{:.1} s: {}</title><path d='{path}' stroke='transparent' stroke-width='8'/>\
             <path d='{path}' stroke='#b9a05a' stroke-dasharray='3 3'/></g>\n",
            history.setting.seconds(*tick),
            shortened(text, NOTE_COLUMNS),
        )
    };
    let lines: Vec<_> = history.game.scores.iter().take(MAX_LINES).map(line).collect();
    if lines.is_empty() {
        return String::new();
    }
    let marks = history.game.notes.iter().map(mark).collect();
    Chart { label: "Scores over time", height: SCORES_HEIGHT, lines, marks }.draw(history)
}

fn plots(history: &History) -> String {
    let plot = |(index, (name, curve)): (usize, (&String, &Curve))| {
        let lines = vec![Line { name, colour: colour(index), points: curve.points().into() }];
        Chart { label: &escaped(name), height: PLOT_HEIGHT, lines, marks: String::new() }.draw(history)
    };
    history.game.plots.iter().enumerate().map(plot).collect()
}

fn notes(history: &History) -> String {
    let row = |Note { tick, text }: &Note| {
        let seconds = history.setting.seconds(*tick);
        format!("<tr><td>{seconds:.1} s<td>{tick}<td class='text'>{}\n", shortened(text, NOTE_COLUMNS))
    };
    table("<th>time<th>tick<th class='text'>note", history.game.notes.iter().map(row).collect())
}

fn metrics(history: &History, summary: &Summary) -> String {
    let names: BTreeSet<_> = summary.agents.iter().flat_map(|agent| agent.metrics.keys()).collect();
    let names = || names.iter().copied().take(MAX_METRICS);
    let counted = history.agents.keys().filter(|agent| !summary.agents[agent.index()].metrics.is_empty());
    let rows = counted.map(|&agent| {
        let metrics = &summary.agents[agent.index()].metrics;
        let cells: String =
            names().map(|name| format!("<td>{}", short_number(*metrics.get(name).unwrap_or(&0.0)))).collect();
        format!("<tr><td class='text'>{}{cells}\n", name(agent, history))
    });
    let headings: String = names().map(|name| format!("<th>{}", shortened(name, NAME_COLUMNS))).collect();
    table(&format!("<th class='text'>agent{headings}"), rows.collect())
}

fn actions(history: &History) -> String {
    let row = |(Outcome { side, action, refusal }, times): (&Outcome, &u32)| {
        let outcome = match refusal.as_deref() {
            None => "done".into(),
            Some("") => "refused".into(),
            Some(why) => format!("refused: {}", shortened(why, NOTE_COLUMNS)),
        };
        format!(
            "<tr><td class='text'>{}{}<td class='text'>{}<td class='text'>{outcome}<td>{times}\n",
            swatch(history.association_colour(*side)),
            shortened(&history.setting.society[*side].name, NAME_COLUMNS),
            shortened(action, NAME_COLUMNS),
        )
    };
    let headings = "<th class='text'>side<th class='text'>action<th class='text'>outcome<th>times";
    table(headings, history.game.actions.iter().map(row).collect())
}

/// Empty if it has no rows.
fn table(headings: &str, rows: String) -> String {
    if rows.is_empty() { rows } else { format!("<table class='rows'><tr>{headings}\n{rows}</table>") }
}
