//! Which node holds which agents.

use muss_protocol::{AgentId, wire};

use super::peer::PeerId;
use crate::Plan;

/// Proves that a node is the one that held some seats before.
pub(super) type Token = [u8; 16];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Holder {
    Nobody,
    /// The server's host.
    Local,
    Node(PeerId),
}

pub(super) struct Seats {
    holders: Vec<Holder>,
    /// Of each seat's latest node, even after it has gone.
    tokens: Vec<Option<Token>>,
}

/// Why a client is not let in.
pub(super) struct Refusal {
    pub reason: String,
    pub for_now: bool,
}

impl<T: std::fmt::Display> From<T> for Refusal {
    fn from(reason: T) -> Self {
        Self { reason: reason.to_string(), for_now: false }
    }
}

impl Seats {
    pub(super) fn new(count: usize, local: &[AgentId]) -> Self {
        let mut holders = vec![Holder::Nobody; count];
        local.iter().for_each(|agent| holders[agent.index()] = Holder::Local);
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
        agents.iter().for_each(|agent| self.holders[agent.index()] = Holder::Nobody);
    }

    /// The seats that a token stands for.
    pub(super) fn under(&self, token: Token) -> Vec<AgentId> {
        self.tokens
            .iter()
            .zip(0..)
            .filter(|(known, _)| **known == Some(token))
            .map(|(_, agent)| AgentId(agent))
            .collect()
    }

    /// The seats that a node asks for, in order. One that names none gets the next association that it `may_take`.
    pub(super) fn asked_for(
        &self,
        role: &wire::NodeRole,
        plan: &Plan,
        may_take: impl Fn(AgentId) -> bool,
    ) -> Result<Vec<AgentId>, Refusal> {
        let society = &plan.setting().society;
        let built_in = || society.agent_ids().filter(|&agent| !plan.brain(agent).is_external());
        if role.associations.is_empty() && role.names.is_empty() {
            let free = || built_in().filter(|&agent| !self.is_taken(agent) && may_take(agent));
            let first = free().next().ok_or(Refusal { reason: "every seat is taken".into(), for_now: true })?;
            return Ok(free().filter(|&agent| society[agent].association == society[first].association).collect());
        }
        let mut agents = role.names.iter().map(|name| society.find_agent(name)).collect::<Result<Vec<_>, _>>()?;
        let mut associations: Vec<_> = role.associations.iter().collect();
        associations.sort_unstable();
        associations.dedup();
        for name in associations {
            let audience = society.audience(society.find_association(name)?);
            let before = agents.len();
            agents.extend(audience.iter().filter(|&&agent| !plan.brain(agent).is_external()));
            if agents.len() == before {
                return Err(format!("\"{name}\" has no seat but external ones, which are taken by --name").into());
            }
        }
        agents.sort_unstable();
        agents.dedup();
        Ok(agents)
    }
}
