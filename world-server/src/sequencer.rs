//! Puts each tick's radio messages in one order, and decides who gets them.

use std::{collections::VecDeque, sync::Arc};

use muss_protocol::{AgentId, AssociationId, Delivery, Random, Society, Speech, radio::Datagram, wire};

use crate::{
    body::Body,
    cores,
    placement::RadioFaults,
    plan::Plan,
    state_hash::{State, StateHash},
};

/// How many messages all guests together may send in one tick.
pub(crate) const MAX_GUEST_MESSAGES: usize = 32;

pub(crate) struct Sequencer {
    radio_faults: RadioFaults,
    muted: Vec<bool>,
    random: Random,
    /// Delayed messages, each with the tick at which it arrives.
    in_the_air: VecDeque<(u32, Delivery)>,
    /// This tick's messages.
    pub transmissions: Vec<wire::Transmission>,
    pub sent: u64,
    pub malformed: u64,
    pub dropped: u64,
}

impl Sequencer {
    pub(crate) fn new(plan: &Plan) -> Self {
        Self {
            radio_faults: plan.scenario.radio_faults,
            muted: plan.muted.clone(),
            random: Random::new(Random::derive_seed(plan.seed, ":radio")),
            in_the_air: VecDeque::new(),
            transmissions: Vec::new(),
            sent: 0,
            malformed: 0,
            dropped: 0,
        }
    }

    /// Takes a tick's speeches: guests' first, then in agent order, whatever order they arrived in.
    pub(crate) fn accept(&mut self, tick: u32, speeches: &[Speech], bodies: &mut [Body], society: &Society) {
        self.transmissions.clear();
        let mut speeches: Vec<_> = speeches.iter().collect();
        speeches.sort_by_key(|speech| speech.agent);
        let mut allowed = Vec::with_capacity(speeches.len());
        for speeches in speeches.chunk_by(|one, other| one.agent == other.agent) {
            let limit = match speeches[0].agent {
                None => MAX_GUEST_MESSAGES,
                Some(agent) if bodies.get(agent.index()).is_some_and(Body::is_alive) && !self.muted[agent.index()] => {
                    Speech::MAX_PER_TICK
                }
                Some(_) => 0,
            };
            if limit > 0 {
                self.dropped += speeches.len().saturating_sub(limit) as u64;
            }
            allowed.extend(speeches.iter().take(limit));
        }
        for (sender, vetted) in cores::map(allowed, |speech: &Speech| (speech.agent, vet(speech, society))) {
            match vetted {
                Ok((association, datagram)) => self.transmit(tick, sender, association, datagram, bodies, society),
                Err(_) => self.malformed += 1,
            }
        }
    }

    fn transmit(
        &mut self,
        tick: u32,
        sender: Option<AgentId>,
        association: AssociationId,
        datagram: Datagram,
        bodies: &mut [Body],
        society: &Society,
    ) {
        let RadioFaults { loss, delay_ticks, range } = self.radio_faults;
        let mut is_deaf = |listener: &AgentId| {
            let distance = |sender: AgentId| bodies[sender.index()].place().distance(bodies[listener.index()].place());
            sender.is_some_and(|sender| sender == *listener || (range.is_finite() && distance(sender) > range))
                || (loss > 0.0 && self.random.chance(loss))
        };
        let deaf = society.audience(association).iter().copied().filter(&mut is_deaf).collect();
        let delivery = Delivery { association, datagram: Arc::new(datagram), deaf };
        let mut listeners = Vec::with_capacity(society.audience(association).len());
        listeners
            .extend(delivery.listeners(society).filter(|agent| bodies[agent.index()].is_alive()).map(|agent| agent.0));
        self.transmissions.push(wire::Transmission {
            tick,
            association: association.0,
            sender: sender.map(|sender| sender.0),
            text: delivery.datagram.text().into(),
            listeners,
        });
        self.in_the_air.push_back((tick + delay_ticks, delivery));
        self.sent += 1;
        if let Some(sender) = sender {
            bodies[sender.index()].record.messages_sent += 1;
        }
    }

    pub(crate) fn deliver(&mut self, tick: u32, bodies: &mut [Body], society: &Society) -> Vec<Delivery> {
        let due = self.in_the_air.partition_point(|&(due, _)| due <= tick);
        let deliveries: Vec<_> = self.in_the_air.drain(..due).map(|(_, delivery)| delivery).collect();
        for listener in deliveries.iter().flat_map(|delivery| delivery.listeners(society)) {
            let body = &mut bodies[listener.index()];
            body.record.messages_received += u32::from(body.is_alive());
        }
        deliveries
    }
}

impl State for Sequencer {
    fn add_to(&self, hash: &mut StateHash) {
        let Self { random, in_the_air, radio_faults: _, muted: _, transmissions: _, sent: _, malformed: _, dropped: _ } =
            self;
        hash.add(random).add(&(in_the_air.len() as u32));
        for (due, Delivery { association, datagram, deaf }) in in_the_air {
            hash.add(due).add(&association.0).add(&datagram.hash()[..]).add(deaf);
        }
    }
}

/// Gives the message and its group, or the reason why it is refused. Nobody speaks under another's name or to another side.
pub(crate) fn vet(speech: &Speech, society: &Society) -> Result<(AssociationId, Datagram), String> {
    let datagram = Datagram::parse(speech.text.as_bytes()).map_err(|error| error.to_string())?;
    let is_honest = match speech.agent {
        Some(agent) => society.agent(agent.0).is_ok() && datagram.sender() == Some(&society[agent].name),
        None => datagram.sender().is_none_or(|name| society.agent_named(name).is_none()),
    };
    if !is_honest {
        return Err(":sender must be the agent that speaks, or for a guest a name that no agent has".into());
    }
    let group = match (speech.group, datagram.association(), speech.agent) {
        (Some(group), ..) => society.association(group.0).map_err(|error| error.to_string())?,
        (None, Some(name), _) => society.find_association(name).map_err(|stranger| stranger.to_string())?,
        (None, None, Some(agent)) => society[agent].association,
        (None, None, None) => return Err("a guest's message needs an :association".into()),
    };
    match speech.agent.filter(|&agent| !society.belongs(agent, group)) {
        Some(agent) => Err(format!("{} is not in {}", society[agent].name, society[group].name)),
        None => Ok((group, datagram)),
    }
}
