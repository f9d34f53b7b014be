//! The sockets and the clock around a [`World`]. It runs on one thread of a tokio runtime.

mod airwaves;
mod audience;
mod batches;
mod door;
mod keys;
mod nodes;
mod pace;
mod peer;
mod probes;
mod reception;
mod seats;

use std::{io, net::SocketAddr, time::Duration};

pub use keys::{Keys, KeysError};
use muss_protocol::{AgentId, Commands, Percepts, Speech, packed::Packed, wire};
use tokio::{
    net::TcpListener,
    sync::mpsc,
    task::JoinSet,
    time::{Instant, sleep_until},
};

use self::{
    airwaves::Airwaves, audience::Audience, batches::Batches, nodes::Nodes, pace::Pace, peer::Event, probes::Probes,
    seats::Holder,
};
use crate::{Ending, Plan, Summary, World};

/// Frames that may wait for the main loop. Beyond this, TCP holds their senders back.
const EVENT_QUEUE: usize = 256;
/// The least time for which a client may be silent before it counts as gone.
const SILENCE_LIMIT: Duration = Duration::from_secs(5);
/// How long the last frames get to leave when the server closes.
const FAREWELL: Duration = Duration::from_secs(1);

#[derive(Default)]
#[non_exhaustive]
pub struct Options {
    /// Times real time. `None` is unpaced.
    pub speed: Option<f32>,
    /// How long a tick waits for a node. `None` is for ever.
    pub deadline: Option<Duration>,
    /// `None` opens the world to everyone, guests included.
    pub keys: Option<Keys>,
    /// Without it, the link carries the radio.
    pub multicast: bool,
    /// The seats that [`Host::think`] plays.
    pub local_seats: Vec<AgentId>,
    /// The match does not start until a viewer plays this seat.
    pub awaited_player: Option<AgentId>,
    /// A node may end a match and ask for another: see [`Server::await_reset`].
    pub obeys_resets: bool,
}

/// The program that runs a server.
pub trait Host: Send {
    /// The seats that are still free, whenever that changes before a match.
    fn waiting(&mut self, free_seats: &[AgentId]);

    /// Plays the local seats.
    fn think(&mut self, percepts: &Percepts) -> Commands;

    /// The map that the local seats use, for viewers.
    fn chart(&self) -> Option<wire::Chart> {
        None
    }

    /// Called at tick 0 and after each tick, with the commands that were applied.
    fn ticked(&mut self, world: &World, commands: &Commands);

    /// Told the name of each phase of a tick as it ends.
    fn lap(&mut self, _phase: &'static str) {}

    /// Whether nodes should report the facts and rules behind each decision.
    fn wants_explanations(&self) -> bool;
}

pub struct Server {
    address: SocketAddr,
    options: Options,
    events: mpsc::Receiver<Event>,
    event_sender: mpsc::Sender<Event>,
    /// The door and the radio's listeners, which end with the server.
    _services: JoinSet<()>,
    airwaves: Airwaves,
    nodes: Nodes,
    audience: Audience,
    probes: Probes,
    pace: Pace,
    peers_admitted: u64,
    match_number: u32,
    state: wire::status::State,
    /// What guests and people have said since the last tick.
    speeches: Vec<Speech>,
    /// The seed that a node has asked for.
    reset: Option<u64>,
    /// Between matches, clients are answered from the last one.
    ended: Option<World>,
}

impl Server {
    /// Every match that it plays must have the seats of `plan`.
    pub fn new(listener: TcpListener, plan: &Plan, options: Options) -> io::Result<Self> {
        let address = listener.local_addr()?;
        let (event_sender, events) = mpsc::channel(EVENT_QUEUE);
        let mut services = JoinSet::new();
        services.spawn(door::keep(listener, options.keys.clone(), event_sender.clone()));
        let airwaves = Airwaves::open(address, plan.setting(), &options, &event_sender, &mut services);
        Ok(Self {
            address,
            events,
            event_sender,
            _services: services,
            airwaves,
            nodes: Nodes::new(plan, &options.local_seats),
            audience: Audience::default(),
            probes: Probes::default(),
            pace: Pace::new(options.speed),
            peers_admitted: 0,
            match_number: 0,
            state: wire::status::State::Waiting,
            speeches: Vec::new(),
            reset: None,
            ended: None,
            options,
        })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Waits for every seat to be taken, and plays one match until it ends or `stop` completes.
    /// `last` tells the clients that no match follows.
    pub async fn play(&mut self, plan: Plan, last: bool, host: &mut impl Host, stop: impl Future) -> Summary {
        let (mut world, percepts) = World::new(plan);
        self.match_number += 1;
        self.state = wire::status::State::Waiting;
        self.nodes.brief(world.plan(), self.match_number);
        self.audience.brief(&world, self.match_number, &self.pace);
        host.chart().into_iter().for_each(|chart| self.audience.offer_chart(chart));
        tokio::select! {
            biased;
            _ = stop => {}
            () = self.run_match(&mut world, percepts, host) => {}
        }
        self.state = wire::status::State::Ended;
        let mut summary = world.summary();
        self.nodes.count_into(&mut summary);
        summary.radio.malformed += self.airwaves.take_malformed();
        let end = wire::MatchEnd {
            match_number: self.match_number,
            last: last || (summary.ended == Ending::Interrupted && self.reset.is_none()),
            winner: summary.winner.clone().unwrap_or_default(),
            ended: summary.ended.name().into(),
        };
        self.audience.end_match(&world, &self.pace, &end);
        self.nodes.end_match(&end);
        self.ended = self.options.obeys_resets.then_some(world);
        summary
    }

    /// After a match, serves clients until a node asks for another, and gives its seed. Gives `None` if this
    /// server obeys no resets.
    pub async fn await_reset(&mut self) -> Option<u64> {
        let world = self.ended.take()?;
        while self.reset.is_none() {
            self.serve(&world, None).await;
        }
        self.speeches.clear();
        self.reset.take()
    }

    /// Lets the last frames leave.
    pub async fn close(self) {
        let limit = Instant::now() + FAREWELL;
        let peers: Vec<_> = self.nodes.into_peers().chain(self.audience.into_peers()).map(peer::Peer::close).collect();
        for closing in peers {
            tokio::time::timeout_at(limit, closing).await.ok();
        }
    }

    async fn run_match(&mut self, world: &mut World, mut news: Percepts, host: &mut impl Host) {
        let mut lots = vec![Packed::from_iter(&std::mem::take(&mut news.percepts))];
        self.fill_seats(world, host).await;
        self.state = wire::status::State::Running;
        host.ticked(world, &Commands::default());
        while world.ending().is_none() && self.reset.is_none() {
            let commands = self.exchange(world, &mut news, &lots, host).await;
            if self.reset.is_some() {
                return;
            }
            (news, lots) = world.step_in_lots(&commands, (news, lots), &mut |phase| host.lap(phase));
            self.audience.show_tick(world, &self.pace, commands.minds.clone());
            host.lap("snapshots");
            host.ticked(world, &commands);
        }
    }

    async fn fill_seats(&mut self, world: &World, host: &mut impl Host) {
        let mut reported = Vec::new();
        loop {
            let free = self.free_seats(world);
            if self.reset.is_some() || (free.is_empty() && self.nodes.are_ready()) {
                return;
            }
            if free != reported && !free.is_empty() {
                host.waiting(&free);
                reported = free;
            }
            self.serve(world, None).await;
        }
    }

    fn free_seats(&self, world: &World) -> Vec<AgentId> {
        let is_free = |&agent: &AgentId| {
            !self.audience.plays(agent)
                && (!self.nodes.seats.is_taken(agent) || self.options.awaited_player == Some(agent))
        };
        world.plan().setting().society.agent_ids().filter(is_free).collect()
    }

    /// Sends one tick's percepts, and gathers its commands.
    async fn exchange(
        &mut self,
        world: &World,
        news: &mut Percepts,
        lots: &[Packed],
        host: &mut impl Host,
    ) -> Commands {
        let society = &world.plan().setting().society;
        (news.watched, news.explain) = (self.audience.watched(), host.wants_explanations());
        let (deadline, played) =
            (self.options.deadline.map(|deadline| Instant::now() + deadline), self.audience.played());
        let holder = |agent| (!played.contains(&agent)).then(|| self.nodes.seats.holder(agent));
        let mut batches = Batches::sort(lots, &news.deliveries, society, holder);
        self.nodes.send(news, &mut batches, society, self.match_number, deadline);
        news.percepts.extend(batches.take(Holder::Local).iter().flat_map(|batch| batch.unpack(society)));
        let asked = batches.agents;
        host.lap("writing percepts");
        let mut commands = Commands::default();
        if !self.options.local_seats.is_empty() {
            commands = host.think(news);
            self.airwaves.echo(&commands.speeches, society);
        }
        if !self.nodes.owe_answers() {
            self.serve_what_waits(world).await;
        }
        while self.nodes.owe_answers() && self.reset.is_none() && self.serve(world, deadline).await {}
        host.lap("minds");
        self.keep_pace(world).await;
        host.lap("keeping the pace");
        if self.reset.is_some() {
            return commands;
        }
        self.nodes.collect((news.tick, &asked), world.plan().setting(), &mut commands);
        self.audience.add_players(&mut commands);
        commands.speeches.append(&mut self.speeches);
        commands
    }

    async fn keep_pace(&mut self, world: &World) {
        while self.reset.is_none() {
            let is_deserted = self.options.local_seats.is_empty()
                && !self.audience.has_players()
                && !self.nodes.any_present(self.pace.speed().is_some());
            if self.pace.is_paused() || is_deserted {
                self.serve(world, None).await;
            } else if !self.pace.is_due() {
                self.serve(world, Some(self.pace.next_tick())).await;
            } else {
                return self.pace.count_tick(world.plan().setting().seconds(1));
            }
        }
    }

    /// Handles one event, or gives `false` at `limit`.
    async fn serve(&mut self, world: &World, limit: Option<Instant>) -> bool {
        let event = match limit {
            None => self.events.recv().await,
            Some(limit) => tokio::select! {
                biased;
                () = sleep_until(limit) => None,
                event = self.events.recv() => event,
            },
        };
        event.map(|event| self.handle(event, world)).is_some()
    }

    /// Gives the sockets a turn in a tick that does not have to wait for them.
    async fn serve_what_waits(&mut self, world: &World) {
        tokio::task::yield_now().await;
        while let Ok(event) = self.events.try_recv() {
            self.handle(event, world);
        }
    }

    fn silence_limit(&self) -> Option<Duration> {
        self.options.deadline.map(|deadline| SILENCE_LIMIT.max(3 * deadline))
    }
}
