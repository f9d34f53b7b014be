//! Which node holds which agents.

use muss_protocol::{AgentId, wire};

use super::peer::PeerId;
use crate::Plan;

/// A secret with which a node that reconnects proves that it held its seats before.
pub(super) type Token = [u8; 16];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Holder {
    Nobody,
    /// The program that runs the server plays the seat.
    Local,
    Node(PeerId),
}

pub(super) struct Seats {
    holders: Vec<Holder>,
    /// The token of each seat's latest node. It is kept after that node has gone.
    tokens: Vec<Option<Token>>,
}

/// Why a client is not let in.
pub(super) struct Refusal {
    pub reason: String,
    /// Whether trying again later may succeed.
    pub for_now: bool,
}

impl Refusal {
    pub(super) fn for_now(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), for_now: true }
    }
}

impl<T: std::fmt::Display> From<T> for Refusal {
    fn from(reason: T) -> Self {
        Self { reason: reason.to_string(), for_now: false }
    }
}

impl Seats {
    pub(super) fn new(count: usize, local: &[AgentId]) -> Self {
        let mut holders = vec![Holder::Nobody; count];
        for agent in local {
            holders[agent.index()] = Holder::Local;
        }
        Self { holders, tokens: vec![None; count] }
    }

    pub(super) fn holder(&self, agent: AgentId) -> Holder {
        self.holders.get(agent.index()).copied().unwrap_or(Holder::Nobody)
    }

    pub(super) fn is_taken(&self, agent: AgentId) -> bool {
        self.holder(agent) != Holder::Nobody
    }

    pub(super) fn give(&mut self, agents: &[AgentId], node: PeerId, token: Token) {
        for agent in agents {
            self.holders[agent.index()] = Holder::Node(node);
            self.tokens[agent.index()] = Some(token);
        }
    }

    pub(super) fn free(&mut self, agents: &[AgentId]) {
        for agent in agents {
            self.holders[agent.index()] = Holder::Nobody;
        }
    }

    /// The seats that were last given out with this token.
    pub(super) fn with_token(&self, token: Token) -> Vec<AgentId> {
        self.tokens
            .iter()
            .zip(0..)
            .filter(|(known, _)| **known == Some(token))
            .map(|(_, agent)| AgentId(agent))
            .collect()
    }

    /// The seats that a node asks for, sorted. A node that names none gets the free seats of the first association
    /// in which it `may_take` one, or else those that it `may_take_over`.
    pub(super) fn requested_by(
        &self,
        role: &wire::NodeRole,
        plan: &Plan,
        may_take: impl Fn(AgentId) -> bool,
        may_take_over: impl Fn(AgentId) -> bool,
    ) -> Result<Vec<AgentId>, Refusal> {
        let society = &plan.setting().society;
        let built_in = || society.agent_ids().filter(|&agent| !plan.brain(agent).is_external());
        if role.associations.is_empty() && role.names.is_empty() {
            let mut seats: Vec<_> = built_in().filter(|&agent| !self.is_taken(agent) && may_take(agent)).collect();
            if seats.is_empty() {
                seats.extend(built_in().filter(|&agent| may_take_over(agent)));
            }
            let first = *seats.first().ok_or(Refusal::for_now("every seat is taken"))?;
            seats.retain(|&agent| society[agent].association == society[first].association);
            return Ok(seats);
        }
        let mut agents = role.names.iter().map(|name| society.find_agent(name)).collect::<Result<Vec<_>, _>>()?;
        let mut associations: Vec<_> = role.associations.iter().collect();
        associations.sort_unstable();
        associations.dedup();
        for name in associations {
            let members = society.audience(society.find_association(name)?);
            let before = agents.len();
            agents.extend(members.iter().filter(|&&agent| !plan.brain(agent).is_external()));
            if agents.len() == before {
                return Err(format!("\"{name}\" has no seat but external ones, which are taken by --name").into());
            }
        }
        agents.sort_unstable();
        agents.dedup();
        Ok(agents)
    }
}
