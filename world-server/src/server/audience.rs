//! Those who are never waited for: viewers, the people who play through them, and listeners to the radio.

use std::{collections::BTreeMap, time::Duration};

use muss_protocol::{
    AgentId, Briefing, Command, Commands,
    wire::{self, from_world::Kind},
};
use tokio::time::Instant;

use super::{
    keys::Grant,
    nodes::briefing,
    pace::Pace,
    peer::{Peer, PeerId, frame},
};
use crate::World;

const MIN_SNAPSHOT_INTERVAL: Duration = Duration::from_millis(15);
/// Large snapshots come less often, to stay under this.
const SNAPSHOT_BYTES_PER_SECOND: f32 = 4e6;
/// The events, and the transmissions, that are kept for a viewer between its snapshots.
const MAX_BACKLOG: usize = 2048;
pub(super) const MAX_WATCHED: usize = 32;
/// The goal that is shown for a seat that a person plays.
const PLAYED: &str = "played";

#[derive(Default)]
pub(super) struct Audience {
    viewers: BTreeMap<PeerId, Viewer>,
    listeners: BTreeMap<PeerId, Listener>,
    match_number: u32,
    chart: Option<wire::Chart>,
    /// The latest of each watched mind.
    minds: BTreeMap<u32, wire::MindDetail>,
}

pub(super) struct Viewer {
    pub peer: Peer,
    pub grant: Grant,
    pub plays: Option<AgentId>,
    pub watches: Vec<AgentId>,
    /// The newest from its player, and that with every button pressed since the last tick.
    held: Command,
    pressed: Command,
    from_tick: u32,
    next_snapshot: Instant,
    events: Vec<wire::Event>,
    transmissions: Vec<wire::Transmission>,
}

struct Listener {
    peer: Peer,
    grant: Grant,
    skipped: u32,
}

impl Viewer {
    pub(super) fn new(peer: Peer, grant: Grant, plays: Option<AgentId>, from_tick: u32) -> Self {
        let (held, pressed, next_snapshot) = (Command::default(), Command::default(), Instant::now());
        let (watches, events, transmissions) = Default::default();
        Self { peer, grant, plays, watches, held, pressed, from_tick, next_snapshot, events, transmissions }
    }

    pub(super) fn play(&mut self, command: Command) {
        let Command { jump, shoot, strike, .. } = self.pressed;
        self.held = command;
        self.pressed = Command {
            jump: jump || command.jump,
            shoot: shoot || command.shoot,
            strike: strike || command.strike,
            ..command
        };
    }

    fn send(&mut self, mut snapshot: wire::Snapshot, minds: &BTreeMap<u32, wire::MindDetail>) {
        snapshot.events = std::mem::take(&mut self.events);
        snapshot.transmissions = std::mem::take(&mut self.transmissions);
        snapshot.minds = self.watches.iter().filter_map(|agent| minds.get(&agent.0)).cloned().collect();
        let frame = frame(Kind::Snapshot(snapshot));
        let interval = Duration::from_secs_f32(frame.len() as f32 / SNAPSHOT_BYTES_PER_SECOND);
        self.next_snapshot = Instant::now() + interval.max(MIN_SNAPSHOT_INTERVAL);
        self.peer.send_encoded(frame);
    }
}

impl Audience {
    pub(super) fn len(&self) -> usize {
        self.viewers.len() + self.listeners.len()
    }

    pub(super) fn admit_viewer(&mut self, id: PeerId, viewer: Viewer, world: &World, pace: &Pace) {
        viewer.peer.send(whole_briefing(world, self.match_number));
        self.chart.iter().for_each(|chart| _ = viewer.peer.send(Kind::Chart(chart.clone())));
        self.viewers.insert(id, viewer);
        self.refresh(world, pace);
    }

    pub(super) fn admit_listener(&mut self, id: PeerId, peer: Peer, grant: Grant, world: &World) {
        peer.send(briefing(world.plan(), self.match_number, &[]));
        self.listeners.insert(id, Listener { peer, grant, skipped: 0 });
    }

    pub(super) fn remove(&mut self, id: PeerId) {
        self.viewers.remove(&id);
        self.listeners.remove(&id);
    }

    pub(super) fn viewer(&mut self, id: PeerId) -> Option<&mut Viewer> {
        self.viewers.get_mut(&id)
    }

    pub(super) fn find(&self, id: PeerId) -> Option<(&Peer, Grant)> {
        let viewer = self.viewers.get(&id).map(|viewer| (&viewer.peer, viewer.grant));
        viewer.or_else(|| self.listeners.get(&id).map(|listener| (&listener.peer, listener.grant)))
    }

    pub(super) fn has_controller(&self) -> bool {
        self.viewers.values().any(|viewer| viewer.grant == Grant::Operator)
    }

    pub(super) fn plays(&self, agent: AgentId) -> bool {
        self.viewers.values().any(|viewer| viewer.plays == Some(agent))
    }

    pub(super) fn played(&self) -> Vec<AgentId> {
        self.viewers.values().filter_map(|viewer| viewer.plays).collect()
    }

    pub(super) fn has_players(&self) -> bool {
        self.viewers.values().any(|viewer| viewer.plays.is_some())
    }

    pub(super) fn watched(&self) -> Vec<AgentId> {
        self.viewers.values().flat_map(|viewer| viewer.watches.iter().copied()).collect()
    }

    pub(super) fn add_players(&mut self, commands: &mut Commands) {
        for viewer in self.viewers.values_mut() {
            if let Some(agent) = viewer.plays {
                commands.commands.push((agent, std::mem::replace(&mut viewer.pressed, viewer.held)));
                commands.decisions.push(wire::Decision { agent: agent.0, goal: PLAYED.into(), ..<_>::default() });
            }
        }
    }

    pub(super) fn brief(&mut self, world: &World, match_number: u32, pace: &Pace) {
        (self.match_number, self.chart) = (match_number, None);
        self.minds.clear();
        for viewer in self.viewers.values() {
            viewer.peer.send(whole_briefing(world, match_number));
        }
        for listener in self.listeners.values() {
            listener.peer.send(briefing(world.plan(), match_number, &[]));
        }
        self.refresh(world, pace);
    }

    /// Every node makes the same map, so the first one serves. A node of tanks makes none.
    pub(super) fn offer_chart(&mut self, chart: wire::Chart) {
        if self.chart.is_none()
            && chart.columns > 0
            && chart.blocked.len() as u64 == (u64::from(chart.columns) * u64::from(chart.rows)).div_ceil(8)
        {
            self.viewers.values().for_each(|viewer| _ = viewer.peer.send(Kind::Chart(chart.clone())));
            self.chart = Some(chart);
        }
    }

    pub(super) fn note_minds(&mut self, minds: impl IntoIterator<Item = wire::MindDetail>) {
        self.minds.extend(minds.into_iter().map(|mind| (mind.agent, mind)));
    }

    pub(super) fn show_tick(&mut self, world: &World, pace: &Pace, minds: Vec<wire::MindDetail>) {
        self.relay(world);
        if self.viewers.is_empty() {
            return;
        }
        self.minds.retain(|&agent, _| world.is_alive(AgentId(agent)));
        self.note_minds(minds);
        for viewer in self.viewers.values_mut() {
            keep_newest(&mut viewer.events, world.events());
            keep_newest(&mut viewer.transmissions, world.transmissions());
        }
        let now = Instant::now();
        self.show(world, pace, |viewer| {
            pace.is_paused()
                || viewer.from_tick == world.tick()
                || (viewer.peer.has_caught_up() && now >= viewer.next_snapshot)
        });
    }

    /// Shows every viewer how things stand, between ticks.
    pub(super) fn refresh(&mut self, world: &World, pace: &Pace) {
        self.show(world, pace, |_| true);
    }

    fn show(&mut self, world: &World, pace: &Pace, is_due: impl Fn(&Viewer) -> bool) {
        let (match_number, paused, speed) = (self.match_number, pace.is_paused(), pace.speed().unwrap_or(0.0));
        let mut snapshot = None;
        for viewer in self.viewers.values_mut().filter(|viewer| world.tick() >= viewer.from_tick && is_due(viewer)) {
            let snapshot =
                snapshot.get_or_insert_with(|| wire::Snapshot { match_number, paused, speed, ..world.snapshot() });
            viewer.send(snapshot.clone(), &self.minds);
        }
    }

    fn relay(&mut self, world: &World) {
        let society = &world.plan().setting().society;
        for Listener { peer, grant, skipped } in self.listeners.values_mut() {
            let may_hear = |said: &&wire::Transmission| {
                grant.may_hear(society.root(muss_protocol::AssociationId(said.association)))
            };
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

/// With the crates, which agents are not told of.
fn whole_briefing(world: &World, match_number: u32) -> Kind {
    Kind::Briefing((&Briefing { match_number, setting: world.plan().setting().clone(), seats: Vec::new() }).into())
}

fn keep_newest<T: Clone>(backlog: &mut Vec<T>, news: &[T]) {
    backlog.extend_from_slice(news);
    if backlog.len() > MAX_BACKLOG {
        backlog.drain(..backlog.len() - MAX_BACKLOG / 2);
    }
}
