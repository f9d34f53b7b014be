//! A sequence diagram in SVG: a lane for each party, and time running down.

mod canvas;

use std::collections::BTreeSet;

use muss_files::FileKind;
use muss_protocol::{Society, kqml::ALL};

use self::canvas::Canvas;
use crate::RadioMessage;

pub(crate) const DIAGRAM: FileKind = FileKind::new("a diagram of muss", |start| {
    start.starts_with(b"<svg") && String::from_utf8_lossy(start).contains(".said{paint-order")
});
const MAX_ROWS: usize = 400;
const MAX_LANES: usize = 48;
pub(crate) const LEGEND: &str = "A cross marks where a message did not arrive. A dashed arrow has an :in-reply-to.";

#[derive(Default)]
pub(crate) struct Diagram {
    /// Names, each with the association in which it first appeared.
    lanes: Vec<(String, String)>,
    rows: Vec<Row>,
    /// The heading for the next row.
    heading: Option<String>,
    left_out: u64,
}

struct Row {
    heading: Option<String>,
    seconds: f64,
    from: usize,
    reached: Vec<usize>,
    missed: Vec<usize>,
    is_unheard: bool,
    is_reply: bool,
    label: String,
    raw: String,
}

impl Diagram {
    /// With a society, it also shows which members of a group missed a message to all.
    pub(crate) fn add(&mut self, heard: &RadioMessage, society: Option<&Society>) {
        let mut sender = heard.parameter("sender");
        if sender.is_empty() {
            sender = "(no sender)".into();
        }
        let can_be_drawn = self.rows.len() < MAX_ROWS && heard.message.is_ok();
        let from = if can_be_drawn { self.lane(sender, &heard.association) } else { None };
        let Some(from) = from else {
            self.left_out += 1;
            return;
        };
        let mut reached = Vec::new();
        let mut missed = Vec::new();
        for (name, has_arrived) in receivers(heard, society) {
            let lanes = if has_arrived { &mut reached } else { &mut missed };
            lanes.extend(self.lane(name, &heard.association));
        }
        self.rows.push(Row {
            heading: self.heading.take(),
            seconds: heard.seconds,
            from,
            reached,
            missed,
            is_unheard: heard.is_unheard,
            is_reply: !heard.parameter("in-reply-to").is_empty(),
            label: format!("{} {}", heard.performative(), heard.readable_content()),
            raw: heard.raw().into(),
        });
    }

    /// Puts a heading above the messages that follow.
    pub(crate) fn add_heading(&mut self, heading: String) {
        self.heading = Some(heading);
    }

    /// The lane with this name, which is added if it is new and there is room.
    fn lane(&mut self, name: String, association: &str) -> Option<usize> {
        if let Some(lane) = self.lanes.iter().position(|(known, _)| *known == name) {
            return Some(lane);
        }
        if self.lanes.len() == MAX_LANES {
            return None;
        }
        self.lanes.push((name, association.into()));
        Some(self.lanes.len() - 1)
    }

    pub(crate) fn drawn(&self) -> usize {
        self.rows.len()
    }

    pub(crate) fn left_out(&self) -> u64 {
        self.left_out
    }

    /// A whole SVG file, with a note at its top.
    pub(crate) fn file(&self, note: &str) -> String {
        Canvas::new(&self.lanes).draw(&self.rows, " xmlns='http://www.w3.org/2000/svg'", &[note, LEGEND])
    }

    /// An element for an HTML page.
    pub(crate) fn element(&self) -> String {
        Canvas::new(&self.lanes).draw(&self.rows, "", &[])
    }
}

/// Those whom a message was for, each with whether it arrived, as far as that is known. A message to all that has no
/// known receiver goes to its group.
fn receivers(heard: &RadioMessage, society: Option<&Society>) -> Vec<(String, bool)> {
    let Ok(message) = &heard.message else { return Vec::new() };
    let listeners = heard.listeners.as_deref().unwrap_or_default();
    let mut receivers: Vec<_> = listeners.iter().take(MAX_LANES).map(|name| (name.clone(), true)).collect();
    let listeners: BTreeSet<_> = listeners.iter().map(String::as_str).collect();
    let knows_listeners = heard.listeners.is_some();
    if !message.is_for(ALL) {
        for name in heard.receivers(society).filter(|name| !listeners.contains(name)) {
            let is_agent = knows_listeners && society.is_some_and(|society| society.agent_named(name).is_some());
            receivers.push((name.into(), !is_agent && !heard.is_unheard));
        }
    } else if let Some(society) = society.filter(|_| knows_listeners)
        && let Some(group) = society.association_named(&heard.association)
    {
        let members = society.audience(group).iter().map(|&agent| society[agent].name.as_str());
        let missed = members.filter(|&name| !listeners.contains(name) && message.sender() != Some(name));
        receivers.extend(missed.take(MAX_LANES).map(|name| (name.into(), false)));
    }
    if receivers.is_empty() {
        receivers.push((format!("[{}]", heard.association), !heard.is_unheard));
    }
    receivers
}
