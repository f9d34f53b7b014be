//! The frames that several parts of the server send.

use muss_protocol::{
    AgentId, link,
    wire::{self, from_world::Kind},
};

use crate::Plan;

pub(super) fn encode(kind: Kind) -> Vec<u8> {
    link::encode(&wire::FromWorld { kind: Some(kind) })
}

/// `for_now` tells the client that trying again later may succeed.
pub(super) fn refusal(reason: String, for_now: bool) -> Kind {
    Kind::Refusal(wire::Refusal { reason, for_now })
}

/// The briefing for a client that holds the seats of `agents`.
pub(super) fn briefing(plan: &Plan, match_number: u32, agents: &[AgentId]) -> Kind {
    Kind::Briefing((&plan.briefing(match_number, agents.iter().copied())).into())
}
