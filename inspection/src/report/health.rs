//! The chart of each association's health over time.

use muss_protocol::AssociationId;

use super::{
    chart::{Chart, Line, MAX_LINES},
    history::History,
};

pub(super) fn chart(history: &History) -> String {
    let line = |(index, &association): (usize, &AssociationId)| Line {
        name: &history.setting.society[association].name,
        colour: history.association_colour(association),
        points: history.samples.iter().map(|sample| (sample.tick, sample.health[index].into())).collect(),
    };
    let lines = history.associations.iter().enumerate().take(MAX_LINES).map(line).collect();
    Chart { label: "Health over time", height: 240.0, lines, marks: String::new() }.draw(history)
}
