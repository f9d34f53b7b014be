//! Lays out a diagram's lanes and rows, and writes them as SVG.

use super::Row;
use crate::markup::{colour, escaped, shortened};

/// The lanes' names are given again after this many rows.
const ROWS_PER_PAGE: usize = 25;
const LABEL_COLUMNS: usize = 78;
/// In pixels, as are all that follow.
const LABEL_WIDTH: usize = 580;
const LANE_WIDTH: usize = 104;
const ROW_HEIGHT: usize = 34;
const NOTE_HEIGHT: usize = 18;
const MARGIN: usize = 70;

const MISSED_COLOUR: &str = "#c1121f";
/// Inside a page this applies to the whole page, so each rule names the diagram.
const STYLE: &str = ".sequence .said{paint-order:stroke;stroke:#fff;stroke-width:4px}\
.sequence text{font:12px ui-monospace,Menlo,Consolas,monospace;fill:#1c2430}\
.sequence .lane{font-weight:bold;fill:#fff;text-anchor:middle}.sequence .time{fill:#6b7480;text-anchor:end}\
.sequence .heading{font-weight:bold}.sequence .unheard{fill:#c1121f}";

pub(super) struct Canvas<'a> {
    /// By lane: its name, its x and its colour.
    lanes: Vec<(&'a str, usize, &'static str)>,
    width: usize,
}

impl<'a> Canvas<'a> {
    /// The lanes of one association are put side by side.
    pub(super) fn new(lanes: &'a [(String, String)]) -> Self {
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

    /// `attributes` go in the `<svg>` tag, and `notes` are lines above the lanes.
    pub(super) fn draw(&self, rows: &[Row], attributes: &str, notes: &[&str]) -> String {
        let mut body = String::new();
        let mut y = 0;
        for note in notes {
            y += NOTE_HEIGHT;
            body += &format!("<text x='16' y='{y}'>{}</text>\n", escaped(note));
        }
        for page in rows.chunks(ROWS_PER_PAGE) {
            let headings = page.iter().filter(|row| row.heading.is_some()).count();
            body += &self.lifelines(y + ROW_HEIGHT / 2, page.len() + headings);
            y += ROW_HEIGHT;
            for row in page {
                if let Some(heading) = &row.heading {
                    y += ROW_HEIGHT;
                    body += &self.heading(heading, y);
                }
                y += ROW_HEIGHT;
                body += &self.arrow(row, y);
            }
        }
        let width = self.width;
        let height = y + ROW_HEIGHT;
        format!(
            "<svg{attributes} class='sequence' width='{width}' height='{height}' viewBox='0 0 {width} {height}'>\n\
             <style>{STYLE}</style>\n<rect width='100%' height='100%' fill='#fff'/>\n{body}</svg>\n"
        )
    }

    fn lifelines(&self, top: usize, rows: usize) -> String {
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

    fn heading(&self, heading: &str, y: usize) -> String {
        format!(
            "<rect y='{}' width='{}' height='22' fill='#eef1f5'/><text class='heading' x='16' y='{y}'>{}</text>\n",
            y - 15,
            self.width,
            shortened(heading, LABEL_COLUMNS),
        )
    }

    fn arrow(&self, row: &Row, y: usize) -> String {
        let (_, from, own_colour) = self.lanes[row.from];
        let colour = if row.is_unheard { MISSED_COLOUR } else { own_colour };
        let x_of = |&lane: &usize| self.lanes[lane].1;
        let ends = || row.reached.iter().chain(&row.missed).map(x_of);
        let left = ends().fold(from, usize::min);
        let right = ends().fold(from, usize::max);
        let head = |x: usize| format!("M{x} {y}l{} -4v8z", if x > from { -9 } else { 9 });
        let cross = |x: usize| {
            let path = format!("M{} {}l10 10m0 -10l-10 10", x - 5, y - 5);
            format!("<path class='missed' d='{path}' stroke='{MISSED_COLOUR}' stroke-width='2'/>")
        };
        let label = if row.is_unheard { format!("(unheard) {}", row.label) } else { row.label.clone() };
        let label_width = LABEL_WIDTH * label.chars().count().min(LABEL_COLUMNS) / LABEL_COLUMNS;
        format!(
            "<g><title>{}</title><text class='time' x='{}' y='{}'>{:.2}</text>\
             <path d='M{left} {y}H{right}' stroke='{colour}' stroke-width='1.5' stroke-dasharray='{}'/>\
             <path d='{}' fill='{colour}'/><circle cx='{from}' cy='{y}' r='4' fill='{colour}'/>\
             <text class='said{}' x='{}' y='{}'>{}</text>{}</g>\n",
            escaped(&row.raw),
            MARGIN - 8,
            y + 4,
            row.seconds,
            if row.is_reply { "5 3" } else { "none" },
            row.reached.iter().map(x_of).map(head).collect::<String>(),
            if row.is_unheard { " unheard" } else { "" },
            (left + 8).min(self.width - label_width),
            y - 8,
            shortened(&label, LABEL_COLUMNS),
            row.missed.iter().map(x_of).map(cross).collect::<String>(),
        )
    }
}
