//! `muss report`

mod goals;
mod health;
mod map;
mod story;
mod tables;

use std::path::PathBuf;

use clap::Args;
use muss::{Ending, Error, Summary};

use self::story::Story;
use crate::{
    inspection::{Recording, markup::escaped},
    terminal::{print, write_file},
};

const STYLE: &str = include_str!("report.css");
/// The page needs no script and no other file, so it is allowed none.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

/// Write one self-contained HTML page about a recorded match
#[derive(Args)]
#[command(after_help = "Example:\n  muss report match.mcap --out match.html")]
pub(crate) struct Report {
    /// A file from --record
    recording: PathBuf,

    /// The page to write [default: the recording's name, with .html for its ending]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Report {
    pub(super) fn run(self) -> Result<(), Error> {
        let mut recording = Recording::open(&self.recording)?;
        let out = self.out.unwrap_or_else(|| self.recording.with_extension("html"));
        if out.canonicalize().ok() == self.recording.canonicalize().ok() {
            return Err(Error::bad_input(recording.about("the report would replace it")).help("choose another --out"));
        }
        let story = Story::read(&mut recording);
        let summary = recording.summary()?;
        write_file(&out, page(&story, &summary, &recording).as_bytes())?;
        print(&muss_files::printable(&out.display().to_string()))
    }
}

fn page(story: &Story, summary: &Summary, recording: &Recording) -> String {
    let Summary { scenario, seed, seconds, ticks, radio, digest, .. } = summary;
    let (title, sent) = (escaped(&format!("{scenario}, seed {seed}: {}", outcome(summary))), radio.sent);
    let facts = format!(
        "{seconds:.1} s · {ticks} ticks · {sent} messages · digest {digest} · muss {}",
        recording.ticks.release()
    );
    let left_out = summary.agents.len() - story.cast.len();
    let crowd =
        (left_out > 0).then(|| format!("{left_out} agents have no row or track here; muss export has them all"));
    let notes = recording.flaw().into_iter().chain(crowd);
    let sections = [
        ("Result", "", tables::scoreboard(story, summary, recording)),
        ("Health over time", "The health that each association has left.", health::chart(story)),
        (
            "Tracks and kills",
            "A ring marks a start, and a cross a death. +z is up, +x left.",
            map::draw(story) + &tables::kills(story),
        ),
        (
            "Goals",
            "Point at a stretch for the rules that chose it, and the facts that they saw.",
            goals::timeline(story),
        ),
        ("Who talked to whom", "Messages from each row that reached each column.", tables::talk(story)),
    ];
    let section =
        |(heading, caption, body)| format!("<h2>{heading}</h2>\n<p>{caption}</p>\n<section>{body}</section>\n");
    format!(
        "<!doctype html>\n<html lang='en'>\n<meta charset='utf-8'>\n\
         <meta http-equiv='Content-Security-Policy' content=\"{POLICY}\">\n\
         <meta name='viewport' content='width=device-width, initial-scale=1'>\n\
         <title>{title}</title>\n<style>\n{STYLE}</style>\n<h1>{title}</h1>\n<p>{}</p>\n{}{}</html>\n",
        escaped(&facts),
        notes.map(|note| format!("<p class='note'>Note: {}.</p>\n", escaped(&note))).collect::<String>(),
        sections.map(section).concat(),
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

/// A row of colours with their names.
fn legend<'a>(entries: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    let entry = |(name, colour)| format!("<span>{}{}</span> ", swatch(colour), escaped(name));
    format!("<div class='legend'>{}</div>\n", entries.map(entry).collect::<String>())
}

fn swatch(colour: &str) -> String {
    format!("<i style='background:{colour}'></i>")
}
