//! What a report shows, gathered in one pass over a recording.

use std::{collections::BTreeMap, sync::Arc};

use muss_laboratory::Error;
use muss_protocol::{
    AgentId, AssociationId, Setting, Vec2,
    wire::{self, event::Kind},
};

use super::conversations::DrawnConversations;
use crate::{RadioMessage, Recording, markup::colour};

/// The most agents that get a row and a track. In a larger match they are an even sample.
const MAX_SHOWN_AGENTS: usize = 64;
/// The most points on a track or a line of the health chart. When there are more, every other one is dropped.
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
    ticks_between_samples: u32,
}

#[derive(Default)]
pub(super) struct AgentHistory {
    /// Each change of goal, with its tick.
    pub goals: Vec<(u32, wire::Decision)>,
    /// The tick of its death, or of the first goal that there is no room for.
    pub end: Option<u32>,
    /// How many of its messages reached each agent.
    pub reached: BTreeMap<AgentId, u32>,
}

pub(super) struct Sample {
    pub tick: u32,
    /// The total of each of the associations.
    pub health: Vec<f32>,
    /// Where each shown agent was.
    pub places: BTreeMap<AgentId, Vec2>,
}

impl History {
    pub(super) fn read(recording: &mut Recording, conversations: DrawnConversations) -> Result<Self, Error> {
        let mut history = Self::new(recording.setting().clone(), conversations);
        let mut unsampled = None;
        while let Some(moment) = recording.next_moment()? {
            history.last_tick = moment.number();
            for decision in moment.decisions {
                history.add_decision(decision);
            }
            for event in moment.tick.events {
                if event.kind() == Kind::Kill {
                    history.add_kill(event);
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
        let agents = agents.map(|agent| (agent, AgentHistory::default())).collect();
        Self {
            setting,
            last_tick: 0,
            agents,
            associations,
            samples: Vec::new(),
            kills: Vec::new(),
            guests: BTreeMap::new(),
            conversations,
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

    fn add_kill(&mut self, kill: wire::Event) {
        if let Some(agent_history) = kill.victim.and_then(|victim| self.agents.get_mut(&AgentId(victim))) {
            agent_history.end.get_or_insert(self.last_tick);
        }
        if self.kills.len() < MAX_KILLS {
            self.kills.push(kill);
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
        let mut sample =
            Sample { tick: snapshot.tick, health: vec![0.0; self.associations.len()], places: BTreeMap::new() };
        for body in &snapshot.bodies {
            let agent = AgentId(body.agent);
            sample.health[self.association_index(agent)] += body.health.max(0.0);
            if self.agents.contains_key(&agent) {
                sample.places.insert(agent, Vec2::new(body.x, body.z));
            }
        }
        self.samples.push(sample);
    }

    fn association_index(&self, agent: AgentId) -> usize {
        self.associations.partition_point(|&other| other < self.setting.society[agent].association)
    }

    pub(super) fn colour_of(&self, agent: AgentId) -> &'static str {
        self.association_colour(self.association_index(agent))
    }

    /// An association that is named after a colour gets that colour.
    pub(super) fn association_colour(&self, association: usize) -> &'static str {
        match self.setting.society[self.associations[association]].name.as_str() {
            "blue" => "#1f62c9",
            "red" => "#c9352b",
            "gold" => "#c79200",
            "green" => "#2c8a3c",
            _ => colour(association),
        }
    }

    pub(super) fn name(&self, agent: AgentId) -> &str {
        &self.setting.society[agent].name
    }
}
