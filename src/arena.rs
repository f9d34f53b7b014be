//! A whole match in one process: the world's core and the minds' core in a loop.

use muss_agent::{Crew, Workshop};
use muss_protocol::{Commands, Percepts};
use muss_world::{Plan, Summary, World};

use crate::Error;

pub struct Arena {
    world: World,
    crew: Crew,
    percepts: Percepts,
}

impl Arena {
    /// Agents in `external` seats stand, unless [`Arena::step_with`] commands them.
    pub fn new(plan: Plan) -> Result<Self, Error> {
        Self::from_workshop(plan, &mut Workshop::default())
    }

    /// Reuses the workshop's map and compiled brains, which saves time over many short matches.
    pub fn from_workshop(plan: Plan, workshop: &mut Workshop) -> Result<Self, Error> {
        let seats = plan.setting().society.agent_ids().filter(|&agent| !plan.brain(agent).is_external());
        let crew = workshop.crew(&plan.briefing(1, seats))?;
        let (world, percepts) = World::new(plan);
        Ok(Self { world, crew, percepts })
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

    /// Plays one tick, and gives the commands that were applied. `amend` sees the percepts, and may add to or
    /// change the minds' answer. With `explain`, decisions come with their facts and rules.
    pub fn step_with(&mut self, explain: bool, amend: impl FnOnce(&Percepts, &mut Commands)) -> Commands {
        self.percepts.explain = explain;
        let mut commands = self.crew.think(&self.percepts);
        amend(&self.percepts, &mut commands);
        self.percepts = self.world.step(&commands);
        commands
    }

    /// Plays to the end.
    pub fn finish(mut self) -> Summary {
        while self.world.ending().is_none() {
            self.step();
        }
        self.world.summary()
    }
}
