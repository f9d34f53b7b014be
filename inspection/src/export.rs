//! Writes a recorded match's tracks, events, messages, decisions and agents as CSV tables.

use std::{
    fmt::Display,
    fs,
    io::{self, BufWriter, Read, Seek, Write},
    path::{Path, PathBuf},
};

use muss_files::{Diagnostic, Span};
use muss_laboratory::{
    Error, Observer,
    output::{copy_to_file, csv_row},
};
use muss_protocol::{AgentId, recording::Moment, wire};
use muss_world::Summary;

use crate::{RadioMessage, Recording};

const TRACKS: &str = "tick,time,agent,association,x,y,z,facing,health,ammo,crouching,goal";
const EVENTS: &str = "tick,time,kind,agent,victim,x,y,z";
const MESSAGES: &str = "tick,time,association,performative,sender,receiver,content,reply_with,in_reply_to,listeners";
const DECISIONS: &str = "tick,time,agent,goal,rules,facts";
const AGENTS: &str = "agent,association,side,brain,alive,health,ammo,kills,shots,hits,friendly_hits,sent,received";

/// Which recording to export, and where to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    pub recording: PathBuf,
    /// By default it is the recording's name, with `-csv` in place of its extension.
    pub folder: PathBuf,
}

impl Options {
    pub fn new(recording: impl Into<PathBuf>) -> Self {
        let recording = recording.into();
        Self { folder: format!("{}-csv", recording.with_extension("").display()).into(), recording }
    }
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WrittenTable {
    pub path: PathBuf,
    /// Not counting the header.
    pub rows: u64,
}

/// Writes each table whole or not at all.
pub fn write(options: &Options, observer: &dyn Observer) -> Result<Vec<WrittenTable>, Error> {
    let mut recording = Recording::open(&options.recording, observer)?;
    let unwritable = |error: io::Error| {
        Error::from(Diagnostic::new(options.folder.display(), Span::WholeFile, format!("cannot write there: {error}")))
    };
    let mut tables = Tables::create(&options.folder).map_err(unwritable)?;
    while let Some(moment) = recording.next_moment_with_progress()? {
        tables.add_moment(&moment, &recording).map_err(unwritable)?;
    }
    tables.add_agents(&recording.summary()?, &recording).map_err(unwritable)?;
    let Tables { tracks, events, messages, decisions, agents } = tables;
    [tracks, events, messages, decisions, agents].into_iter().map(|table| table.finish().map_err(unwritable)).collect()
}

struct Tables {
    tracks: Table,
    events: Table,
    messages: Table,
    decisions: Table,
    agents: Table,
}

impl Tables {
    fn create(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        Ok(Self {
            tracks: Table::create(folder, "tracks.csv", TRACKS)?,
            events: Table::create(folder, "events.csv", EVENTS)?,
            messages: Table::create(folder, "messages.csv", MESSAGES)?,
            decisions: Table::create(folder, "decisions.csv", DECISIONS)?,
            agents: Table::create(folder, "agents.csv", AGENTS)?,
        })
    }

    fn add_moment(&mut self, moment: &Moment, recording: &Recording) -> io::Result<()> {
        let tick = moment.number();
        let society = &recording.setting().society;
        let time = format!("{:.3}", f64::from(tick) / f64::from(recording.setting().tick_rate));
        let rounded = |number: f32| format!("{number:.3}");
        for body in moment.snapshot.iter().flat_map(|snapshot| &snapshot.bodies) {
            let wire::Body { health, ammo, crouching, goal, .. } = body;
            let member = &society[AgentId(body.agent)];
            let [x, y, z, facing] = [body.x, body.y, body.z, body.facing].map(rounded);
            let association = &society[member.association].name;
            self.tracks.row(&[
                &tick,
                &time,
                &member.name,
                association,
                &x,
                &y,
                &z,
                &facing,
                health,
                ammo,
                crouching,
                goal,
            ])?;
        }
        for event in &moment.tick.events {
            let kind = event.kind().as_str_name().to_lowercase();
            let [x, y, z] = [event.x, event.y, event.z].map(rounded);
            let victim = event.victim.map_or("", |victim| recording.agent_name(victim));
            self.events.row(&[&tick, &time, &kind, &recording.agent_name(event.agent), &victim, &x, &y, &z])?;
        }
        for said in &moment.transmissions {
            self.add_message(&RadioMessage::sequenced(said, recording.setting()), tick, &time)?;
        }
        for wire::Decision { agent, goal, facts, rules, .. } in &moment.decisions {
            self.decisions.row(&[
                &tick,
                &time,
                &recording.agent_name(*agent),
                goal,
                &rules.join(" "),
                &facts.join(" "),
            ])?;
        }
        Ok(())
    }

    fn add_message(&mut self, heard: &RadioMessage, tick: u32, time: &str) -> io::Result<()> {
        let [sender, content, reply_with, in_reply_to] =
            ["sender", "content", "reply-with", "in-reply-to"].map(|keyword| heard.parameter(keyword));
        let receiver = heard.receiver();
        let listeners = heard.listeners.as_deref().unwrap_or_default().join(";");
        self.messages.row(&[
            &tick,
            &time,
            &heard.association,
            &heard.performative(),
            &sender,
            &receiver,
            &content,
            &reply_with,
            &in_reply_to,
            &listeners,
        ])
    }

    fn add_agents(&mut self, summary: &Summary, recording: &Recording) -> io::Result<()> {
        for (agent, id) in summary.agents.iter().zip(recording.setting().society.agent_ids()) {
            self.agents.row(&[
                &agent.name,
                &agent.association,
                &agent.side,
                &recording.brain_name(id),
                &agent.alive,
                &agent.health,
                &agent.ammo,
                &agent.kills,
                &agent.shots,
                &agent.hits,
                &agent.friendly_hits,
                &agent.messages_sent,
                &agent.messages_received,
            ])?;
        }
        Ok(())
    }
}

/// A crowd's tracks do not fit in memory, so rows wait in a temporary file.
struct Table {
    folder: PathBuf,
    name: &'static str,
    rows: BufWriter<fs::File>,
    count: u64,
    is_ascii: bool,
}

impl Table {
    fn create(folder: &Path, name: &'static str, headings: &str) -> io::Result<Self> {
        let mut rows = BufWriter::new(tempfile::tempfile_in(folder)?);
        writeln!(rows, "{headings}")?;
        Ok(Self { folder: folder.into(), name, rows, count: 0, is_ascii: true })
    }

    fn row(&mut self, cells: &[&dyn Display]) -> io::Result<()> {
        let row = csv_row(cells.iter().map(ToString::to_string));
        self.count += 1;
        self.is_ascii &= row.is_ascii();
        writeln!(self.rows, "{row}")
    }

    /// Puts the whole file in place.
    fn finish(self) -> io::Result<WrittenTable> {
        let mut rows = self.rows.into_inner()?;
        let path = self.folder.join(self.name);
        // Without a byte order mark, Excel takes UTF-8 for its own code page.
        let mark = if self.is_ascii { "" } else { "\u{feff}" };
        rows.rewind()?;
        copy_to_file(&path, mark.as_bytes().chain(rows))?;
        Ok(WrittenTable { path, rows: self.count })
    }
}
