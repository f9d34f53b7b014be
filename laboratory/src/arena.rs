//! A whole match in one process: the world's core and the minds' core in a loop.

use std::{collections::BTreeMap, sync::Arc};

use muss_agent::{BrainCache, Budget, Crew};
use muss_protocol::{AgentId, Commands, Percepts, wire::Snapshot};
use muss_world::{PhaseTimer, Plan, Summary, World};

use crate::{Error, Reasoner, reasoner::decide_for};

/// A match that is played one tick at a time, with no socket or clock. A match of hundreds of agents uses every core.
pub struct Arena {
    world: World,
    crew: Crew,
    percepts: Percepts,
    reasoners: BTreeMap<AgentId, Box<dyn Reasoner>>,
}

impl Arena {
    /// Agents in `external` seats stand still, unless [`Arena::seat`] or [`Arena::step_with`] commands them.
    pub fn new(plan: Plan) -> Result<Self, Error> {
        Self::from_workshop(plan, &mut BrainCache::default())
    }

    /// Reuses the brains that the cache has compiled, which saves time over many short matches.
    pub fn from_workshop(plan: Plan, cache: &mut BrainCache) -> Result<Self, Error> {
        Self::on_budget(plan, cache, &|_| None)
    }

    pub(crate) fn on_budget(
        plan: Plan,
        cache: &mut BrainCache,
        budget_of: &dyn Fn(AgentId) -> Option<Arc<Budget>>,
    ) -> Result<Self, Error> {
        let seats = plan.setting().society.agent_ids().filter(|&agent| !plan.brain(agent).is_external());
        let crew = cache.crew_on_budget(&plan.briefing(1, seats), budget_of)?;
        let (world, percepts) = World::new(plan);
        Ok(Self { world, crew, percepts, reasoners: BTreeMap::new() })
    }

    /// Gives the `external` seat of this name to a reasoner, which replaces any earlier one.
    pub fn seat(&mut self, name: &str, reasoner: impl Reasoner + 'static) -> Result<(), Error> {
        let plan = self.world.plan();
        let society = &plan.setting().society;
        let agent =
            society.find_agent(name).map_err(|stranger| Error::bad_input(stranger.reason).help(stranger.help))?;
        if !plan.brain(agent).is_external() {
            return Err(Error::bad_input(format!("\"{name}\" has a brain")).help("give it the brain \"external\""));
        }
        self.reasoners.insert(agent, Box::new(reasoner));
        Ok(())
    }

    pub fn has_ended(&self) -> bool {
        self.world.ending().is_some()
    }

    /// Everything that there is to draw.
    pub fn snapshot(&self) -> Snapshot {
        self.world.snapshot()
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn crew(&self) -> &Crew {
        &self.crew
    }

    /// Plays one tick.
    pub fn step(&mut self) {
        self.step_with(false, |_, _| {});
    }

    /// Plays one tick, and returns the commands that were applied. `amend` sees the percepts, and may add to or
    /// change the minds' commands. With `explain`, decisions come with their facts and rules.
    pub fn step_with(&mut self, explain: bool, amend: impl FnOnce(&Percepts, &mut Commands)) -> Commands {
        self.step_in_laps(explain, amend, &mut |_| {})
    }

    /// [`Arena::step_with`], which also tells `timer` the name of each phase of the tick as it ends.
    pub fn step_in_laps(
        &mut self,
        explain: bool,
        amend: impl FnOnce(&Percepts, &mut Commands),
        timer: PhaseTimer,
    ) -> Commands {
        self.percepts.explain = explain;
        let mut commands = self.crew.think(&self.percepts);
        for (&agent, reasoner) in &mut self.reasoners {
            decide_for(agent, reasoner.as_mut(), &self.percepts, self.world.plan().setting(), &mut commands);
        }
        amend(&self.percepts, &mut commands);
        timer("minds");
        self.percepts = self.world.step_timed(&commands, std::mem::take(&mut self.percepts), timer);
        if self.has_ended() {
            self.crew.end_programs();
        }
        commands
    }

    /// Plays to the end.
    pub fn finish(mut self) -> Summary {
        while !self.has_ended() {
            self.step();
        }
        self.world.summary()
    }
}
