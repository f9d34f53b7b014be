//! What a report shows, gathered in one pass over a recording.

use std::{collections::BTreeMap, ops::Range, sync::Arc};

use muss_laboratory::Error;
use muss_protocol::{
    AgentId, AssociationId, Setting, Vec2,
    wire::{self, event::Kind},
};

use super::{conversations::DrawnConversations, game_history::GameHistory, map::track_spacing, track::Track};
use crate::{RadioMessage, Recording, markup::colour};

/// The most agents that get a row and a track. In a larger match they are an even sample.
const MAX_SHOWN_AGENTS: usize = 64;
/// The most points on a line of the health chart. When there are more, every other one is dropped.
const MAX_SAMPLES: usize = 1500;
/// The most changes of goal that are kept for one agent.
const MAX_GOAL_CHANGES: usize = 2000;
const MAX_KILLS: usize = 5000;
const MAX_GUESTS: usize = 16;

pub(super) struct History {
    pub setting: Arc<Setting>,
    pub last_tick: u32,
    /// The agents that get a row and a track.
    pub agents: BTreeMap<AgentId, AgentHistory>,
    /// The associations that have members of their own.
    pub associations: Vec<AssociationId>,
    pub samples: Vec<Sample>,
    pub kills: Vec<wire::Event>,
    /// For each guest, how many of its messages reached each agent.
    pub guests: BTreeMap<String, BTreeMap<AgentId, u32>>,
    pub conversations: DrawnConversations,
    pub game: GameHistory,
    ticks_between_samples: u32,
}

#[derive(Default)]
pub(super) struct AgentHistory {
    /// Each change of goal, with its tick.
    pub goals: Vec<(u32, wire::Decision)>,
    /// The tick of the death that it did not come back from, or of the first goal that there is no room for.
    pub end: Option<u32>,
    /// The ticks from each of its other deaths until it came back.
    pub absences: Vec<Range<u32>>,
    pub track: Track,
    /// Its body in the last snapshot, with that snapshot's tick.
    last_seen: Option<(u32, wire::Body)>,
    /// How many of its messages reached each agent.
    pub reached: BTreeMap<AgentId, u32>,
}

impl AgentHistory {
    /// A game can take a living agent out of play, which leaves no body.
    fn leave_play(&mut self, tick: u32) {
        if let Some((_, body)) = &mut self.last_seen {
            body.health = 0.0;
            self.end.get_or_insert(tick);
        }
    }

    fn follow(&mut self, body: &wire::Body, tick: u32, setting: &Setting) {
        let teleports = |(then, before): (u32, wire::Body)| before.teleports_to(body, setting.seconds(tick - then));
        let was_teleported = self.last_seen.replace((tick, body.clone())).is_some_and(teleports);
        self.track.add(Vec2::new(body.x, body.z), was_teleported && setting.has_referee());
        if body.health <= 0.0 {
            self.end.get_or_insert(tick);
        } else if self.goals.len().max(self.absences.len()) < MAX_GOAL_CHANGES {
            self.absences.extend(self.end.take().map(|death| death..tick));
        }
    }
}

pub(super) struct Sample {
    pub tick: u32,
    /// The total of each of the associations.
    pub health: Vec<f32>,
}

impl History {
    pub(super) fn read(recording: &mut Recording, conversations: DrawnConversations) -> Result<Self, Error> {
        let mut history = Self::new(recording.setting().clone(), conversations);
        let mut unsampled = None;
        while let Some(moment) = recording.next_moment()? {
            history.last_tick = moment.number();
            history.game.add(&moment, &history.setting);
            if let Some(snapshot) = &moment.snapshot {
                history.follow_agents(snapshot);
            }
            for decision in moment.decisions {
                history.add_decision(decision);
            }
            for event in moment.tick.events {
                if event.kind() == Kind::Kill && history.kills.len() < MAX_KILLS {
                    history.kills.push(event);
                }
            }
            for said in &moment.transmissions {
                history.add_message(said);
            }
            unsampled = moment.snapshot.or(unsampled);
            let is_due = history
                .samples
                .last()
                .is_none_or(|last| history.last_tick - last.tick >= history.ticks_between_samples);
            if is_due && let Some(snapshot) = unsampled.take() {
                history.add_sample(&snapshot);
            }
        }
        if let Some(snapshot) = unsampled {
            history.add_sample(&snapshot);
        }
        Ok(history)
    }

    fn new(setting: Arc<Setting>, conversations: DrawnConversations) -> Self {
        let members = setting.society.members();
        let agents = setting.society.agent_ids().step_by(members.len().div_ceil(MAX_SHOWN_AGENTS).max(1));
        let mut associations: Vec<_> = members.iter().map(|member| member.association).collect();
        associations.sort_unstable();
        associations.dedup();
        let begin = || AgentHistory { track: Track::new(track_spacing(&setting)), ..AgentHistory::default() };
        let agents = agents.map(|agent| (agent, begin())).collect();
        Self {
            setting,
            last_tick: 0,
            agents,
            associations,
            samples: Vec::new(),
            kills: Vec::new(),
            guests: BTreeMap::new(),
            conversations,
            game: GameHistory::default(),
            ticks_between_samples: 1,
        }
    }

    fn add_decision(&mut self, decision: wire::Decision) {
        let Some(agent_history) = self.agents.get_mut(&AgentId(decision.agent)) else { return };
        if agent_history.goals.len() == MAX_GOAL_CHANGES {
            agent_history.end.get_or_insert(self.last_tick);
        } else if agent_history.goals.last().is_none_or(|(_, last)| last.goal != decision.goal) {
            agent_history.goals.push((self.last_tick, decision));
        }
    }

    /// A recording has a snapshot at each death and each spawn.
    fn follow_agents(&mut self, snapshot: &wire::Snapshot) {
        for (agent, agent_history) in &mut self.agents {
            match snapshot.bodies.binary_search_by_key(&agent.0, |body| body.agent) {
                Ok(index) => agent_history.follow(&snapshot.bodies[index], snapshot.tick, &self.setting),
                Err(_) => agent_history.leave_play(snapshot.tick),
            }
        }
    }

    fn add_message(&mut self, said: &wire::Transmission) {
        self.conversations.add(said, &self.setting);
        let reached = match said.sender {
            Some(sender) => self.agents.get_mut(&AgentId(sender)).map(|agent_history| &mut agent_history.reached),
            None => {
                let name = RadioMessage::sequenced(said, &self.setting).parameter("sender");
                let has_room = self.guests.len() < MAX_GUESTS || self.guests.contains_key(&name);
                Some(self.guests.entry(if has_room { name } else { "others".into() }).or_default())
            }
        };
        let Some(reached) = reached else { return };
        for &listener in &said.listeners {
            *reached.entry(AgentId(listener)).or_default() += 1;
        }
    }

    fn add_sample(&mut self, snapshot: &wire::Snapshot) {
        if self.samples.len() == MAX_SAMPLES {
            self.samples = std::mem::take(&mut self.samples).into_iter().step_by(2).collect();
            self.ticks_between_samples = 2 * snapshot.tick / MAX_SAMPLES as u32;
        }
        let mut sample = Sample { tick: snapshot.tick, health: vec![0.0; self.associations.len()] };
        for body in &snapshot.bodies {
            let association = self.setting.society[AgentId(body.agent)].association;
            sample.health[self.index_of(association)] += body.health.max(0.0);
        }
        self.samples.push(sample);
    }

    /// A side that has no members of its own gets the index of the next association that has.
    fn index_of(&self, association: AssociationId) -> usize {
        self.associations.partition_point(|&other| other < association)
    }

    pub(super) fn colour_of(&self, agent: AgentId) -> &'static str {
        self.association_colour(self.setting.society[agent].association)
    }

    /// An association that is named after a colour gets that colour.
    pub(super) fn association_colour(&self, association: AssociationId) -> &'static str {
        match self.setting.society[association].name.as_str() {
            "blue" => "#1f62c9",
            "red" => "#c9352b",
            "gold" => "#c79200",
            "green" => "#2c8a3c",
            _ => colour(self.index_of(association)),
        }
    }

    pub(super) fn name(&self, agent: AgentId) -> &str {
        &self.setting.society[agent].name
    }
}
