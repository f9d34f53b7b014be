//! `muss export`

use std::{
    fmt::Display,
    fs,
    io::{self, BufWriter, Read, Seek, Write},
    path::{Path, PathBuf},
};

use clap::Args;
use muss::{Error, Summary};
use muss_protocol::{AgentId, recording::Moment, wire};

use crate::{
    inspection::{Heard, Recording},
    terminal::{copy_to_file, csv_row, print},
};

const TRACKS: &str = "tick,time,agent,association,x,y,z,facing,health,ammo,crouching,goal";
const EVENTS: &str = "tick,time,kind,agent,victim,x,y,z";
const MESSAGES: &str = "tick,time,association,performative,sender,receiver,content,reply_with,in_reply_to,listeners";
const DECISIONS: &str = "tick,time,agent,goal,rules,facts";
const AGENTS: &str = "agent,association,side,brain,alive,health,ammo,kills,shots,hits,friendly_hits,sent,received";

/// Write a recorded match's tracks, events, messages and decisions as CSV tables
#[derive(Args)]
#[command(after_help = "Example:\n  muss export match.mcap --out tables")]
pub(crate) struct Export {
    /// A file from --record
    recording: PathBuf,

    /// The folder to write to [default: the recording's name, with -csv for its ending]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Export {
    pub(super) fn run(self) -> Result<(), Error> {
        let mut recording = Recording::open(&self.recording)?;
        let folder = self.out.unwrap_or_else(|| format!("{}-csv", self.recording.with_extension("").display()).into());
        let unwritable =
            |error: io::Error| Error::bad_input(format!("{}: cannot write there: {error}", folder.display()));
        let mut tables = Tables::create(&folder).map_err(unwritable)?;
        while let Some(moment) = recording.next_moment() {
            tables.add_moment(&moment, &recording).map_err(unwritable)?;
        }
        tables.add_agents(&recording.summary()?, &recording).map_err(unwritable)?;
        let Tables { tracks, events, messages, decisions, agents } = tables;
        let written = [tracks, events, messages, decisions, agents].into_iter().map(Table::finish);
        written.collect::<io::Result<Vec<_>>>().map_err(unwritable)?.iter().try_for_each(|line| print(line))
    }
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
        let (tick, society) = (moment.number(), &recording.setting.society);
        let time = format!("{:.3}", f64::from(tick) / f64::from(recording.setting.tick_rate));
        let rounded = |number: f32| format!("{number:.3}");
        for body in moment.snapshot.iter().flat_map(|snapshot| &snapshot.bodies) {
            let wire::Body { health, ammo, crouching, goal, .. } = body;
            let (member, [x, y, z, facing]) =
                (&society[AgentId(body.agent)], [body.x, body.y, body.z, body.facing].map(rounded));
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
            let (kind, [x, y, z]) =
                (event.kind().as_str_name().to_lowercase(), [event.x, event.y, event.z].map(rounded));
            let victim = event.victim.map_or("", |victim| recording.name(victim));
            self.events.row(&[&tick, &time, &kind, &recording.name(event.agent), &victim, &x, &y, &z])?;
        }
        for said in &moment.transmissions {
            self.add_message(&Heard::sequenced(said, &recording.setting), tick, &time)?;
        }
        moment.decisions.iter().try_for_each(|wire::Decision { agent, goal, facts, rules }| {
            self.decisions.row(&[&tick, &time, &recording.name(*agent), goal, &rules.join(" "), &facts.join(" ")])
        })
    }

    fn add_message(&mut self, heard: &Heard, tick: u32, time: &str) -> io::Result<()> {
        let [sender, content, label, answers] =
            ["sender", "content", "reply-with", "in-reply-to"].map(|keyword| heard.parameter(keyword));
        let (group, act, receiver) = (&heard.association, heard.performative(), heard.receiver());
        let listeners = heard.listeners.as_deref().unwrap_or_default().join(";");
        self.messages.row(&[&tick, &time, group, &act, &sender, &receiver, &content, &label, &answers, &listeners])
    }

    fn add_agents(&mut self, summary: &Summary, recording: &Recording) -> io::Result<()> {
        summary.agents.iter().zip(recording.setting.society.agent_ids()).try_for_each(|(agent, id)| {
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
            ])
        })
    }
}

/// A crowd's tracks do not fit in memory, so rows wait in a file that has no name.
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
        (self.count, self.is_ascii) = (self.count + 1, self.is_ascii && row.is_ascii());
        writeln!(self.rows, "{row}")
    }

    /// Puts the whole file in place, and gives a line that says so.
    fn finish(self) -> io::Result<String> {
        let (mut rows, path) = (self.rows.into_inner()?, self.folder.join(self.name));
        // Without this mark, Excel takes UTF-8 for its own code page.
        let mark = if self.is_ascii { "" } else { "\u{feff}" };
        rows.rewind()?;
        copy_to_file(&path, mark.as_bytes().chain(rows))?;
        Ok(muss_files::printable(&format!("{}: {} rows", path.display(), self.count)).into())
    }
}
