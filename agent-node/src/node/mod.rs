//! The agent node: a [`Crew`] behind a link and a radio. It runs on one thread of a tokio runtime.

mod tuner;

use std::{
    collections::BTreeMap,
    net::Ipv4Addr,
    sync::{Arc, mpsc::Receiver},
    time::Duration,
};

use muss_files::printable;
use muss_protocol::{
    AgentId, Brain, Briefing, Delivery, Invalid, Percept, Percepts,
    link::{self, Client, Target},
    packed::{self, Packed},
    radio::{self, Datagram},
    wire::{self, from_world, hello::Role, to_world},
};

use self::tuner::Tuner;
use crate::{BrainCache, BrainError, Crew};

const FIRST_RETRY: Duration = Duration::from_millis(20);
const SLOWEST_RETRY: Duration = Duration::from_millis(500);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Link(#[from] link::Error),
    #[error(transparent)]
    Brain(#[from] BrainError),
}

impl From<Invalid> for Error {
    fn from(invalid: Invalid) -> Self {
        Self::Link(invalid.into())
    }
}

/// Which seats a node takes, and how. With no association and no name, it takes the next free association.
#[derive(Default)]
#[non_exhaustive]
pub struct Options {
    pub associations: Vec<String>,
    pub names: Vec<String>,
    /// Plays every seat instead of the scenario's brains.
    pub brain: Option<Arc<Brain>>,
    /// Brains that replace it as they come, in the middle of a match too.
    pub reloads: Option<Receiver<Brain>>,
    /// For the radio, instead of the one that the link uses.
    pub interface: Option<Ipv4Addr>,
}

/// Waits for the world and plays its matches, rejoining after a break, until the world says that it has ended.
pub async fn run(target: &Target, options: Options) -> Result<(), Error> {
    let mut node = Node { options, token: Vec::new(), brain_cache: BrainCache::default(), playing: None };
    let mut retry = FIRST_RETRY;
    loop {
        let trouble = match Client::connect(target, node.role()).await {
            Ok(client) => {
                retry = FIRST_RETRY;
                match node.serve(client).await {
                    Err(Error::Link(trouble)) => trouble,
                    finished => return finished,
                }
            }
            Err(trouble) => trouble,
        };
        if !trouble.is_passing() {
            return Err(trouble.into());
        }
        if retry == FIRST_RETRY {
            tracing::info!("{}; waiting for the world", printable(&trouble.to_string()));
        }
        tokio::time::sleep(retry).await;
        retry = SLOWEST_RETRY.min(2 * retry);
    }
}

struct Node {
    options: Options,
    token: Vec<u8>,
    brain_cache: BrainCache,
    /// The number of the match, and its minds.
    playing: Option<(u32, Crew)>,
}

impl Node {
    fn role(&self) -> Role {
        let Options { associations, names, .. } = &self.options;
        Role::Node(wire::NodeRole {
            associations: associations.clone(),
            names: names.clone(),
            token: self.token.clone(),
            packing: packed::LAYOUT,
        })
    }

    async fn serve(&mut self, mut client: Client) -> Result<(), Error> {
        let welcome = client.welcome();
        // A new token means another world, or seats that someone else has held since.
        if welcome.token != self.token {
            (self.token, self.playing) = (welcome.token.clone(), None);
        }
        let (verb, seats) = (if self.playing.is_some() { "rejoined" } else { "joined" }, welcome.agents.len());
        tracing::info!("{verb} the world, in {seats} {}", if seats == 1 { "seat" } else { "seats" });
        let mut tuner = Tuner::open(&welcome.groups, self.options.interface.unwrap_or(client.interface()));
        // Percepts that wait for their missing messages.
        let mut waiting = None;
        loop {
            let received = client.receive().await?;
            self.reload()?;
            let answer = match (received, &mut self.playing) {
                (from_world::Kind::Briefing(briefing), _) => {
                    waiting = None;
                    tuner.forget();
                    Some(self.prepare(briefing.try_into()?)?)
                }
                (from_world::Kind::Percepts(batch), Some((_, crew))) => {
                    waiting = Some(Tick::new(batch, &mut tuner));
                    Some(advance(&mut waiting, crew, &mut tuner)?)
                }
                (from_world::Kind::Repaired(repaired), Some((_, crew))) if waiting.is_some() => {
                    waiting.iter_mut().try_for_each(|tick| tick.mend(&repaired.texts))?;
                    Some(advance(&mut waiting, crew, &mut tuner)?)
                }
                (from_world::Kind::Inquiry(watch), Some((_, crew))) => Some(to_world::Kind::Minds(wire::Minds {
                    minds: crew.details(watch.agents.into_iter().map(AgentId)),
                })),
                (from_world::Kind::MatchEnd(end), _) if end.last => return Ok(()),
                _ => None,
            };
            // The world warns once for each agent, which would hide the mistakes of a reloaded brain.
            if let (Some(to_world::Kind::Commands(commands)), Some(_)) = (&answer, &self.options.reloads) {
                commands.faults.iter().take(1).for_each(|fault| tracing::warn!("{}", fault.reason));
            }
            // A broken link shows itself when it is read, after the world's last words.
            if let Some(answer) = answer {
                client.send(answer).await.ok();
            }
        }
    }

    fn reload(&mut self) -> Result<(), BrainError> {
        if let Some(brain) = self.options.reloads.as_ref().and_then(|reloads| reloads.try_iter().last()) {
            self.playing.iter_mut().try_for_each(|(_, crew)| BrainCache::refit(crew, &brain))?;
            self.options.brain = Some(Arc::new(brain));
        }
        Ok(())
    }

    /// Minds are kept if this is the match that they were playing.
    fn prepare(&mut self, mut briefing: Briefing) -> Result<to_world::Kind, Error> {
        let match_number = briefing.match_number;
        if let Some(brain) = &self.options.brain {
            briefing.seats.iter_mut().for_each(|seat| seat.brain = brain.clone());
        }
        let crew = match self.playing.take().filter(|&(playing, _)| playing == match_number) {
            Some((_, crew)) => crew,
            None => self.brain_cache.crew(&briefing)?,
        };
        let chart = Some(crew.chart());
        self.playing = Some((match_number, crew));
        Ok(to_world::Kind::Ready(wire::Ready { match_number, chart }))
    }
}

/// Asks for the messages that are missing, or else thinks.
fn advance(waiting: &mut Option<Tick>, crew: &mut Crew, tuner: &mut Tuner) -> Result<to_world::Kind, Invalid> {
    match waiting.take_if(|tick| tick.missing().next().is_none()) {
        Some(tick) => tick.play(crew, tuner).map(to_world::Kind::Commands),
        None => Ok(to_world::Kind::Repair(wire::Repair { hashes: waiting.iter().flat_map(Tick::missing).collect() })),
    }
}

/// One batch of percepts, and the datagrams that are due with it.
struct Tick {
    batch: wire::Percepts,
    /// For each message that is due: its bytes once they are known, and whether they came by multicast.
    datagrams: Vec<(Option<Vec<u8>>, bool)>,
}

impl Tick {
    fn new(batch: wire::Percepts, tuner: &mut Tuner) -> Self {
        let heard = tuner.take(&batch.due);
        tuner.drain_in_turn(batch.tick);
        let settle = |(heard, due): (Option<Vec<u8>>, &wire::Due)| match heard {
            Some(bytes) => (Some(bytes), true),
            None => ((!due.text.is_empty()).then(|| due.text.clone().into_bytes()), false),
        };
        Self { datagrams: heard.into_iter().zip(&batch.due).map(settle).collect(), batch }
    }

    fn missing(&self) -> impl Iterator<Item = Vec<u8>> {
        self.batch
            .due
            .iter()
            .zip(&self.datagrams)
            .filter(|(_, (bytes, _))| bytes.is_none())
            .map(|(due, _)| due.hash.clone())
    }

    fn mend(&mut self, texts: &[String]) -> Result<(), Invalid> {
        let by_hash: BTreeMap<_, _> = texts.iter().map(|text| (radio::hash(text.as_bytes()), text)).collect();
        for (due, (bytes, _)) in
            self.batch.due.iter().zip(&mut self.datagrams).filter(|(_, (bytes, _))| bytes.is_none())
        {
            *bytes = Some(by_hash.get(&due.hash[..]).ok_or(Invalid("repair"))?.as_bytes().into());
        }
        Ok(())
    }

    fn play(self, crew: &mut Crew, tuner: &mut Tuner) -> Result<wire::Commands, Invalid> {
        let (batch, society) = (self.batch, crew.society());
        let packed = Packed::from_bytes(batch.packed, society)?;
        let percepts = batch.percepts.into_iter().map(|percept| Percept::from_wire(percept, society));
        let percepts = percepts.collect::<Result<Vec<_>, _>>()?;
        let (mut deliveries, mut by_multicast) = (Vec::new(), 0);
        for (due, (bytes, was_heard)) in batch.due.into_iter().zip(self.datagrams) {
            let datagram = Arc::new(Datagram::parse(&bytes.unwrap_or_default()).map_err(|_| Invalid("message"))?);
            let is_own =
                || datagram.sender().and_then(|name| society.agent_named(name)).is_some_and(|sender| crew.has(sender));
            if !was_heard || (tuner.has_lost_any() && !is_own()) {
                tuner.judge(was_heard);
            }
            by_multicast += u32::from(was_heard);
            let deaf = due.deaf.into_iter().map(AgentId).collect();
            deliveries.push(Delivery { association: society.association(due.association)?, datagram, deaf });
        }
        let watched = batch.watched.into_iter().map(AgentId).collect();
        let readings = batch.readings.into_iter().map(|reading| muss_protocol::Reading::from_wire(reading, society));
        let readings = readings.collect::<Result<_, _>>()?;
        let news = Percepts { tick: batch.tick, percepts, readings, deliveries, watched, explain: batch.explain };
        let commands = if packed.count() == 0 { crew.think(&news) } else { crew.think_packed(&news, &packed)? };
        commands.speeches.iter().for_each(|speech| tuner.transmit(speech));
        Ok(wire::Commands {
            by_multicast,
            multicast_dead: tuner.is_dead(),
            ..commands.into_wire(batch.match_number, batch.tick)
        })
    }
}
