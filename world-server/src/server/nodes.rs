//! The exchange with agent nodes: one batch out and one back each tick, and what happens when one is late.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use muss_files::printable;
use muss_protocol::{
    AgentId, Command, Commands, Delivery, Percepts, Setting, Society,
    radio::Datagram,
    wire::{self, from_world::Kind},
};
use rayon::prelude::*;
use tokio::time::Instant;

use super::{
    batches::{Batch, Batches},
    peer::{Peer, PeerId, frame},
    seats::{Holder, Seats, Token},
};
use crate::{Plan, Summary, cores};

/// How long the agents of a late node keep moving as they were.
const COASTING_SECONDS: f32 = 0.25;

pub(super) struct Nodes {
    pub seats: Seats,
    nodes: BTreeMap<PeerId, Node>,
    /// By agent: its last movement, and the tick of it.
    last_moves: Vec<(Command, u32)>,
    tally: Tally,
    has_warned_of_multicast: bool,
}

#[derive(Default)]
struct Tally {
    missed_ticks: u32,
    by_multicast: u64,
    repaired: u64,
}

struct Node {
    peer: Peer,
    /// For the log.
    name: String,
    agents: Vec<AgentId>,
    is_ready: bool,
    /// It missed a deadline, and is not waited for until it answers in time again.
    is_lagging: bool,
    has_no_groups: bool,
    /// It reads packed percepts.
    unpacks: bool,
    wants_texts: bool,
    outstanding: Option<Outstanding>,
    answer: Option<wire::Commands>,
}

/// What a node can take, beyond plain protobuf.
pub(super) struct Abilities {
    pub has_groups: bool,
    pub unpacks: bool,
}

struct Outstanding {
    tick: u32,
    deadline: Option<Instant>,
    datagrams: Vec<Arc<Datagram>>,
}

impl Nodes {
    pub(super) fn new(plan: &Plan, local: &[AgentId]) -> Self {
        let agents = plan.setting().society.members().len();
        Self {
            seats: Seats::new(agents, local),
            nodes: BTreeMap::new(),
            last_moves: vec![Default::default(); agents],
            tally: Tally::default(),
            has_warned_of_multicast: false,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    pub(super) fn admit(
        &mut self,
        id: PeerId,
        peer: Peer,
        agents: Vec<AgentId>,
        token: Token,
        Abilities { has_groups, unpacks }: Abilities,
        society: &Society,
    ) {
        self.seats.give(&agents, id, token);
        let first = &society[agents[0]];
        let name = if agents.len() == 1 { &first.name } else { &society[first.association].name };
        let name = printable(name).into_owned();
        tracing::debug!("the node of {name} joined");
        let (is_ready, is_lagging, has_no_groups) = (false, false, !has_groups);
        let (wants_texts, outstanding, answer) = (has_no_groups, None, None);
        self.nodes.insert(
            id,
            Node { peer, name, agents, is_ready, is_lagging, has_no_groups, unpacks, wants_texts, outstanding, answer },
        );
    }

    /// Frees a node's seats, and gives its name.
    pub(super) fn remove(&mut self, id: PeerId) -> Option<String> {
        let node = self.nodes.remove(&id)?;
        self.seats.free(&node.agents);
        Some(node.name)
    }

    pub(super) fn is_lagging(&self, id: PeerId) -> bool {
        self.nodes.get(&id).is_some_and(|node| node.is_lagging)
    }

    pub(super) fn brief(&mut self, plan: &Plan, match_number: u32) {
        self.tally = Tally::default();
        self.last_moves.fill(Default::default());
        for node in self.nodes.values_mut() {
            (node.is_ready, node.is_lagging, node.outstanding, node.answer) = (false, false, None, None);
            node.peer.send(briefing(plan, match_number, &node.agents));
        }
    }

    pub(super) fn mark_ready(&mut self, id: PeerId) {
        self.nodes.entry(id).and_modify(|node| node.is_ready = true);
    }

    pub(super) fn are_ready(&self) -> bool {
        self.nodes.values().all(|node| node.is_ready)
    }

    /// Whether a tick is worth playing. An unpaced world would finish the match while a node is stuck.
    pub(super) fn any_present(&self, is_paced: bool) -> bool {
        self.nodes.values().any(|node| node.is_ready && (is_paced || node.outstanding.is_none()))
    }

    pub(super) fn send(
        &mut self,
        percepts: &Percepts,
        batches: &mut Batches,
        society: &Society,
        match_number: u32,
        deadline: Option<Instant>,
    ) {
        let nodes = self.nodes.iter_mut().filter(|(_, node)| node.is_ready && node.outstanding.is_none());
        let nodes: Vec<_> = nodes.filter_map(|(&id, node)| Some((node, batches.take(Holder::Node(id))?))).collect();
        let write = |(node, batch): &(&mut Node, Batch)| {
            let news = wire::Percepts {
                match_number,
                tick: percepts.tick,
                due: batch.deliveries.iter().map(|delivery| node.announce(delivery)).collect(),
                watched: node.own(&percepts.watched),
                explain: percepts.explain,
                ..batch.to_wire(node.unpacks, society)
            };
            frame(Kind::Percepts(news))
        };
        let frames: Vec<_> = match cores::is_worth_sharing(batches.agents.len()) {
            true => nodes.par_iter().map(write).collect(),
            false => nodes.iter().map(write).collect(),
        };
        for ((node, batch), frame) in nodes.into_iter().zip(frames) {
            node.peer.send_encoded(frame);
            let datagrams = batch.deliveries.iter().map(|delivery| delivery.datagram.clone()).collect();
            node.outstanding = Some(Outstanding { tick: percepts.tick, deadline, datagrams });
        }
    }

    pub(super) fn owe_answers(&self) -> bool {
        self.nodes.values().any(|node| node.outstanding.is_some() && !node.is_lagging)
    }

    pub(super) fn repair(&self, id: PeerId, request: &wire::Repair) {
        let Some(Node { peer, outstanding: Some(outstanding), .. }) = self.nodes.get(&id) else { return };
        let hashes: BTreeSet<_> = request.hashes.iter().map(Vec::as_slice).collect();
        let asked = outstanding.datagrams.iter().filter(|datagram| hashes.contains(&datagram.hash()[..]));
        peer.send(Kind::Repaired(wire::Repaired { texts: asked.map(|datagram| datagram.text().into()).collect() }));
    }

    pub(super) fn take_answer(&mut self, id: PeerId, answer: wire::Commands, tick: u32) {
        let Some(node) = self.nodes.get_mut(&id) else { return };
        let Some(outstanding) = node.outstanding.take_if(|outstanding| outstanding.tick == answer.tick) else { return };
        if node.is_lagging && outstanding.deadline.is_none_or(|deadline| Instant::now() <= deadline) {
            node.is_lagging = false;
            tracing::info!("the node of {} is back in time at tick {tick}", node.name);
        }
        node.wants_texts = answer.multicast_dead || node.has_no_groups;
        if answer.multicast_dead && !node.has_no_groups && !std::mem::replace(&mut self.has_warned_of_multicast, true) {
            tracing::warn!("multicast does not reach the node of {}, so the link carries its radio", node.name);
        }
        let by_multicast = outstanding.datagrams.len().min(answer.by_multicast as usize);
        self.tally.by_multicast += by_multicast as u64;
        self.tally.repaired += (outstanding.datagrams.len() - by_multicast) as u64;
        node.answer = (answer.tick == tick).then_some(answer);
    }

    /// Adds the answers to `commands`, and stands in for those that did not come.
    pub(super) fn collect(&mut self, (now, asked): (u32, &[AgentId]), setting: &Setting, commands: &mut Commands) {
        let late: BTreeSet<_> =
            self.nodes.iter().filter(|(_, node)| node.answer.is_none()).map(|(&id, _)| id).collect();
        let is_answered = |agent| match self.seats.holder(agent) {
            Holder::Nobody => false,
            Holder::Local => true,
            Holder::Node(id) => !late.contains(&id),
        };
        let silent: Vec<_> = asked.iter().copied().filter(|&agent| !is_answered(agent)).collect();
        for (&id, node) in &mut self.nodes {
            if let Some(answer) = node.answer.take() {
                commands.absorb(answer, |agent| self.seats.holder(agent) == Holder::Node(id));
            } else if node.outstanding.is_some() && !std::mem::replace(&mut node.is_lagging, true) {
                tracing::warn!("the node of {} missed the deadline at tick {now}", node.name);
            }
        }
        for &(agent, Command { forward, right, crouch, .. }) in &commands.commands {
            self.last_moves[agent.index()] = (Command { forward, right, crouch, ..Command::default() }, now);
        }
        self.tally.missed_ticks += u32::from(!silent.is_empty());
        for agent in silent {
            let (last_move, tick) = self.last_moves[agent.index()];
            if now - tick <= setting.ticks(COASTING_SECONDS) {
                commands.commands.push((agent, last_move));
            }
        }
    }

    /// Asks for the minds of these agents now, for a viewer of a paused match.
    pub(super) fn inquire(&self, agents: &[AgentId]) {
        for node in self.nodes.values().filter(|node| node.is_ready && node.peer.has_caught_up()) {
            let agents = node.own(agents);
            if !agents.is_empty() {
                node.peer.send(Kind::Inquiry(wire::Watch { agents }));
            }
        }
    }

    pub(super) fn count_into(&self, summary: &mut Summary) {
        summary.missed_ticks = self.tally.missed_ticks;
        summary.radio.by_multicast = self.tally.by_multicast;
        summary.radio.repaired = self.tally.repaired;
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

impl Node {
    fn own(&self, agents: &[AgentId]) -> Vec<u32> {
        agents.iter().filter(|agent| self.agents.binary_search(agent).is_ok()).map(|agent| agent.0).collect()
    }

    fn announce(&self, delivery: &Delivery) -> wire::Due {
        wire::Due {
            association: delivery.association.0,
            hash: delivery.datagram.hash().into(),
            deaf: self.own(&delivery.deaf),
            text: if self.wants_texts { delivery.datagram.text().into() } else { String::new() },
        }
    }
}

pub(super) fn briefing(plan: &Plan, match_number: u32, agents: &[AgentId]) -> Kind {
    Kind::Briefing((&plan.briefing(match_number, agents.iter().copied())).into())
}
