//! Playing one match: waiting for its seats to be taken, and then exchanging percepts and commands at every tick.

use std::time::Duration;

use muss_protocol::{AgentId, Commands, Percepts, packed::Packed, wire};
use tokio::time::{Instant, sleep_until};

use super::{Host, Server, batches::HolderBatches, seats::Holder};
use crate::World;

impl Server {
    pub(super) async fn run_match(&mut self, world: &mut World, mut percepts: Percepts, host: &mut impl Host) {
        // From here on the agents' percepts are in `packed`, and `percepts` holds the tick's number and messages.
        let mut packed = vec![Packed::from_iter(&std::mem::take(&mut percepts.percepts))];
        self.wait_for_seats(world, host).await;
        self.state = wire::status::State::Running;
        host.ticked(world, &Commands::default());
        while world.ending().is_none() && self.reset_seed.is_none() {
            let commands = self.exchange(world, &mut percepts, &packed, host).await;
            if self.reset_seed.is_some() {
                return;
            }
            (percepts, packed) = world.step_in_batches(&commands, (percepts, packed), &mut |phase| host.lap(phase));
            self.spectators.show_tick(world, &self.pace, commands.minds.clone());
            host.lap("snapshots");
            host.ticked(world, &commands);
        }
    }

    async fn wait_for_seats(&mut self, world: &World, host: &mut impl Host) {
        let mut reported = Vec::new();
        loop {
            let free = self.free_seats(world);
            if self.reset_seed.is_some() || (free.is_empty() && self.nodes.are_ready()) {
                return;
            }
            if free != reported && !free.is_empty() {
                host.waiting(&free);
                reported = free;
            }
            self.handle_next_event(world, None).await;
        }
    }

    fn free_seats(&self, world: &World) -> Vec<AgentId> {
        let is_free = |&agent: &AgentId| {
            !self.spectators.is_played(agent)
                && (!self.nodes.seats.is_taken(agent) || self.options.awaited_player == Some(agent))
        };
        world.plan().setting().society.agent_ids().filter(is_free).collect()
    }

    /// Sends one tick's percepts, and gathers its commands.
    async fn exchange(
        &mut self,
        world: &World,
        percepts: &mut Percepts,
        packed: &[Packed],
        host: &mut impl Host,
    ) -> Commands {
        let setting = world.plan().setting();
        percepts.watched = self.spectators.watched_agents();
        percepts.explain = host.wants_explanations();
        let patience = if self.nodes.any_runs_programs() { self.options.patience } else { Duration::ZERO };
        let deadline = self.options.deadline.map(|deadline| Instant::now() + deadline + patience);
        let asked = self.send_percepts(world, percepts, packed, deadline);
        host.lap("writing percepts");

        let mut commands = Commands::default();
        if !self.options.local_seats.is_empty() {
            commands = host.think(percepts);
            self.multicast.send(&commands.speeches, &setting.society);
        }
        self.wait_for_answers(world, deadline).await;
        host.lap("minds");

        self.wait_until_tick_is_due(world).await;
        host.lap("keeping the pace");
        if self.reset_seed.is_some() {
            return commands;
        }
        self.nodes.collect_commands(percepts.tick, &asked, setting, &mut commands);
        self.spectators.add_player_commands(&mut commands);
        commands.speeches.append(&mut self.speeches);
        commands
    }

    /// Sends each node its batch, and unpacks the local seats' batch into `percepts`.
    /// Returns the agents from which a command is now expected.
    fn send_percepts(
        &mut self,
        world: &World,
        percepts: &mut Percepts,
        packed: &[Packed],
        deadline: Option<Instant>,
    ) -> Vec<AgentId> {
        let society = &world.plan().setting().society;
        let played_by_people = self.spectators.played_agents();
        let holder = |agent| (!played_by_people.contains(&agent)).then(|| self.nodes.seats.holder(agent));
        let mut batches = HolderBatches::divide(packed, &percepts.deliveries, society, holder);
        self.nodes.send_percepts(percepts, &mut batches, society, self.match_number, deadline);
        if let Some(local) = batches.take(Holder::Local) {
            percepts.percepts.extend(local.unpack(society));
        }
        batches.agents
    }

    async fn wait_for_answers(&mut self, world: &World, deadline: Option<Instant>) {
        if !self.nodes.owe_answers() {
            self.handle_queued_events(world).await;
        }
        while self.nodes.owe_answers() && self.reset_seed.is_none() {
            if !self.handle_next_event(world, deadline).await {
                return;
            }
        }
    }

    /// Also waits while the match is paused, and while nobody is there to play it.
    async fn wait_until_tick_is_due(&mut self, world: &World) {
        while self.reset_seed.is_none() {
            let nobody_plays = self.options.local_seats.is_empty()
                && !self.spectators.has_players()
                && !self.nodes.any_can_play(self.pace.speed().is_some());
            if self.pace.is_paused() || nobody_plays {
                self.handle_next_event(world, None).await;
            } else if !self.pace.is_due() {
                self.handle_next_event(world, Some(self.pace.next_tick())).await;
            } else {
                self.pace.count_tick(world.plan().setting().seconds(1));
                return;
            }
        }
    }

    /// Waits for one event and handles it. Returns `false` if the deadline came first.
    pub(super) async fn handle_next_event(&mut self, world: &World, deadline: Option<Instant>) -> bool {
        let event = match deadline {
            None => self.events.recv().await,
            Some(deadline) => tokio::select! {
                biased;
                () = sleep_until(deadline) => None,
                event = self.events.recv() => event,
            },
        };
        let Some(event) = event else { return false };
        self.handle_event(event, world);
        true
    }

    /// Lets the sockets' tasks run in a tick that waits for no node. Otherwise they would never get the thread.
    async fn handle_queued_events(&mut self, world: &World) {
        tokio::task::yield_now().await;
        while let Ok(event) = self.events.try_recv() {
            self.handle_event(event, world);
        }
    }
}
