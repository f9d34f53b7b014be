//! The agent nodes that are connected, and the seats that they hold.

mod exchange;

use std::{collections::BTreeMap, sync::Arc};

use muss_files::printable;
use muss_protocol::{
    AgentId, Command, Society,
    radio::Datagram,
    wire::{self, from_world::Kind},
};
use tokio::time::Instant;

use super::{
    frames,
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
    has_warned_of_multicast: bool,
}

/// What the summary of a match says about the network.
#[derive(Default)]
struct NetworkCounts {
    missed_ticks: u32,
    by_multicast: u64,
    repaired: u64,
}

pub(super) struct Node {
    /// Whether it was given multicast groups to join.
    pub has_groups: bool,
    /// Whether it reads packed percepts, and not only plain protobuf.
    pub reads_packed: bool,
    pub runs_programs: bool,
    peer: Peer,
    /// What the log calls it.
    name: String,
    /// Sorted.
    agents: Vec<AgentId>,
    is_ready: bool,
    /// It missed a deadline, and is not waited for until it answers in time again.
    is_lagging: bool,
    /// Its last answer said that multicast does not reach it.
    is_multicast_dead: bool,
    unanswered: Option<UnansweredBatch>,
    /// Its commands for the present tick, once they have come.
    answer: Option<wire::Commands>,
}

struct UnansweredBatch {
    tick: u32,
    deadline: Option<Instant>,
    /// The messages that were due with it. The node may ask for those that multicast lost.
    datagrams: Vec<Arc<Datagram>>,
}

impl Node {
    pub(super) fn new(peer: Peer, agents: Vec<AgentId>, society: &Society) -> Self {
        let first = &society[agents[0]];
        let name = if agents.len() == 1 { &first.name } else { &society[first.association].name };
        Self {
            has_groups: false,
            reads_packed: false,
            runs_programs: false,
            peer,
            name: printable(name).into_owned(),
            agents,
            is_ready: false,
            is_lagging: false,
            is_multicast_dead: false,
            unanswered: None,
            answer: None,
        }
    }

    /// The numbers of those of `agents` whose seats this node holds.
    fn held_among(&self, agents: &[AgentId]) -> Vec<u32> {
        agents.iter().filter(|agent| self.agents.binary_search(agent).is_ok()).map(|agent| agent.0).collect()
    }
}

impl Nodes {
    pub(super) fn new(plan: &Plan, local_seats: &[AgentId]) -> Self {
        let agent_count = plan.setting().society.members().len();
        Self {
            seats: Seats::new(agent_count, local_seats),
            nodes: BTreeMap::new(),
            last_moves: vec![Default::default(); agent_count],
            counts: NetworkCounts::default(),
            has_warned_of_multicast: false,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    pub(super) fn add(&mut self, id: PeerId, node: Node, token: Token) {
        self.seats.give(&node.agents, id, token);
        tracing::debug!("the node of {} joined", node.name);
        self.nodes.insert(id, node);
    }

    /// Frees a node's seats, and returns its name.
    pub(super) fn remove(&mut self, id: PeerId) -> Option<String> {
        let node = self.nodes.remove(&id)?;
        self.seats.free(&node.agents);
        Some(node.name)
    }

    pub(super) fn any_runs_programs(&self) -> bool {
        self.nodes.values().any(|node| node.runs_programs)
    }

    pub(super) fn is_lagging(&self, id: PeerId) -> bool {
        self.nodes.get(&id).is_some_and(|node| node.is_lagging)
    }

    /// Forgets the last match, and sends every node the briefing of the next.
    pub(super) fn brief(&mut self, plan: &Plan, match_number: u32) {
        self.counts = NetworkCounts::default();
        self.last_moves.fill(Default::default());
        for node in self.nodes.values_mut() {
            node.is_ready = false;
            node.is_lagging = false;
            node.unanswered = None;
            node.answer = None;
            node.peer.send(frames::briefing(plan, match_number, &node.agents));
        }
    }

    pub(super) fn mark_ready(&mut self, id: PeerId) {
        if let Some(node) = self.nodes.get_mut(&id) {
            node.is_ready = true;
        }
    }

    pub(super) fn are_ready(&self) -> bool {
        self.nodes.values().all(|node| node.is_ready)
    }

    /// Whether some node could take part in the next tick. In an unpaced match a late node does not count, because
    /// the world would otherwise race to the end of the match while that node is stuck.
    pub(super) fn any_can_play(&self, is_paced: bool) -> bool {
        self.nodes.values().any(|node| node.is_ready && (is_paced || node.unanswered.is_none()))
    }

    /// Asks for the minds of these agents at once, since no tick will bring them while the match is paused.
    pub(super) fn request_minds(&self, agents: &[AgentId]) {
        for node in self.nodes.values().filter(|node| node.is_ready && node.peer.has_caught_up()) {
            let agents = node.held_among(agents);
            if !agents.is_empty() {
                node.peer.send(Kind::Inquiry(wire::Watch { agents }));
            }
        }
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
