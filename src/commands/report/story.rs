//! What a report tells, gathered in one pass over a recording.

use std::{collections::BTreeMap, sync::Arc};

use muss_protocol::{
    AgentId, AssociationId, Setting, Vec2,
    wire::{self, event::Kind},
};

use crate::inspection::{Heard, Recording, markup::colour};

/// The agents that get a row and a track. Of more, an even sample does.
const MAX_CAST: usize = 64;
/// Of a track, and of the health chart. Beyond it, every other one is dropped.
const MAX_SAMPLES: usize = 1500;
/// Of one agent's goals.
const MAX_STRETCHES: usize = 2000;
const MAX_KILLS: usize = 5000;
const MAX_GUESTS: usize = 16;

pub(super) struct Story {
    pub setting: Arc<Setting>,
    pub last_tick: u32,
    pub cast: BTreeMap<AgentId, Part>,
    /// The associations that have members of their own.
    pub teams: Vec<AssociationId>,
    pub samples: Vec<Sample>,
    pub kills: Vec<wire::Event>,
    /// What reached whom from each guest.
    pub guests: BTreeMap<String, BTreeMap<AgentId, u32>>,
    ticks_between_samples: u32,
}

#[derive(Default)]
pub(super) struct Part {
    /// Each change of goal, with its tick.
    pub goals: Vec<(u32, wire::Decision)>,
    /// The tick of its death, or of the first goal that there is no room for.
    pub end: Option<u32>,
    pub reached: BTreeMap<AgentId, u32>,
}

pub(super) struct Sample {
    pub tick: u32,
    /// By team.
    pub health: Vec<f32>,
    /// Of the cast.
    pub places: BTreeMap<AgentId, Vec2>,
}

impl Story {
    pub(super) fn read(recording: &mut Recording) -> Self {
        let mut story = Self::new(recording.setting.clone());
        let mut unsampled = None;
        while let Some(moment) = recording.next_moment() {
            story.last_tick = moment.number();
            moment.decisions.into_iter().for_each(|decision| story.add_decision(decision));
            moment
                .tick
                .events
                .into_iter()
                .filter(|event| event.kind() == Kind::Kill)
                .for_each(|kill| story.add_kill(kill));
            moment.transmissions.iter().for_each(|said| story.add_message(said));
            unsampled = moment.snapshot.or(unsampled);
            let is_due =
                story.samples.last().is_none_or(|last| story.last_tick - last.tick >= story.ticks_between_samples);
            unsampled.take_if(|_| is_due).into_iter().for_each(|snapshot| story.add_sample(&snapshot));
        }
        unsampled.into_iter().for_each(|snapshot| story.add_sample(&snapshot));
        story
    }

    fn new(setting: Arc<Setting>) -> Self {
        let members = setting.society.members();
        let cast = setting.society.agent_ids().step_by(members.len().div_ceil(MAX_CAST).max(1));
        let mut teams: Vec<_> = members.iter().map(|member| member.association).collect();
        teams.sort_unstable();
        teams.dedup();
        let (samples, kills, guests) = Default::default();
        let cast = cast.map(|agent| (agent, Part::default())).collect();
        Self { setting, last_tick: 0, cast, teams, samples, kills, guests, ticks_between_samples: 1 }
    }

    fn add_decision(&mut self, decision: wire::Decision) {
        let Some(part) = self.cast.get_mut(&AgentId(decision.agent)) else { return };
        if part.goals.len() == MAX_STRETCHES {
            part.end.get_or_insert(self.last_tick);
        } else if part.goals.last().is_none_or(|(_, last)| last.goal != decision.goal) {
            part.goals.push((self.last_tick, decision));
        }
    }

    fn add_kill(&mut self, kill: wire::Event) {
        if let Some(part) = kill.victim.and_then(|victim| self.cast.get_mut(&AgentId(victim))) {
            part.end.get_or_insert(self.last_tick);
        }
        self.kills.extend((self.kills.len() < MAX_KILLS).then_some(kill));
    }

    fn add_message(&mut self, said: &wire::Transmission) {
        let reached = match said.sender {
            Some(sender) => self.cast.get_mut(&AgentId(sender)).map(|part| &mut part.reached),
            None => {
                let name = Heard::sequenced(said, &self.setting).parameter("sender");
                let has_room = self.guests.len() < MAX_GUESTS || self.guests.contains_key(&name);
                Some(self.guests.entry(if has_room { name } else { "others".into() }).or_default())
            }
        };
        let Some(reached) = reached else { return };
        said.listeners.iter().for_each(|&listener| *reached.entry(AgentId(listener)).or_default() += 1);
    }

    fn add_sample(&mut self, snapshot: &wire::Snapshot) {
        if self.samples.len() == MAX_SAMPLES {
            self.samples = std::mem::take(&mut self.samples).into_iter().step_by(2).collect();
            self.ticks_between_samples = 2 * snapshot.tick / MAX_SAMPLES as u32;
        }
        let mut sample = Sample { tick: snapshot.tick, health: vec![0.0; self.teams.len()], places: BTreeMap::new() };
        for body in &snapshot.bodies {
            let agent = AgentId(body.agent);
            sample.health[self.team_of(agent)] += body.health.max(0.0);
            sample.places.extend(self.cast.contains_key(&agent).then_some((agent, Vec2::new(body.x, body.z))));
        }
        self.samples.push(sample);
    }

    fn team_of(&self, agent: AgentId) -> usize {
        self.teams.partition_point(|&team| team < self.setting.society[agent].association)
    }

    pub(super) fn colour_of(&self, agent: AgentId) -> &'static str {
        self.team_colour(self.team_of(agent))
    }

    /// An association that is named after a colour has it.
    pub(super) fn team_colour(&self, team: usize) -> &'static str {
        match self.setting.society[self.teams[team]].name.as_str() {
            "blue" => "#1f62c9",
            "red" => "#c9352b",
            "gold" => "#c79200",
            "green" => "#2c8a3c",
            _ => colour(team),
        }
    }

    pub(super) fn name(&self, agent: AgentId) -> &str {
        &self.setting.society[agent].name
    }
}
