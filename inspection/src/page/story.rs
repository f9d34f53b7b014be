//! What happens at a tick: blows, messages, notes, faults and decisions.

use muss_files::printable;
use muss_protocol::{
    Setting,
    recording::Moment,
    wire::{self, event::Kind},
};
use serde::Serialize;
use serde_json::{Value, json};

use super::table::{Cell, Size, Table};
use crate::{RadioMessage, TransmissionReader};

#[derive(Default, Serialize)]
pub(super) struct Story {
    hits: Table,
    kills: Table,
    messages: Table,
    notes: Table,
    faults: Table,
    /// For each agent.
    decisions: Vec<Table>,
    #[serde(skip)]
    radio: TransmissionReader,
}

impl Story {
    pub(super) fn new(setting: &Setting) -> Self {
        Self { decisions: vec![Table::default(); setting.society.members().len()], ..Self::default() }
    }

    pub(super) fn add(&mut self, moment: &Moment, setting: &Setting, size: &mut Size) {
        let tick = moment.number();
        for event in &moment.tick.events {
            let table = match event.kind() {
                Kind::Hit => &mut self.hits,
                Kind::Kill => &mut self.kills,
                _ => continue,
            };
            let Some(victim) = event.victim else { continue };
            table.push(tick, [("agent", Cell::shared(event.agent)), ("victim", Cell::shared(victim))], size);
        }
        for said in &moment.transmissions {
            self.messages.push(tick, message_row(said, &self.radio.read(said, setting)), size);
        }
        for note in &moment.tick.notes {
            self.notes.push(tick, [("text", Cell::text(&note.text))], size);
        }
        for fault in &moment.tick.faults {
            self.faults.push(tick, [("agent", Cell::shared(fault.agent)), ("reason", Cell::text(&fault.reason))], size);
        }
        for decision in &moment.decisions {
            self.decisions[decision.agent as usize].push(tick, decision_row(decision), size);
        }
    }
}

fn message_row(said: &wire::Transmission, heard: &RadioMessage) -> [(&'static str, Cell); 7] {
    let content = if heard.message.is_ok() { heard.readable_content() } else { heard.raw().into() };
    [
        ("agent", Cell::shared(said.sender)),
        ("listeners", Cell::shared(said.listeners.as_slice())),
        ("sender", Cell::text(&heard.parameter("sender"))),
        ("receiver", Cell::text(&heard.receiver())),
        ("performative", Cell::text(heard.performative())),
        ("content", Cell::text(&content)),
        ("isUnheard", Cell::shared(heard.is_unheard)),
    ]
}

fn decision_row(decision: &wire::Decision) -> [(&'static str, Cell); 4] {
    [
        ("goal", Cell::text(&decision.goal)),
        ("rules", Cell::texts(&decision.rules)),
        ("facts", Cell::texts(&decision.facts)),
        ("marks", Cell::Shared(decision.marks.iter().map(mark).collect())),
    ]
}

fn mark(mark: &wire::Mark) -> Value {
    let rounded = |metres: f32| (f64::from(metres) * 100.0).round() / 100.0;
    let place = |place: Option<wire::Place>| place.map_or([0.0; 2], |place| [place.x, place.z].map(rounded));
    let at = place(mark.place);
    match mark.kind() {
        wire::mark::Kind::Circle => json!({ "at": at, "radius": rounded(mark.radius) }),
        wire::mark::Kind::Line => json!({ "at": at, "end": place(mark.end) }),
        wire::mark::Kind::Text => json!({ "at": at, "text": printable(&mark.text) }),
    }
}
