//! What the server does with each event from its sockets, and what each kind of client may ask for.

use muss_protocol::{
    AgentId, Speech, link,
    wire::{self, control, from_world::Kind, status::State, to_world},
};

use super::{
    Server,
    keys::Grant,
    peer::{PeerId, SocketEvent},
    seats::Holder,
    spectators::MAX_WATCHED,
};
use crate::{
    World,
    sequencer::{MAX_GUEST_MESSAGES, vet},
};

impl Server {
    pub(super) fn handle_event(&mut self, event: SocketEvent, world: &World) {
        match event {
            SocketEvent::Connected(connection) => self.admit(*connection, world),
            SocketEvent::Frame(id, frame, _permit) => self.handle_frame(id, frame, world),
            SocketEvent::Disconnected(id, cause) => self.remove_peer(id, &cause, world.tick()),
            SocketEvent::GuestSpoke(speech) if self.speeches.len() < MAX_GUEST_MESSAGES => self.speeches.push(speech),
            SocketEvent::GuestSpoke(_) => {}
        }
    }

    fn remove_peer(&mut self, id: PeerId, cause: &link::Error, tick: u32) {
        if let Some(name) = self.nodes.remove(id)
            && self.state == State::Running
        {
            tracing::warn!("the node of {name} is gone at tick {tick}, and its seats are free: {cause}");
        }
        self.spectators.remove(id);
        // Nobody is left who could resume the match.
        if !self.spectators.has_operator() && self.pace.is_paused() {
            self.pace.resume();
        }
    }

    /// Ignores a frame that its sender's role does not allow.
    fn handle_frame(&mut self, id: PeerId, frame: to_world::Kind, world: &World) {
        match frame {
            to_world::Kind::Ready(ready) if ready.match_number == self.match_number && !self.is_spectator(id) => {
                self.nodes.mark_ready(id);
                if let Some(chart) = ready.chart {
                    self.spectators.offer_chart(chart);
                }
            }
            to_world::Kind::Commands(answer) if answer.match_number == self.match_number => {
                self.nodes.receive_answer(id, answer, world.tick());
            }
            to_world::Kind::Reset(reset) if self.options.obeys_resets && !self.is_spectator(id) => {
                self.reset_seed = Some(reset.seed);
            }
            to_world::Kind::Repair(request) => self.nodes.repair(id, &request),
            to_world::Kind::Minds(wire::Minds { minds }) => self.show_minds(id, minds, world),
            to_world::Kind::Control(wire::Control { kind: Some(control) }) => self.control(id, control, world),
            to_world::Kind::Play(command) => {
                if let Some(viewer) = self.spectators.viewer(id) {
                    viewer.receive_command(command.into());
                }
            }
            to_world::Kind::Say(speech) => self.say(id, speech.into(), world),
            _ => {}
        }
    }

    fn is_spectator(&self, id: PeerId) -> bool {
        self.spectators.find(id).is_some()
    }

    /// Shows the viewers of a paused match the minds that a node was asked for.
    fn show_minds(&mut self, id: PeerId, mut minds: Vec<wire::MindDetail>, world: &World) {
        minds.retain(|mind| self.nodes.seats.holder(AgentId(mind.agent)) == Holder::Node(id));
        if !minds.is_empty() && self.pace.is_paused() {
            self.spectators.store_minds(minds);
            self.spectators.refresh(world, &self.pace);
        }
    }

    /// Any viewer may choose whose minds it watches. Only an operator may change the pace.
    fn control(&mut self, id: PeerId, control: control::Kind, world: &World) {
        let Some(viewer) = self.spectators.viewer(id) else { return };
        match control {
            control::Kind::Watch(watch) => {
                let society = &world.plan().setting().society;
                let known = watch.agents.into_iter().filter_map(|agent| society.agent(agent).ok());
                viewer.watches = known.take(MAX_WATCHED).collect();
                self.nodes.request_minds(&viewer.watches);
                return;
            }
            _ if viewer.grant != Grant::Operator => return,
            control::Kind::Pause(true) => self.pace.pause(),
            control::Kind::Pause(false) => self.pace.resume(),
            control::Kind::Step(ticks) => self.pace.step(ticks),
            control::Kind::Speed(speed) => self.pace.set_speed(speed),
        }
        self.spectators.refresh(world, &self.pace);
    }

    /// Puts a spectator's message on the radio, or tells the spectator why not.
    fn say(&mut self, id: PeerId, speech: Speech, world: &World) {
        let Some((peer, grant)) = self.spectators.find(id) else { return };
        match self.check_speech(&speech, grant, world) {
            Ok(()) => {
                peer.send(Kind::Said(wire::Said::default()));
                self.multicast.send(std::slice::from_ref(&speech), &world.plan().setting().society);
                self.speeches.push(speech);
            }
            Err(refusal) => {
                peer.send(Kind::Said(wire::Said { refusal }));
            }
        }
    }

    fn check_speech(&self, speech: &Speech, grant: Grant, world: &World) -> Result<(), String> {
        let society = &world.plan().setting().society;
        let (group, _) = vet(speech, society)?;
        let reason = match speech.agent {
            None if self.options.keys.is_some() => "a keyed world hears no guests: speak as an agent",
            _ if !grant.may_act_for(society.root(group)) => "this key does not speak for that side",
            Some(agent) if !world.is_alive(agent) => "that agent is not alive",
            Some(agent) if world.plan().muted[agent.index()] => "that agent is muted",
            _ if self.speeches.len() >= MAX_GUEST_MESSAGES => "too many messages wait for the next tick",
            _ => return Ok(()),
        };
        Err(reason.into())
    }
}
