//! A sequence diagram in SVG: a lane for each party, and time running down.

use muss_files::FileKind;
use muss_laboratory::{Notice, Observer};
use muss_protocol::kqml::{ALL, Value};

use crate::{
    RadioMessage,
    markup::{colour, escaped, shortened},
};

pub(super) const DIAGRAM: FileKind = FileKind::new("a diagram of muss", |start| {
    start.starts_with(b"<svg") && String::from_utf8_lossy(start).contains(".said{paint-order")
});
const MAX_ROWS: usize = 400;
const MAX_LANES: usize = 48;
/// The lanes' names are given again after this many rows.
const ROWS_PER_PAGE: usize = 25;
const LABEL_COLUMNS: usize = 78;
/// In pixels, as are all that follow.
const LABEL_WIDTH: usize = 580;
const LANE_WIDTH: usize = 104;
const ROW_HEIGHT: usize = 34;
const MARGIN: usize = 70;

const STYLE: &str = "text{font:12px ui-monospace,Menlo,Consolas,monospace;fill:#1c2430}\
.lane{font-weight:bold;fill:#fff;text-anchor:middle}.time{fill:#6b7480;text-anchor:end}\
.said{paint-order:stroke;stroke:#fff;stroke-width:4px}";

#[derive(Default)]
pub(super) struct Diagram {
    /// Names, each with the association in which it first appeared.
    lanes: Vec<(String, String)>,
    rows: Vec<Row>,
    left_out: u64,
}

struct Row {
    seconds: f64,
    from: usize,
    to: Vec<usize>,
    performative: String,
    content: String,
    is_reply: bool,
    raw: String,
}

impl Diagram {
    pub(super) fn add(&mut self, heard: &RadioMessage) {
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
        let to = receivers(heard).into_iter().filter_map(|name| self.lane(name, &heard.association)).collect();
        self.rows.push(Row {
            seconds: heard.seconds,
            from,
            to,
            performative: heard.performative().into(),
            content: heard.parameter("content"),
            is_reply: !heard.parameter("in-reply-to").is_empty(),
            raw: heard.raw().into(),
        });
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

    pub(super) fn finish(self, observer: &dyn Observer) -> String {
        let mut note = format!("{} messages. A dashed arrow is a reply.", self.rows.len());
        if self.left_out > 0 {
            note += &format!(" {} more are left out: choose some with --since, --until or --from.", self.left_out);
            observer.notice(Notice::warning(format!("the diagram has {note}")));
        }
        let canvas = Canvas::new(&self.lanes);
        let mut body = String::new();
        let mut y = ROW_HEIGHT;
        for page in self.rows.chunks(ROWS_PER_PAGE) {
            body += &canvas.heading(y + ROW_HEIGHT / 2, page.len());
            y += ROW_HEIGHT;
            for row in page {
                y += ROW_HEIGHT;
                body += &canvas.arrow(row, y);
            }
        }
        let width = canvas.width;
        let height = y + ROW_HEIGHT;
        format!(
            "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' viewBox='0 0 {width} {height}'>\n\
             <style>{STYLE}</style>\n<rect width='100%' height='100%' fill='#fff'/>\n\
             <text x='16' y='24'>{note}</text>\n{body}</svg>\n"
        )
    }
}

/// The agents that a message reached or, if none are known, those that it names. A message to all goes to its group.
fn receivers(heard: &RadioMessage) -> Vec<String> {
    let mut names = heard.listeners.clone().unwrap_or_default();
    if names.is_empty() {
        names = match heard.message.as_ref().ok().and_then(|message| message.get("receiver")) {
            Some(Value::List(values)) => values.iter().filter_map(Value::as_text).map(Into::into).collect(),
            _ => vec![heard.receiver()],
        };
    }
    let is_group = |name: &String| name.eq_ignore_ascii_case(ALL);
    names.into_iter().map(|name| if is_group(&name) { format!("[{}]", heard.association) } else { name }).collect()
}

struct Canvas<'a> {
    /// By lane: its name, its x and its colour.
    lanes: Vec<(&'a str, usize, &'static str)>,
    width: usize,
}

impl<'a> Canvas<'a> {
    /// The lanes of one association are put side by side.
    fn new(lanes: &'a [(String, String)]) -> Self {
        let mut order: Vec<_> = lanes.iter().map(|(name, association)| (association, name)).collect();
        order.sort_unstable();
        let mut associations: Vec<_> = order.iter().map(|&(association, _)| association).collect();
        associations.dedup();
        let place = |(name, association): &'a (String, String)| {
            let column = order.partition_point(|&other| other < (association, name));
            let association_index = associations.partition_point(|&other| other < association);
            (name.as_str(), MARGIN + LANE_WIDTH / 2 + column * LANE_WIDTH, colour(association_index))
        };
        let width = MARGIN + (lanes.len() * LANE_WIDTH).max(LABEL_WIDTH + 2 * LANE_WIDTH) + LANE_WIDTH / 4;
        Self { lanes: lanes.iter().map(place).collect(), width }
    }

    fn heading(&self, top: usize, rows: usize) -> String {
        let lane = |&(name, x, colour): &(&str, usize, &str)| {
            format!(
                "<path d='M{x} {top}v{}' stroke='#d5d9df'/><rect x='{}' y='{top}' width='{}' height='22' rx='4' \
                 fill='{colour}'/><text class='lane' x='{x}' y='{}'>{}</text>\n",
                (rows + 1) * ROW_HEIGHT,
                x - LANE_WIDTH / 2 + 4,
                LANE_WIDTH - 8,
                top + 15,
                shortened(name, 12),
            )
        };
        self.lanes.iter().map(lane).collect()
    }

    fn arrow(&self, row: &Row, y: usize) -> String {
        let (_, from, colour) = self.lanes[row.from];
        let ends = || row.to.iter().map(|&lane| self.lanes[lane].1);
        let left = ends().fold(from, usize::min);
        let right = ends().fold(from, usize::max);
        let head = |x: usize| format!("M{x} {y}l{} -4v8z", if x > from { -9 } else { 9 });
        let label = format!("{} {}", row.performative, row.content);
        let label_width = LABEL_WIDTH * label.chars().count().min(LABEL_COLUMNS) / LABEL_COLUMNS;
        format!(
            "<g><title>{}</title><text class='time' x='{}' y='{}'>{:.2}</text>\
             <path d='M{left} {y}H{right}' stroke='{colour}' stroke-width='1.5' stroke-dasharray='{}'/>\
             <path d='{}' fill='{colour}'/><circle cx='{from}' cy='{y}' r='4' fill='{colour}'/>\
             <text class='said' x='{}' y='{}'>{}</text></g>\n",
            escaped(&row.raw),
            MARGIN - 8,
            y + 4,
            row.seconds,
            if row.is_reply { "5 3" } else { "none" },
            ends().map(head).collect::<String>(),
            (left + 8).min(self.width - label_width),
            y - 8,
            shortened(&label, LABEL_COLUMNS),
        )
    }
}
