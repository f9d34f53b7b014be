//! The world as viewers and recordings get it: wire messages and digests.

use muss_protocol::{Commands, recording::Moment, wire};

use super::World;
use crate::{
    body::{Body, Life},
    game::{Game, TickLog},
    state_hash::{self, StateHash},
};

impl World {
    /// The state of the world, with no events or transmissions.
    pub fn snapshot(&self) -> wire::Snapshot {
        let items = self.items.iter().zip(0..).filter(|(item, _)| item.is_there(self.tick));
        wire::Snapshot {
            tick: self.tick,
            bodies: self.bodies.iter().filter(|body| body.life != Life::Unspawned).map(Body::to_wire).collect(),
            shots: self.weapons.shots.iter().map(|shot| shot.to_wire()).collect(),
            sounds: self.senses.sounds().map(|sound| (&sound).into()).collect(),
            items: items.map(|(item, id)| item.to_wire(id)).collect(),
            ruins: self.ruins.fallen.clone(),
            debris: self.ruins.debris.iter().map(|&piece| piece.into()).collect(),
            ..wire::Snapshot::default()
        }
    }

    /// What a game adds to the snapshot, with no notes, points or rulings.
    pub fn game_snapshot(&self) -> Option<wire::GameSnapshot> {
        self.game.as_ref().map(Game::snapshot)
    }

    /// What the game has added to the timeline during the last tick.
    pub(crate) fn game_log(&self) -> TickLog {
        self.game.as_ref().map(Game::log).unwrap_or_default()
    }

    /// [`World::tick_events`] as wire messages.
    pub fn events(&self) -> &[wire::Event] {
        self.wire_events.get_or_init(|| self.events.iter().map(Into::into).collect())
    }

    /// What was said during the last tick.
    pub fn transmissions(&self) -> &[wire::Transmission] {
        &self.sequencer.transmissions
    }

    /// The summary's digest: a hash of every tick so far.
    pub fn digest(&self) -> String {
        self.digest.so_far()
    }

    /// A hash of all the state that decides the rest of the match. Two worlds of one plan that have the same hash
    /// play the same from now on, given the same commands.
    pub fn state_digest(&self) -> String {
        let Self {
            tick,
            bodies,
            items,
            weapons,
            ruins,
            senses,
            sequencer,
            game,
            // These are fixed by the plan.
            plan: _,
            setting: _,
            has_vehicles: _,
            // These are derived from the ruins and the bodies.
            terrain: _,
            crowd: _,
            // These only tell of the past.
            events: _,
            wire_events: _,
            digest: _,
            agent_ticks: _,
        } = self;
        let mut hash = StateHash::default();
        hash.add(tick).add(bodies).add(items).add(weapons).add(ruins).add(senses).add(sequencer);
        if let Some(game) = game {
            game.add_state(bodies, &mut hash);
        }
        hash.finish()
    }

    /// The tick that `commands` have just played, for a recording. It has a snapshot, but no digests.
    pub fn moment(&self, commands: &Commands, decisions: Vec<wire::Decision>) -> Moment {
        let mut moment = Moment::new(commands, decisions, self.snapshot(), self.bodies.len());
        moment.transmissions = self.transmissions().to_vec();
        moment.tick.events = self.events.iter().map(Into::into).collect();
        moment.game = self.game_snapshot();
        let TickLog { notes, points, rulings } = self.game_log();
        moment.tick = wire::recording::Tick { notes, points, rulings, ..moment.tick };
        moment
    }

    /// Adds the digest and the state digest to this tick's moment.
    pub fn add_digests(&self, moment: &mut Moment) {
        moment.tick.digest = self.digest();
        moment.tick.state_digest = self.state_digest();
        moment.tick.state_layout = state_hash::LAYOUT;
    }
}
