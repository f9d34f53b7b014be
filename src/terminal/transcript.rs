//! Messages as aligned lines for a terminal.

use clap::builder::styling::{AnsiColor, Style};
use muss_files::printable;
use muss_inspection::RadioMessage;
use muss_protocol::Society;
use unicode_width::UnicodeWidthStr;

/// A longer name shifts only its own line, and does not widen its column.
const MAX_COLUMN_WIDTH: usize = 20;
/// Associations beyond this many share the first colour.
const MAX_COLOURED: usize = 256;
const COLOURS: [AnsiColor; 6] =
    [AnsiColor::Cyan, AnsiColor::Yellow, AnsiColor::Magenta, AnsiColor::Green, AnsiColor::Blue, AnsiColor::BrightRed];

pub(crate) struct Transcript {
    is_coloured: bool,
    /// The widths of the columns for the association, the sender, the receiver and the performative.
    widths: [usize; 4],
    /// In the order in which they were first heard, which decides their colours.
    associations: Vec<String>,
}

impl Transcript {
    /// With a society, the columns are wide enough from the first line on.
    pub(crate) fn new(society: Option<&Society>, is_terminal: bool) -> Self {
        let widest =
            |names: Vec<&String>| names.iter().map(|name| name.width()).max().unwrap_or(0).min(MAX_COLUMN_WIDTH);
        let groups = society
            .map_or(8, |society| widest(society.associations().iter().map(|association| &association.name).collect()));
        let agents =
            society.map_or(10, |society| widest(society.members().iter().map(|member| &member.name).collect()));
        let is_coloured = is_terminal && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        Self { is_coloured, widths: [groups, agents, agents, "achieve".len()], associations: Vec::new() }
    }

    pub(crate) fn line(&mut self, heard: &RadioMessage) -> String {
        let colour = self.colour_of(&heard.association);
        let dim = Style::new().dimmed();
        let time = self.paint(&format!("{:8.2}", heard.seconds), dim);
        let association = self.cell(0, &heard.association, colour);
        if let Err(reason) = &heard.message {
            let from = heard.source.map(|source| format!(" from {source}")).unwrap_or_default();
            let complaint = self.paint(&format!("malformed{from}: {reason}:"), AnsiColor::Red.on_default());
            return format!("{time}  {association}  {complaint} {}", printable(&heard.raw()));
        }
        let sender = self.cell(1, &heard.parameter("sender"), colour.bold());
        let receiver = self.cell(2, &heard.receiver(), colour);
        let performative = self.cell(3, heard.performative(), style_of(heard.performative()));
        let content = heard.readable_content();
        let mut line = format!("{time}  {association}  {sender} > {receiver}  {performative}  {}", printable(&content));
        for keyword in ["conversation-id", "in-reply-to", "reply-with"] {
            let label = heard.parameter(keyword);
            if !label.is_empty() {
                line += &self.paint(&format!("  :{keyword} {label}"), dim);
            }
        }
        if heard.fipa_act.is_some() {
            line += &self.paint("  (FIPA)", dim);
        }
        if heard.is_unheard {
            line += &self.paint("  (unheard)", AnsiColor::Red.on_default());
        }
        line
    }

    fn colour_of(&mut self, association: &str) -> Style {
        let mut index = self.associations.iter().position(|known| known == association);
        if index.is_none() && self.associations.len() < MAX_COLOURED {
            index = Some(self.associations.len());
            self.associations.push(association.into());
        }
        COLOURS[index.unwrap_or(0) % COLOURS.len()].on_default()
    }

    fn cell(&mut self, column: usize, text: &str, style: Style) -> String {
        let width = printable(text).width();
        if width <= MAX_COLUMN_WIDTH {
            self.widths[column] = self.widths[column].max(width);
        }
        self.paint(text, style) + &" ".repeat(self.widths[column].saturating_sub(width))
    }

    fn paint(&self, text: &str, style: Style) -> String {
        if self.is_coloured { format!("{style}{}{style:#}", printable(text)) } else { printable(text).into() }
    }
}

fn style_of(performative: &str) -> Style {
    match performative {
        "tell" | "inform" => Style::new(),
        "sorry" | "error" | "failure" | "not-understood" => AnsiColor::Red.on_default().bold(),
        _ => Style::new().bold(),
    }
}
