//! What the server does with each event: who is let in, and what each kind of client may ask for.

use muss_protocol::{
    AgentId, AssociationId, Speech,
    link::{self, Key, VERSION},
    packed,
    wire::{self, control, from_world::Kind, hello::Role, status::State, to_world},
};

use super::{
    Server,
    audience::{MAX_WATCHED, Viewer},
    door::Arrival,
    keys::Grant,
    nodes::{Abilities, briefing},
    peer::{Allowance, Event, Peer, PeerId, refusal},
    probes::MAX_PROBES,
    seats::{Holder, Refusal, Token},
};
use crate::{
    World,
    sequencer::{MAX_GUEST_MESSAGES, vet},
};

const MAX_NODES: usize = 600;
const MAX_AUDIENCE: usize = 64;
/// Holds the largest chart, and the minds that viewers watch.
const NODE_FRAME_BYTES: usize = 1 << 20;
/// And more for each seat: its command, its messages and its explained decision.
const SEAT_FRAME_BYTES: usize = 16 << 10;
const MAX_NODE_FRAME_BYTES: usize = 32 << 20;
/// Holds a radio message several times over.
const MAX_OTHER_FRAME_BYTES: usize = 16 << 10;

impl Server {
    pub(super) fn handle(&mut self, event: Event, world: &World) {
        match event {
            Event::Arrived(arrival) => self.admit(*arrival, world),
            Event::Frame(id, frame, _turn) => self.answer(id, frame, world),
            Event::Left(id, cause) => self.part_with(id, &cause, world.tick()),
            Event::Guest(speech) if self.speeches.len() < MAX_GUEST_MESSAGES => self.speeches.push(speech),
            Event::Guest(_) => {}
        }
    }

    fn admit(&mut self, arrival: Arrival, world: &World) {
        if matches!(arrival.role, Role::Probe(_)) && self.probes.has_room() {
            return self.probes.start(arrival, !self.options.multicast);
        }
        self.peers_admitted += 1;
        self.airwaves.reach(arrival.local);
        let (id, role, grant) = (PeerId(self.peers_admitted), arrival.role.clone(), arrival.grant);
        let granted = self.seats_for(&role, grant, world);
        let allowance = self.allowance(&role, granted.as_ref().map_or(0, |(agents, _)| agents.len()));
        let peer = Peer::start(id, arrival, allowance, self.event_sender.clone());
        let (agents, token) = match granted {
            Ok(granted) => granted,
            Err(Refusal { reason, for_now }) => {
                peer.send(refusal(reason, for_now));
                return;
            }
        };
        let welcome = self.welcome(&role, grant, &agents, token, world);
        let groups = welcome.groups.clone();
        peer.send(Kind::Welcome(welcome));
        match role {
            Role::Node(role) => {
                peer.send(briefing(world.plan(), self.match_number, &agents));
                let abilities = Abilities { has_groups: !groups.is_empty(), unpacks: role.packing == packed::LAYOUT };
                self.nodes.admit(id, peer, agents, token, abilities, &world.plan().setting().society);
            }
            Role::Viewer(role) => {
                let viewer = Viewer::new(peer, grant, agents.first().copied(), role.from_tick);
                self.audience.admit_viewer(id, viewer, world, &self.pace);
            }
            Role::Radio(_) => self.audience.admit_listener(id, peer, grant, world),
            Role::Status(_) | Role::Probe(_) => _ = peer.send(Kind::Status(self.status(groups, world))),
        }
    }

    fn allowance(&self, role: &Role, seats: usize) -> Allowance {
        let frame_bytes = match role {
            Role::Node(_) => MAX_NODE_FRAME_BYTES.min(NODE_FRAME_BYTES + seats * SEAT_FRAME_BYTES),
            _ => MAX_OTHER_FRAME_BYTES,
        };
        Allowance { frame_bytes, silence: self.silence_limit() }
    }

    /// The seats that a client gets, and the token for them.
    fn seats_for(&mut self, role: &Role, grant: Grant, world: &World) -> Result<(Vec<AgentId>, Token), Refusal> {
        let full = |whom: &str, limit| Refusal { reason: format!("it has its limit of {limit} {whom}"), for_now: true };
        match role {
            Role::Probe(_) => Err(full("doctors", MAX_PROBES)),
            Role::Node(_) if self.nodes.len() >= MAX_NODES => Err(full("nodes", MAX_NODES)),
            Role::Node(role) => self.seats_for_node(role, grant, world),
            Role::Viewer(_) | Role::Radio(_) if self.audience.len() >= MAX_AUDIENCE => {
                Err(full("viewers and listeners", MAX_AUDIENCE))
            }
            Role::Viewer(_) if matches!(grant, Grant::Side(_)) => Err("a side's key does not open snapshots".into()),
            Role::Viewer(role) if !role.play.is_empty() => {
                let agent = world.plan().setting().society.find_agent(&role.play)?;
                if grant != Grant::Operator {
                    Err("only the operator's key lets a viewer play".into())
                } else if self.audience.plays(agent) {
                    Err(format!("someone is already playing \"{}\"", role.play).into())
                } else {
                    Ok((vec![agent], Token::default()))
                }
            }
            Role::Viewer(_) | Role::Radio(_) | Role::Status(_) => Ok(Default::default()),
        }
    }

    fn seats_for_node(
        &mut self,
        role: &wire::NodeRole,
        grant: Grant,
        world: &World,
    ) -> Result<(Vec<AgentId>, Token), Refusal> {
        let (society, seats) = (&world.plan().setting().society, &self.nodes.seats);
        let may_take = |agent| grant.may_act_for(society.side(agent));
        let old_token = Token::try_from(&role.token[..]).ok().filter(|&token| !seats.under(token).is_empty());
        let agents = match old_token {
            Some(token) => seats.under(token),
            None if grant == Grant::Spectator => return Err("a spectator's key opens no seat".into()),
            None => seats.asked_for(role, world.plan(), may_take)?,
        };
        if let Some(&agent) = agents.iter().find(|&&agent| !may_take(agent)) {
            return Err(format!("this key does not open the seat of \"{}\"", society[agent].name).into());
        }
        if let Some(token) = old_token {
            if let Holder::Node(old) = seats.holder(agents[0]) {
                self.nodes.remove(old);
            }
            return Ok((agents, token));
        }
        if let Some(&agent) = agents.iter().find(|&&agent| seats.is_taken(agent)) {
            // A holder that has stopped answering will soon be dropped.
            let for_now = matches!(seats.holder(agent), Holder::Node(holder) if self.nodes.is_lagging(holder));
            return Err(Refusal { reason: format!("the seat of \"{}\" is taken", society[agent].name), for_now });
        }
        Ok((agents, Key::nonce().map_err(|error| error.to_string())?))
    }

    fn welcome(&self, role: &Role, grant: Grant, agents: &[AgentId], token: Token, world: &World) -> wire::Welcome {
        let society = &world.plan().setting().society;
        let is_node = matches!(role, Role::Node(_));
        let is_heard = |group: AssociationId| match is_node {
            true => society.audience(group).iter().any(|agent| agents.binary_search(agent).is_ok()),
            false => grant.may_hear(society.root(group)),
        };
        wire::Welcome {
            version: VERSION,
            token: if is_node { token.into() } else { Vec::new() },
            groups: self.airwaves.groups(society, is_heard),
            agents: agents.iter().map(|agent| agent.0).collect(),
            silence_limit_ms: self.silence_limit().map_or(0, |limit| limit.as_millis() as u32),
            may_control: grant == Grant::Operator,
        }
    }

    fn status(&self, groups: Vec<wire::Group>, world: &World) -> wire::Status {
        let setting = world.plan().setting();
        let seat = |agent: AgentId| wire::status::Seat {
            name: setting.society[agent].name.clone(),
            association: setting.society[setting.society[agent].association].name.clone(),
            taken: self.nodes.seats.is_taken(agent) || self.audience.plays(agent),
            external: world.plan().brain(agent).is_external(),
        };
        let seats = setting.society.agent_ids().map(seat).collect();
        wire::Status { state: self.state.into(), tick: world.tick(), seats, groups, scenario: setting.name.clone() }
    }

    fn part_with(&mut self, id: PeerId, cause: &link::Error, tick: u32) {
        if let Some(name) = self.nodes.remove(id).filter(|_| self.state == State::Running) {
            tracing::warn!("the node of {name} is gone at tick {tick}, and its seats are free: {cause}");
        }
        self.audience.remove(id);
        if !self.audience.has_controller() && self.pace.is_paused() {
            self.pace.pause_after(None);
        }
    }

    /// A frame that its sender has no business sending is ignored.
    fn answer(&mut self, id: PeerId, frame: to_world::Kind, world: &World) {
        match frame {
            to_world::Kind::Ready(ready)
                if ready.match_number == self.match_number && self.audience.find(id).is_none() =>
            {
                self.nodes.mark_ready(id);
                ready.chart.into_iter().for_each(|chart| self.audience.offer_chart(chart));
            }
            to_world::Kind::Commands(answer) if answer.match_number == self.match_number => {
                self.nodes.take_answer(id, answer, world.tick());
            }
            to_world::Kind::Reset(reset) if self.options.obeys_resets && self.audience.find(id).is_none() => {
                self.reset = Some(reset.seed);
            }
            to_world::Kind::Repair(request) => self.nodes.repair(id, &request),
            to_world::Kind::Minds(wire::Minds { mut minds }) => {
                minds.retain(|mind| self.nodes.seats.holder(AgentId(mind.agent)) == Holder::Node(id));
                if !minds.is_empty() && self.pace.is_paused() {
                    self.audience.note_minds(minds);
                    self.audience.refresh(world, &self.pace);
                }
            }
            to_world::Kind::Control(wire::Control { kind: Some(control) }) => self.control(id, control, world),
            to_world::Kind::Play(command) => {
                self.audience.viewer(id).into_iter().for_each(|viewer| viewer.play(command.into()))
            }
            to_world::Kind::Say(speech) => self.say(id, speech.into(), world),
            _ => {}
        }
    }

    fn control(&mut self, id: PeerId, control: control::Kind, world: &World) {
        let Some(viewer) = self.audience.viewer(id) else { return };
        match control {
            control::Kind::Watch(watch) => {
                let known =
                    watch.agents.into_iter().filter_map(|agent| world.plan().setting().society.agent(agent).ok());
                viewer.watches = known.take(MAX_WATCHED).collect();
                return self.nodes.inquire(&viewer.watches);
            }
            _ if viewer.grant != Grant::Operator => return,
            control::Kind::Pause(pause) => self.pace.pause_after(pause.then_some(0)),
            control::Kind::Step(ticks) => self.pace.step(ticks),
            control::Kind::Speed(speed) => self.pace.set_speed(speed),
        }
        self.audience.refresh(world, &self.pace);
    }

    fn say(&mut self, id: PeerId, speech: Speech, world: &World) {
        let Some((peer, grant)) = self.audience.find(id) else { return };
        let refusal = self.objection(&speech, grant, world);
        peer.send(Kind::Said(wire::Said { refusal: refusal.clone().unwrap_or_default() }));
        if refusal.is_none() {
            self.airwaves.echo(std::slice::from_ref(&speech), &world.plan().setting().society);
            self.speeches.push(speech);
        }
    }

    fn objection(&self, speech: &Speech, grant: Grant, world: &World) -> Option<String> {
        let society = &world.plan().setting().society;
        let group = match vet(speech, society) {
            Ok((group, _)) => group,
            Err(reason) => return Some(reason),
        };
        let objection = match speech.agent {
            None if self.options.keys.is_some() => "a keyed world hears no guests: speak as an agent",
            _ if !grant.may_act_for(society.root(group)) => "this key does not speak for that side",
            Some(agent) if !world.is_alive(agent) => "that agent is not alive",
            Some(agent) if world.plan().muted[agent.index()] => "that agent is muted",
            _ if self.speeches.len() >= MAX_GUEST_MESSAGES => "too many messages wait for the next tick",
            _ => return None,
        };
        Some(objection.into())
    }
}
