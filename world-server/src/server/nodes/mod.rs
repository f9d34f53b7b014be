//! The agent nodes that are connected, and the seats that they hold.

mod exchange;
mod log;
mod node;
mod takeover;
mod trimming;
mod waiting;

use std::collections::{BTreeMap, BTreeSet};

use muss_protocol::{
    AgentId, AssociationId, Command, link,
    wire::{self, from_world::Kind},
};

pub(super) use self::{log::LineLimit, node::Node};
use self::{log::NodeLog, trimming::Quotas, waiting::Waiting};
use super::{
    Options, frames,
    keys::Grant,
    peer::{Peer, PeerId},
    seats::{Seats, Token},
};
use crate::{Plan, Summary};

pub(super) struct Nodes {
    pub seats: Seats,
    nodes: BTreeMap<PeerId, Node>,
    /// For each agent: the movement of its last command, and the tick of that command.
    last_moves: Vec<(Command, u32)>,
    counts: NetworkCounts,
    waiting: Waiting,
    quotas: Quotas,
    log: NodeLog,
    has_warned_of_multicast: bool,
    /// The sides that have been named in this match for passing a quota.
    sides_past_quota: BTreeSet<AssociationId>,
}

/// What the summary of a match says about the network.
#[derive(Default)]
struct NetworkCounts {
    missed_ticks: u32,
    by_multicast: u64,
    repaired: u64,
}

impl Nodes {
    pub(super) fn new(plan: &Plan, options: &Options) -> Self {
        let agent_count = plan.setting().society.members().len();
        Self {
            seats: Seats::new(agent_count, &options.local_seats),
            nodes: BTreeMap::new(),
            last_moves: vec![Default::default(); agent_count],
            counts: NetworkCounts::default(),
            waiting: Waiting::new(options),
            quotas: Quotas::new(agent_count),
            log: NodeLog::default(),
            has_warned_of_multicast: false,
            sides_past_quota: BTreeSet::new(),
        }
    }

    pub(super) fn count_of(&self, holder: Grant) -> usize {
        self.nodes.values().filter(|node| node.grant == holder).count()
    }

    /// Whether this peer is a node that has the operator's key, as every node has on an open world.
    pub(super) fn is_trusted(&self, id: PeerId) -> bool {
        self.nodes.get(&id).is_some_and(|node| node.grant == Grant::Operator)
    }

    pub(super) fn add(&mut self, id: PeerId, node: Node, token: Token) {
        self.seats.give(&node.agents, id, token);
        tracing::debug!("the node of {} joined", node.name);
        self.nodes.insert(id, node);
    }

    /// Frees a node's seats.
    pub(super) fn remove(&mut self, id: PeerId) -> Option<Node> {
        let mut node = self.nodes.remove(&id)?;
        self.waiting.end_wait(&mut node);
        self.seats.free(&node.agents);
        Some(node)
    }

    pub(super) fn warn_of_loss(&mut self, node: &Node, cause: &link::Error, tick: u32) {
        if self.log.allows(node) {
            tracing::warn!("the node of {} is gone at tick {tick}, and its seats are free: {cause}", node.name);
        }
    }

    /// Forgets the last match, and sends every node the briefing of the next.
    pub(super) fn brief(&mut self, plan: &Plan, match_number: u32) {
        self.counts = NetworkCounts::default();
        self.last_moves.fill(Default::default());
        self.waiting.begin_match();
        self.quotas = Quotas::new(self.last_moves.len());
        self.sides_past_quota.clear();
        for node in self.nodes.values_mut() {
            node.is_ready = false;
            node.is_lagging = false;
            node.unanswered = None;
            node.answer = None;
            node.game_told = None;
            node.peer.ask(frames::encode(frames::briefing(plan, match_number, &node.agents)));
        }
    }

    pub(super) fn mark_ready(&mut self, id: PeerId) {
        if let Some(node) = self.nodes.get_mut(&id) {
            node.is_ready = true;
        }
    }

    /// Names the nodes that have not answered their briefing, if there are any.
    pub(super) fn describe_unready(&self) -> Option<String> {
        log::describe(self.nodes.values().filter(|node| !node.is_ready))
    }

    /// Whether the match may start without the nodes that are not ready.
    pub(super) fn may_start_without_unready(&self) -> bool {
        self.nodes.values().all(|node| node.is_ready || self.waiting.is_strict_with(node))
    }

    /// Whether some node could take part in the next tick. In an unpaced match a late node does not count, because
    /// the world would otherwise race to the end of the match while that node is stuck.
    pub(super) fn any_can_play(&self, is_paced: bool) -> bool {
        self.nodes.values().any(|node| node.is_ready && (is_paced || node.unanswered.is_none()))
    }

    /// Asks for the minds of these agents at once, since no tick will bring them while the match is paused.
    pub(super) fn request_minds(&mut self, agents: &[AgentId]) {
        for node in self.nodes.values_mut().filter(|node| node.is_ready && node.peer.has_caught_up()) {
            let agents = node.held_among(agents);
            if !agents.is_empty() {
                node.inquiries = node.inquiries.saturating_add(1);
                node.peer.ask(frames::encode(Kind::Inquiry(wire::Watch { agents })));
            }
        }
    }

    /// Returns those of the minds that the node may report, and none unless it was asked.
    pub(super) fn receive_minds(&mut self, id: PeerId, mut minds: Vec<wire::MindDetail>) -> Vec<wire::MindDetail> {
        let Some(node) = self.nodes.get_mut(&id).filter(|node| node.inquiries > 0) else { return Vec::new() };
        node.inquiries -= 1;
        minds.retain(|mind| node.holds(AgentId(mind.agent)));
        minds.retain(|mind| !node.grant.is_contestant() || trimming::is_small_enough(mind));
        minds
    }

    pub(super) fn write_counts(&self, summary: &mut Summary) {
        summary.missed_ticks = self.counts.missed_ticks;
        summary.radio.by_multicast = self.counts.by_multicast;
        summary.radio.repaired = self.counts.repaired;
    }

    pub(super) fn end_match(&self, end: &wire::MatchEnd) {
        for node in self.nodes.values() {
            node.peer.send(Kind::MatchEnd(end.clone()));
        }
    }

    pub(super) fn into_peers(self) -> impl Iterator<Item = Peer> {
        self.nodes.into_values().map(|node| node.peer)
    }
}
