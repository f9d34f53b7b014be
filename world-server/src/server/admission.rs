//! Deciding whether a new connection is let in and which seats it gets, and welcoming it.

use std::time::Duration;

use muss_protocol::{
    AgentId, AssociationId,
    link::{Key, VERSION},
    packed,
    wire::{self, from_world::Kind, hello::Role},
};

use super::{
    Server, frames,
    handshake::Connection,
    inflow::ReadLimits,
    keys::Grant,
    nodes::Node,
    peer::{Peer, PeerId},
    seats::{Holder, Refusal, Token},
    spectators::Viewer,
};
use crate::World;

/// Enough for the largest chart, and for the minds that viewers watch.
const NODE_FRAME_BYTES: usize = 1 << 20;
/// What each seat adds to a node's limit: its command, its messages and its explained decision.
const SEAT_FRAME_BYTES: usize = 16 << 10;
const MAX_NODE_FRAME_BYTES: usize = 32 << 20;
/// The limit for every client but a node. It is several times the size of a radio message.
const MAX_OTHER_FRAME_BYTES: usize = 16 << 10;
/// A client may always be silent for at least this long before it counts as gone.
const MIN_SILENCE_LIMIT: Duration = Duration::from_secs(5);

/// The seats that a client gets, and the token with which a node can take them back after it reconnects.
#[derive(Default)]
struct Seating {
    agents: Vec<AgentId>,
    token: Token,
}

impl Server {
    pub(super) fn admit(&mut self, connection: Connection, world: &World) {
        let role = connection.role.clone();
        let grant = connection.grant;
        let seating = self.seat_client(&role, grant, world);
        if matches!(role, Role::Probe(_)) && seating.is_ok() {
            self.probes.start(connection, !self.options.multicast);
            return;
        }
        self.peers_admitted += 1;
        let id = PeerId(self.peers_admitted);
        self.multicast.add_interface_of(connection.local_address);
        let seat_count = seating.as_ref().map_or(0, |seating| seating.agents.len());
        let peer = Peer::start(id, connection, self.read_limits(&role, seat_count), self.event_sender.clone());
        match seating {
            Ok(seating) => self.welcome(id, peer, role, grant, seating, world),
            Err(Refusal { reason, for_now }) => {
                peer.send(frames::refusal(reason, for_now));
            }
        }
    }

    fn read_limits(&self, role: &Role, seat_count: usize) -> ReadLimits {
        let frame_bytes = match role {
            Role::Node(_) => MAX_NODE_FRAME_BYTES.min(NODE_FRAME_BYTES + seat_count * SEAT_FRAME_BYTES),
            _ => MAX_OTHER_FRAME_BYTES,
        };
        // A node sends no heartbeat while its programs think.
        let runs_programs = matches!(role, Role::Node(role) if role.runs_programs);
        let patience = if runs_programs { self.options.patience } else { Duration::ZERO };
        ReadLimits { frame_bytes, silence: self.silence_limit().map(|limit| limit + patience) }
    }

    pub(super) fn silence_limit(&self) -> Option<Duration> {
        self.options.deadline.map(|deadline| MIN_SILENCE_LIMIT.max(3 * deadline))
    }

    fn seat_client(&mut self, role: &Role, grant: Grant, world: &World) -> Result<Seating, Refusal> {
        self.check_share(role, grant, world)?;
        match role {
            Role::Node(role) => self.seat_node(role, grant, world),
            Role::Viewer(_) if grant.is_contestant() => Err("a side's key does not open snapshots".into()),
            Role::Viewer(role) if !role.play.is_empty() => self.seat_player(&role.play, grant, world),
            Role::Viewer(_) | Role::Radio(_) | Role::Status(_) | Role::Probe(_) => Ok(Seating::default()),
        }
    }

    fn seat_player(&self, name: &str, grant: Grant, world: &World) -> Result<Seating, Refusal> {
        let agent = world.plan().setting().society.find_agent(name)?;
        if grant != Grant::Operator {
            return Err("only the operator's key lets a viewer play".into());
        }
        if self.spectators.is_played(agent) {
            return Err(format!("someone is already playing \"{name}\"").into());
        }
        Ok(Seating { agents: vec![agent], token: Token::default() })
    }

    fn seat_node(&mut self, role: &wire::NodeRole, grant: Grant, world: &World) -> Result<Seating, Refusal> {
        let society = &world.plan().setting().society;
        let seats = &self.nodes.seats;
        let may_take = |agent| grant.may_act_for(society.side(agent));
        let may_take_over = |agent| self.nodes.may_replace_holder(agent, role, grant);
        let old_token = Token::try_from(&role.token[..]).ok().filter(|&token| !seats.with_token(token).is_empty());
        let agents = match old_token {
            Some(token) => seats.with_token(token),
            None if grant == Grant::Spectator => return Err("a spectator's key opens no seat".into()),
            None => seats.requested_by(role, world.plan(), may_take, may_take_over)?,
        };
        if let Some(&agent) = agents.iter().find(|&&agent| !may_take(agent)) {
            return Err(format!("this key does not open the seat of \"{}\"", society[agent].name).into());
        }
        if let Some(token) = old_token {
            // The node has reconnected, perhaps before its old connection was found to be dead.
            if let Holder::Node(old_connection) = seats.holder(agents[0]) {
                self.nodes.remove(old_connection);
            }
            return Ok(Seating { agents, token });
        }
        if let Some(&agent) = agents.iter().find(|&&agent| seats.is_taken(agent) && !may_take_over(agent)) {
            let for_now = self.nodes.doubt_holder(agent);
            return Err(Refusal { reason: format!("the seat of \"{}\" is taken", society[agent].name), for_now });
        }
        self.nodes.evict_holders(&agents, world.tick());
        Ok(Seating { agents, token: Key::nonce()? })
    }

    /// Sends the welcome, and hands the peer to the part of the server that serves its role.
    fn welcome(&mut self, id: PeerId, peer: Peer, role: Role, grant: Grant, seating: Seating, world: &World) {
        let welcome = self.welcome_frame(&role, grant, &seating, world);
        let groups = welcome.groups.clone();
        peer.send(Kind::Welcome(welcome));
        match role {
            Role::Node(role) => {
                peer.send(frames::briefing(world.plan(), self.match_number, &seating.agents));
                let mut node = Node::new(peer, grant, seating.agents, &world.plan().setting().society);
                node.reads_packed = role.packing == packed::LAYOUT;
                node.runs_programs = role.runs_programs;
                node.has_groups = !groups.is_empty();
                self.nodes.add(id, node, seating.token);
            }
            Role::Viewer(role) => {
                let viewer = Viewer::new(peer, grant, seating.agents.first().copied(), role.from_tick);
                self.spectators.add_viewer(id, viewer, world, &self.pace);
            }
            Role::Radio(_) => self.spectators.add_listener(id, peer, grant, world),
            Role::Status(_) | Role::Probe(_) => {
                peer.send(Kind::Status(self.status(groups, world)));
            }
        }
    }

    fn welcome_frame(&self, role: &Role, grant: Grant, seating: &Seating, world: &World) -> wire::Welcome {
        let society = &world.plan().setting().society;
        let is_node = matches!(role, Role::Node(_));
        let may_hear = |group: AssociationId| {
            if is_node {
                society.audience(group).iter().any(|agent| seating.agents.binary_search(agent).is_ok())
            } else {
                grant.may_hear(society.root(group))
            }
        };
        wire::Welcome {
            version: VERSION,
            token: if is_node { seating.token.into() } else { Vec::new() },
            groups: self.multicast.groups(society, may_hear),
            agents: seating.agents.iter().map(|agent| agent.0).collect(),
            silence_limit_ms: self.silence_limit().map_or(0, |limit| limit.as_millis() as u32),
            may_control: grant == Grant::Operator,
        }
    }

    fn status(&self, groups: Vec<wire::Group>, world: &World) -> wire::Status {
        let setting = world.plan().setting();
        let seat = |agent: AgentId| wire::status::Seat {
            name: setting.society[agent].name.clone(),
            association: setting.society[setting.society[agent].association].name.clone(),
            taken: self.nodes.seats.is_taken(agent) || self.spectators.is_played(agent),
            external: world.plan().brain(agent).is_external(),
        };
        let seats = setting.society.agent_ids().map(seat).collect();
        wire::Status { state: self.state.into(), tick: world.tick(), seats, groups, scenario: setting.name.clone() }
    }
}
