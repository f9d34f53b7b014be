//! One viewer: the snapshots that it is sent, and the commands of the person who plays through it.

use std::{collections::BTreeMap, time::Duration};

use muss_protocol::{
    AgentId, Command,
    game::Act,
    wire::{self, from_world::Kind},
};
use tokio::time::Instant;

use crate::{
    game::TickLog,
    server::{frames, keys::Grant, peer::Peer},
};

const MIN_SNAPSHOT_INTERVAL: Duration = Duration::from_millis(15);
/// Large snapshots are sent less often, to stay under this rate.
const SNAPSHOT_BYTES_PER_SECOND: f32 = 4e6;
/// The most events, and the most transmissions, that are kept for a viewer between its snapshots.
const MAX_BACKLOG: usize = 2048;

pub(in crate::server) struct Viewer {
    pub peer: Peer,
    pub grant: Grant,
    /// The seat that a person plays through it.
    pub plays: Option<AgentId>,
    /// The agents whose minds it shows.
    pub watches: Vec<AgentId>,
    /// It gets no snapshot before this tick.
    pub from_tick: u32,
    /// The player's newest command.
    newest_command: Command,
    /// The newest command with every button that was pressed since the last tick, so that a short tap is not lost.
    next_command: Command,
    /// The action that the player has asked for since the last tick.
    pub(super) next_act: Option<Act>,
    next_snapshot: Instant,
    events: Vec<wire::Event>,
    transmissions: Vec<wire::Transmission>,
    game_log: TickLog,
}

impl Viewer {
    pub(in crate::server) fn new(peer: Peer, grant: Grant, plays: Option<AgentId>, from_tick: u32) -> Self {
        Self {
            peer,
            grant,
            plays,
            watches: Vec::new(),
            from_tick,
            newest_command: Command::default(),
            next_command: Command::default(),
            next_act: None,
            next_snapshot: Instant::now(),
            events: Vec::new(),
            transmissions: Vec::new(),
            game_log: TickLog::default(),
        }
    }

    pub(in crate::server) fn receive_command(&mut self, command: Command) {
        let Command { jump, shoot, strike, .. } = self.next_command;
        self.newest_command = command;
        self.next_command = Command {
            jump: jump || command.jump,
            shoot: shoot || command.shoot,
            strike: strike || command.strike,
            ..command
        };
    }

    pub(in crate::server) fn receive_act(&mut self, act: wire::Act) {
        self.next_act = self.plays.and_then(|agent| Act::try_from(wire::Act { agent: agent.0, ..act }).ok());
    }

    /// Returns the player's command for this tick.
    pub(super) fn take_command(&mut self) -> Command {
        std::mem::replace(&mut self.next_command, self.newest_command)
    }

    /// Keeps a tick's events and transmissions for the next snapshot.
    pub(super) fn add_to_backlog(&mut self, events: &[wire::Event], transmissions: &[wire::Transmission]) {
        append_bounded(&mut self.events, events);
        append_bounded(&mut self.transmissions, transmissions);
    }

    pub(super) fn add_to_game_backlog(&mut self, TickLog { notes, points, rulings }: &TickLog) {
        append_bounded(&mut self.game_log.notes, notes);
        append_bounded(&mut self.game_log.points, points);
        append_bounded(&mut self.game_log.rulings, rulings);
    }

    pub(super) fn is_ready_for_snapshot(&self, now: Instant) -> bool {
        self.peer.has_caught_up() && now >= self.next_snapshot
    }

    /// Adds this viewer's backlog and the minds that it watches to a snapshot, and sends it.
    pub(super) fn send_snapshot(
        &mut self,
        mut snapshot: wire::Snapshot,
        game: Option<wire::GameSnapshot>,
        minds: &BTreeMap<u32, wire::MindDetail>,
    ) {
        let mut bytes = 0;
        if let Some(game) = game {
            let TickLog { notes, points, rulings } = std::mem::take(&mut self.game_log);
            let frame = frames::encode(Kind::GameSnapshot(wire::GameSnapshot { notes, points, rulings, ..game }));
            bytes = frame.len();
            self.peer.send_encoded(frame);
        }
        snapshot.events = std::mem::take(&mut self.events);
        snapshot.transmissions = std::mem::take(&mut self.transmissions);
        snapshot.minds = self.watches.iter().filter_map(|agent| minds.get(&agent.0)).cloned().collect();
        let frame = frames::encode(Kind::Snapshot(snapshot));
        let interval = Duration::from_secs_f32((bytes + frame.len()) as f32 / SNAPSHOT_BYTES_PER_SECOND);
        self.next_snapshot = Instant::now() + interval.max(MIN_SNAPSHOT_INTERVAL);
        self.peer.send_encoded(frame);
    }
}

/// When the backlog overflows, this keeps only the newest half of [`MAX_BACKLOG`].
fn append_bounded<T: Clone>(backlog: &mut Vec<T>, items: &[T]) {
    backlog.extend_from_slice(items);
    if backlog.len() > MAX_BACKLOG {
        backlog.drain(..backlog.len() - MAX_BACKLOG / 2);
    }
}
