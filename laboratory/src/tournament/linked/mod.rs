//! A match in which Python agents that call `muss.main` play. They need a link, so it has a real server, on loopback.

mod relay;

use std::{net::Ipv4Addr, sync::Arc};

use muss_agent::{Budget, Crew};
use muss_protocol::{AgentId, Commands, Percepts, Program};
use muss_world::{
    Plan, Summary, World,
    server::{self, Host, Keys, Server},
};
use tokio::{net::TcpListener, sync::Notify, task::JoinSet};

use self::relay::Relay;
use super::pairing::Watcher;
use crate::{Error, workers::with_brain_cache};

pub(super) fn has_linked_programs(plan: &Plan) -> bool {
    plan.programs().any(|(agent, _)| plan.brain(agent).is_external())
}

pub(super) struct LinkedMatch<'a> {
    /// As a multiple of the usual one.
    pub budget: u32,
    pub budget_of: &'a dyn Fn(AgentId) -> Option<Arc<Budget>>,
    pub must_stop: &'a (dyn Fn() -> bool + Sync),
}

impl LinkedMatch<'_> {
    /// A program that fails ends the match. One of its agents and the reason then come with the summary.
    pub(super) fn play(
        &self,
        plan: Plan,
        watch: Option<Watcher>,
    ) -> Result<(Summary, Option<(AgentId, String)>), Error> {
        let groups = seats_by_program(&plan);
        let society = &plan.setting().society;
        let sides: Vec<_> = society.contenders().collect();
        let (keys, secrets) = Keys::for_contestants(&sides).map_err(Error::failed)?;
        let mut options = server::Options::default();
        options.keys = Some(keys);
        options.local_seats =
            society.agent_ids().filter(|agent| groups.iter().all(|(_, seats)| !seats.contains(agent))).collect();
        let briefing =
            plan.briefing(1, options.local_seats.iter().copied().filter(|&agent| !plan.brain(agent).is_external()));
        let crew = with_brain_cache(|cache| cache.crew_on_budget(&briefing, self.budget_of))?;
        let stopped = Notify::new();
        let mut host = LocalSeats { crew, watch, must_stop: self.must_stop, stopped: &stopped };

        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(Error::failed)?;
        runtime.block_on(async {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.map_err(Error::failed)?;
            let mut server = Server::new(listener, &plan, options).map_err(Error::failed)?;
            let mut relays = JoinSet::new();
            for (program, seats) in &groups {
                let first = seats[0];
                let side = sides.iter().position(|&side| side == society.side(first));
                let key = &secrets[side.ok_or_else(|| Error::bad_input("a neutral agent cannot call muss.main"))?];
                let names = seats.iter().map(|&agent| society[agent].name.clone()).collect();
                let relay = Relay::start(program, names, plan.briefing(1, [first]).seats[0].seed, self.budget)?;
                let (address, key) = (server.address(), key.clone());
                relays.spawn(async move { (first, relay.run(address, key).await) });
            }
            let mut failure = None;
            let stop = async {
                tokio::select! {
                    () = stopped.notified() => {}
                    ended = relays.join_next() => failure = ended.and_then(Result::ok),
                }
            };
            let summary = server.play(plan.clone(), true, &mut host, stop).await;
            relays.shutdown().await;
            Ok((summary, failure))
        })
    }
}

/// One process plays all the seats that a side gives to one program.
fn seats_by_program(plan: &Plan) -> Vec<(&Program, Vec<AgentId>)> {
    let society = &plan.setting().society;
    let mut groups: Vec<(&Program, Vec<AgentId>)> = Vec::new();
    for (agent, program) in plan.programs().filter(|&(agent, _)| plan.brain(agent).is_external()) {
        match groups.iter_mut().find(|(own, seats)| *own == program && society.side(seats[0]) == society.side(agent)) {
            Some((_, seats)) => seats.push(agent),
            None => groups.push((program, vec![agent])),
        }
    }
    groups
}

struct LocalSeats<'a, 'w> {
    crew: Crew,
    watch: Option<Watcher<'w>>,
    must_stop: &'a (dyn Fn() -> bool + Sync),
    stopped: &'a Notify,
}

impl Host for LocalSeats<'_, '_> {
    fn waiting(&mut self, _free_seats: &[AgentId]) {}

    fn think(&mut self, percepts: &Percepts) -> Commands {
        self.crew.think(percepts)
    }

    fn ticked(&mut self, world: &World, commands: &Commands) {
        if let Some(watch) = &mut self.watch {
            watch(world, commands);
        }
        if (self.must_stop)() {
            self.stopped.notify_one();
        }
    }

    fn wants_explanations(&self) -> bool {
        self.watch.is_some()
    }
}
