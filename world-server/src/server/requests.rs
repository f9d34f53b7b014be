//! What the server does with each event from its sockets, and what each kind of client may ask for.

use muss_protocol::{
    Speech, link,
    wire::{self, control, from_world::Kind, status::State, to_world},
};

use super::{
    Server,
    keys::Grant,
    peer::{PeerId, SocketEvent},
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
            SocketEvent::GuestSpoke(speech) if self.may_queue_speech(Grant::Operator) => {
                self.speeches.push((Grant::Operator, speech));
            }
            SocketEvent::GuestSpoke(_) => {}
        }
    }

    fn remove_peer(&mut self, id: PeerId, cause: &link::Error, tick: u32) {
        if let Some(node) = self.nodes.remove(id)
            && self.state == State::Running
        {
            self.nodes.warn_of_loss(&node, cause, tick);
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
            to_world::Kind::Ready(ready) if ready.match_number == self.match_number => {
                self.nodes.mark_ready(id);
                if let Some(chart) = ready.chart.filter(|_| self.nodes.is_trusted(id)) {
                    self.spectators.offer_chart(chart);
                }
            }
            to_world::Kind::Commands(answer) if answer.match_number == self.match_number => {
                self.nodes.receive_answer(id, answer, world.tick());
            }
            to_world::Kind::Reset(reset) if self.options.obeys_resets && self.nodes.is_trusted(id) => {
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
            to_world::Kind::Act(act) => {
                if let Some(viewer) = self.spectators.viewer(id) {
                    viewer.receive_act(act);
                }
            }
            to_world::Kind::Say(speech) => self.say(id, speech.into(), world),
            _ => {}
        }
    }

    /// Shows the viewers of a paused match the minds that a node was asked for.
    fn show_minds(&mut self, id: PeerId, minds: Vec<wire::MindDetail>, world: &World) {
        let minds = self.nodes.receive_minds(id, minds);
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
        let Some((_, grant)) = self.spectators.find(id) else { return };
        let refusal = self.check_speech(&speech, grant, world).err();
        if refusal.is_none() {
            self.multicast.send(std::slice::from_ref(&speech), &world.plan().setting().society);
            self.speeches.push((grant, speech));
        }
        if let Some((peer, _)) = self.spectators.find(id) {
            peer.send(Kind::Said(wire::Said { refusal: refusal.unwrap_or_default() }));
        }
    }

    /// Each key has a queue of its own, so that none can keep another from speaking.
    fn may_queue_speech(&self, holder: Grant) -> bool {
        self.speeches.iter().filter(|(grant, _)| *grant == holder).count() < MAX_GUEST_MESSAGES
    }

    fn check_speech(&mut self, speech: &Speech, grant: Grant, world: &World) -> Result<(), String> {
        let setting = world.plan().setting();
        let society = &setting.society;
        let (group, _) = vet(speech, society)?;
        let reason = match speech.agent {
            None if self.options.keys.is_some() => "a keyed world hears no guests: speak as an agent",
            _ if !grant.may_act_for(society.root(group)) => "this key does not speak for that side",
            Some(agent) if !world.is_alive(agent) => "that agent is not alive",
            Some(agent) if world.plan().muted[agent.index()] => "that agent is muted",
            _ if !self.may_queue_speech(grant) => "too many messages wait for the next tick",
            Some(agent) if grant.is_contestant() && !self.nodes.may_say(agent, &speech.text, world.tick(), setting) => {
                "that agent has said too much of late"
            }
            _ => return Ok(()),
        };
        Err(reason.into())
    }
}
