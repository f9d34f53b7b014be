//! The clients that a tick never waits for: viewers, the people who play through them, and listeners to the radio.

mod viewer;

use std::collections::BTreeMap;

use muss_protocol::{
    AgentId, AssociationId, Briefing, Commands,
    wire::{self, from_world::Kind},
};
use tokio::time::Instant;
pub(super) use viewer::Viewer;

use super::{
    frames,
    keys::Grant,
    pace::Pace,
    peer::{Peer, PeerId},
};
use crate::World;

/// The most minds that one viewer may watch.
pub(super) const MAX_WATCHED: usize = 32;
/// The goal that is shown for a seat that a person plays.
const PLAYED: &str = "played";

#[derive(Default)]
pub(super) struct Spectators {
    viewers: BTreeMap<PeerId, Viewer>,
    listeners: BTreeMap<PeerId, RadioListener>,
    match_number: u32,
    chart: Option<wire::Chart>,
    /// The latest report of each watched mind, by agent.
    minds: BTreeMap<u32, wire::MindDetail>,
}

struct RadioListener {
    peer: Peer,
    grant: Grant,
    /// How many transmissions it has been too slow to take, since the last that it took.
    skipped: u32,
}

impl Spectators {
    pub(super) fn count_of(&self, holder: Grant) -> usize {
        let viewers = self.viewers.values().map(|viewer| viewer.grant);
        viewers.chain(self.listeners.values().map(|listener| listener.grant)).filter(|&grant| grant == holder).count()
    }

    pub(super) fn add_viewer(&mut self, id: PeerId, mut viewer: Viewer, world: &World, pace: &Pace) {
        viewer.add_to_game_backlog(&world.game_log());
        viewer.peer.send(viewer_briefing(world, self.match_number));
        if let Some(chart) = &self.chart {
            viewer.peer.send(Kind::Chart(chart.clone()));
        }
        self.viewers.insert(id, viewer);
        self.refresh(world, pace);
    }

    pub(super) fn add_listener(&mut self, id: PeerId, peer: Peer, grant: Grant, world: &World) {
        peer.send(frames::briefing(world.plan(), self.match_number, &[]));
        self.listeners.insert(id, RadioListener { peer, grant, skipped: 0 });
    }

    pub(super) fn remove(&mut self, id: PeerId) {
        self.viewers.remove(&id);
        self.listeners.remove(&id);
    }

    pub(super) fn viewer(&mut self, id: PeerId) -> Option<&mut Viewer> {
        self.viewers.get_mut(&id)
    }

    /// Finds a viewer or a listener.
    pub(super) fn find(&self, id: PeerId) -> Option<(&Peer, Grant)> {
        if let Some(viewer) = self.viewers.get(&id) {
            return Some((&viewer.peer, viewer.grant));
        }
        self.listeners.get(&id).map(|listener| (&listener.peer, listener.grant))
    }

    /// Whether some viewer may pause and resume the match.
    pub(super) fn has_operator(&self) -> bool {
        self.viewers.values().any(|viewer| viewer.grant == Grant::Operator)
    }

    /// Whether a person plays this agent.
    pub(super) fn is_played(&self, agent: AgentId) -> bool {
        self.viewers.values().any(|viewer| viewer.plays == Some(agent))
    }

    pub(super) fn played_agents(&self) -> Vec<AgentId> {
        self.viewers.values().filter_map(|viewer| viewer.plays).collect()
    }

    pub(super) fn has_players(&self) -> bool {
        self.viewers.values().any(|viewer| viewer.plays.is_some())
    }

    pub(super) fn watched_agents(&self) -> Vec<AgentId> {
        self.viewers.values().flat_map(|viewer| viewer.watches.iter().copied()).collect()
    }

    pub(super) fn add_player_commands(&mut self, commands: &mut Commands) {
        for viewer in self.viewers.values_mut() {
            if let Some(agent) = viewer.plays {
                commands.commands.push((agent, viewer.take_command()));
                commands.acts.extend(viewer.next_act.take());
                commands.decisions.push(wire::Decision { agent: agent.0, goal: PLAYED.into(), ..Default::default() });
            }
        }
    }

    /// Forgets the last match, and sends every spectator the briefing of the next.
    pub(super) fn brief(&mut self, world: &World, match_number: u32, pace: &Pace) {
        self.match_number = match_number;
        self.chart = None;
        self.minds.clear();
        for viewer in self.viewers.values_mut() {
            viewer.peer.send(viewer_briefing(world, match_number));
            viewer.add_to_game_backlog(&world.game_log());
        }
        for listener in self.listeners.values() {
            listener.peer.send(frames::briefing(world.plan(), match_number, &[]));
        }
        self.refresh(world, pace);
    }

    /// Keeps the first valid chart of a match, since every node bakes the same map. A node with no map offers an
    /// empty chart.
    pub(super) fn offer_chart(&mut self, chart: wire::Chart) {
        let cell_count = u64::from(chart.columns) * u64::from(chart.rows);
        let is_valid = chart.columns > 0 && chart.blocked.len() as u64 == cell_count.div_ceil(8);
        if self.chart.is_some() || !is_valid {
            return;
        }
        for viewer in self.viewers.values() {
            viewer.peer.send(Kind::Chart(chart.clone()));
        }
        self.chart = Some(chart);
    }

    pub(super) fn store_minds(&mut self, minds: Vec<wire::MindDetail>) {
        self.minds.extend(minds.into_iter().map(|mind| (mind.agent, mind)));
    }

    /// Sends the tick's radio traffic to the listeners, and a snapshot to each viewer that is due one.
    pub(super) fn show_tick(&mut self, world: &World, pace: &Pace, minds: Vec<wire::MindDetail>) {
        self.send_radio_traffic(world);
        if self.viewers.is_empty() {
            return;
        }
        self.minds.retain(|&agent, _| world.is_alive(AgentId(agent)));
        self.store_minds(minds);
        let game_log = world.game_log();
        for viewer in self.viewers.values_mut() {
            viewer.add_to_backlog(world.events(), world.transmissions());
            viewer.add_to_game_backlog(&game_log);
        }
        let now = Instant::now();
        self.send_snapshots(world, pace, |viewer| {
            pace.is_paused() || viewer.from_tick == world.tick() || viewer.is_ready_for_snapshot(now)
        });
    }

    /// Sends every viewer a snapshot between ticks, to show a change such as a pause.
    pub(super) fn refresh(&mut self, world: &World, pace: &Pace) {
        self.send_snapshots(world, pace, |_| true);
    }

    fn send_snapshots(&mut self, world: &World, pace: &Pace, is_due: impl Fn(&Viewer) -> bool) {
        // It is made only if some viewer needs it.
        let mut snapshot = None;
        let mut game = None;
        for viewer in self.viewers.values_mut().filter(|viewer| world.tick() >= viewer.from_tick && is_due(viewer)) {
            let snapshot = snapshot.get_or_insert_with(|| wire::Snapshot {
                match_number: self.match_number,
                paused: pace.is_paused(),
                speed: pace.speed().unwrap_or(0.0),
                ..world.snapshot()
            });
            let game = game.get_or_insert_with(|| world.game_snapshot());
            viewer.send_snapshot(snapshot.clone(), game.clone(), &self.minds);
        }
    }

    fn send_radio_traffic(&mut self, world: &World) {
        let society = &world.plan().setting().society;
        for RadioListener { peer, grant, skipped } in self.listeners.values_mut() {
            let may_hear = |said: &&wire::Transmission| grant.may_hear(society.root(AssociationId(said.association)));
            let transmissions: Vec<_> = world.transmissions().iter().filter(may_hear).cloned().collect();
            let count = transmissions.len() as u32;
            if count > 0 {
                let is_sent = peer.send(Kind::Traffic(wire::Traffic { transmissions, skipped: *skipped }));
                *skipped = if is_sent { 0 } else { skipped.saturating_add(count) };
            }
        }
    }

    pub(super) fn end_match(&mut self, world: &World, pace: &Pace, end: &wire::MatchEnd) {
        self.refresh(world, pace);
        let viewers = self.viewers.values().map(|viewer| &viewer.peer);
        for peer in viewers.chain(self.listeners.values().map(|listener| &listener.peer)) {
            peer.send(Kind::MatchEnd(end.clone()));
        }
    }

    pub(super) fn into_peers(self) -> impl Iterator<Item = Peer> {
        let viewers = self.viewers.into_values().map(|viewer| viewer.peer);
        viewers.chain(self.listeners.into_values().map(|listener| listener.peer))
    }
}

/// A viewer's briefing includes the crates, which a node's leaves out.
fn viewer_briefing(world: &World, match_number: u32) -> Kind {
    Kind::Briefing((&Briefing { match_number, setting: world.plan().setting().clone(), seats: Vec::new() }).into())
}
