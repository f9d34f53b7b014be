//! Writes a recorded match's tracks, events, messages, decisions and agents as CSV tables, and those of its game.

mod game;
mod table;

use std::{
    fs,
    path::{Path, PathBuf},
};

use muss_files::{Diagnostic, FileKind, Span, WriteError, decode};
use muss_laboratory::{Error, Observer};
use muss_protocol::{AgentId, recording::Moment, wire};
use muss_world::Summary;

use self::{
    game::GameTables,
    table::{Table, rounded},
};
use crate::{RadioMessage, Recording, TransmissionReader};

const TRACKS: &str = "tick,time,agent,association,x,y,z,facing,health,ammo,crouching,goal";
const EVENTS: &str = "tick,time,kind,agent,victim,x,y,z";
const MESSAGES: &str = "tick,time,association,performative,sender,receiver,content,reply_with,in_reply_to,listeners,conversation_id,term,unheard";
const DECISIONS: &str = "tick,time,agent,goal,rules,facts,marks";
const AGENTS: &str =
    "agent,association,side,brain,alive,health,ammo,kills,shots,hits,friendly_hits,sent,received,role,deaths";
/// The headings that earlier releases wrote, where they differ.
const EARLIER: [&str; 3] = [
    "tick,time,association,performative,sender,receiver,content,reply_with,in_reply_to,listeners",
    "tick,time,agent,goal,rules,facts",
    "agent,association,side,brain,alive,health,ammo,kills,shots,hits,friendly_hits,sent,received",
];
/// A spreadsheet may have saved it again, with other marks between the headings.
const TABLE: FileKind = FileKind::new("a table of muss export", |start| {
    let letters = |text: &str| text.chars().filter(char::is_ascii_alphabetic).collect::<String>();
    let found = letters(decode(start).lines().next().unwrap_or_default());
    let mut known = [TRACKS, EVENTS, MESSAGES, DECISIONS, AGENTS].into_iter().chain(game::HEADINGS).chain(EARLIER);
    known.any(|headings| found == letters(headings))
});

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

/// No table is replaced until all are whole.
pub fn write(options: &Options, observer: &dyn Observer) -> Result<Vec<WrittenTable>, Error> {
    let mut recording = Recording::open(&options.recording, observer)?;
    fs::create_dir_all(&options.folder).map_err(|error| {
        Diagnostic::new(options.folder.display(), Span::WholeFile, format!("cannot write there: {error}"))
    })?;
    let mut tables = Tables::create(&options.folder, recording.setting().game.is_some())?;
    while let Some(moment) = recording.next_moment()? {
        tables.add_moment(&moment, &recording)?;
    }
    tables.add_agents(&recording.summary()?, &recording)?;
    let Tables { tracks, events, messages, decisions, agents, game, .. } = tables;
    let of_game = game.into_iter().flat_map(GameTables::into_tables);
    let drafts = [tracks, events, messages, decisions, agents].into_iter().chain(of_game).map(Table::into_draft);
    let mut written = Vec::new();
    for (mut output, rows) in drafts.collect::<Result<Vec<_>, _>>()? {
        output.commit()?;
        written.push(WrittenTable { path: output.path().into(), rows });
    }
    Ok(written)
}

struct Tables {
    tracks: Table,
    events: Table,
    messages: Table,
    decisions: Table,
    agents: Table,
    game: Option<GameTables>,
    reader: TransmissionReader,
}

impl Tables {
    fn create(folder: &Path, has_game: bool) -> Result<Self, WriteError> {
        Ok(Self {
            tracks: Table::create(folder, "tracks.csv", TRACKS)?,
            events: Table::create(folder, "events.csv", EVENTS)?,
            messages: Table::create(folder, "messages.csv", MESSAGES)?,
            decisions: Table::create(folder, "decisions.csv", DECISIONS)?,
            agents: Table::create(folder, "agents.csv", AGENTS)?,
            game: has_game.then(|| GameTables::create(folder)).transpose()?,
            reader: TransmissionReader::default(),
        })
    }

    fn add_moment(&mut self, moment: &Moment, recording: &Recording) -> Result<(), WriteError> {
        let tick = moment.number();
        let society = &recording.setting().society;
        let time = format!("{:.3}", f64::from(tick) / f64::from(recording.setting().tick_rate));
        if let Some(game) = &mut self.game {
            game.add_moment(moment, &time, recording)?;
        }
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
            let heard = self.reader.read(said, recording.setting());
            self.add_message(&heard, tick, &time)?;
        }
        for wire::Decision { agent, goal, facts, rules, marks } in &moment.decisions {
            let marks: Vec<_> = marks.iter().map(ToString::to_string).collect();
            self.decisions.row(&[
                &tick,
                &time,
                &recording.agent_name(*agent),
                goal,
                &rules.join(" "),
                &facts.join(" "),
                &marks.join(" "),
            ])?;
        }
        Ok(())
    }

    fn add_message(&mut self, heard: &RadioMessage, tick: u32, time: &str) -> Result<(), WriteError> {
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
            &heard.parameter("conversation-id"),
            &heard.term().map(|term| term.to_string()).unwrap_or_default(),
            &heard.is_unheard,
        ])
    }

    fn add_agents(&mut self, summary: &Summary, recording: &Recording) -> Result<(), WriteError> {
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
                &agent.role.as_deref().unwrap_or_default(),
                &agent.deaths,
            ])?;
            if let Some(game) = &mut self.game {
                game.add_metrics(agent)?;
            }
        }
        Ok(())
    }
}
