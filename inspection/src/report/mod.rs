//! Writes one self-contained HTML page about a recorded match.

mod conversations;
mod goals;
mod health;
mod history;
mod legend;
mod map;
mod tables;
mod time_axis;

use std::path::PathBuf;

use muss_files::{FileKind, Output, decode};
use muss_laboratory::{Error, Observer};
use muss_world::{Ending, Summary};

use self::{conversations::DrawnConversations, history::History};
use crate::{Recording, diagram::LEGEND, markup::escaped};

const REPORT: FileKind = FileKind::new("a report of muss", |start| {
    let page = decode(start);
    page.starts_with("<!doctype html>") && page.contains(POLICY)
});
const STYLE: &str = include_str!("report.css");
/// The page needs no script and no other file, so it is allowed none.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

/// Which recording to report on, and where the page goes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    pub recording: PathBuf,
    /// By default it is the recording's name, with the extension `.html`.
    pub out: PathBuf,
    /// The conversations to draw, each by its `:conversation-id` or `:reply-with`. By default the first ones are.
    pub conversations: Vec<String>,
}

impl Options {
    pub fn new(recording: impl Into<PathBuf>) -> Self {
        let recording = recording.into();
        Self { out: recording.with_extension("html"), recording, conversations: Vec::new() }
    }
}

/// Writes the page whole or not at all.
pub fn write(options: &Options, observer: &dyn Observer) -> Result<(), Error> {
    let mut recording = Recording::open(&options.recording, observer)?;
    if options.out.canonicalize().ok() == options.recording.canonicalize().ok() {
        return Err(recording.diagnostic("the report would replace it").help("choose another --out").into());
    }
    let mut output = Output::claim(&options.out, REPORT)?;
    let history = History::read(&mut recording, DrawnConversations::new(&options.conversations))?;
    history.conversations.check(&recording)?;
    let summary = recording.summary()?;
    Ok(output.write(page(&history, &summary, &recording).as_bytes())?)
}

fn page(history: &History, summary: &Summary, recording: &Recording) -> String {
    let Summary { scenario, seed, seconds, ticks, radio, digest, .. } = summary;
    let title = escaped(&format!("{scenario}, seed {seed}: {}", outcome(summary)));
    let sent = radio.sent;
    let facts = format!(
        "{seconds:.1} s · {ticks} ticks · {sent} messages · digest {digest} · muss {}",
        recording.reader().release()
    );
    let left_out = summary.agents.len() - history.agents.len();
    let mut notes = Vec::from_iter(recording.flaw());
    if left_out > 0 {
        notes.push(format!("{left_out} agents have no row or track here; muss export has them all"));
    }
    let sections = [
        ("Result", "", tables::scoreboard(history, summary, recording)),
        ("Health over time", "The health that each association has left.", health::chart(history)),
        (
            "Tracks and kills",
            "A ring marks a start, and a cross a death. +z is up, +x left.",
            map::draw(history) + &tables::kills(history),
        ),
        (
            "Goals",
            "Point at a stretch for the rules that chose it, and the facts that they saw.",
            goals::timeline(history),
        ),
        ("Who talked to whom", "Messages from each row that reached each column.", tables::talk(history)),
    ];
    let conversations = history.conversations.section().map(|body| ("Conversations", LEGEND, body));
    let section =
        |(heading, caption, body)| format!("<h2>{heading}</h2>\n<p>{caption}</p>\n<section>{body}</section>\n");
    format!(
        "<!doctype html>\n<html lang='en'>\n<meta charset='utf-8'>\n\
         <meta http-equiv='Content-Security-Policy' content=\"{POLICY}\">\n\
         <meta name='viewport' content='width=device-width, initial-scale=1'>\n\
         <title>{title}</title>\n<style>\n{STYLE}</style>\n<h1>{title}</h1>\n<p>{}</p>\n{}{}</html>\n",
        escaped(&facts),
        notes.iter().map(|note| format!("<p class='note'>Note: {}.</p>\n", escaped(note))).collect::<String>(),
        sections.into_iter().chain(conversations).map(section).collect::<String>(),
    )
}

fn outcome(summary: &Summary) -> String {
    match (summary.ended, &summary.winner) {
        (Ending::Victory, Some(winner)) => format!("victory for {winner}"),
        (Ending::Victory, None) => "nobody is left".into(),
        (Ending::TimeLimit, _) => "no winner in time".into(),
        (Ending::Ticks | Ending::Interrupted, _) => "stopped before its end".into(),
    }
}
