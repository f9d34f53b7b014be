//! Agents with no world. They take turns, talk to each other, and live on simulated time.

mod platform;
mod project;

use self::platform::{Platform, Request};
pub use self::{platform::Printed, project::Project};
use crate::{
    agent::Agent,
    error::Error,
    limits::Limits,
    program::Program,
    term::{Term, Text},
};

/// A reasoning cycle takes this long, so that time passes for an agent that is always busy.
const MILLISECONDS_PER_CYCLE: f64 = 0.01;
/// These two end a run within seconds.
const MAX_CYCLES: u64 = 10_000_000;
const MAX_STEPS: u64 = 200_000_000;
const MAX_AGENTS: usize = 1000;

/// Why a run has ended.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Ending {
    /// No agent has anything left to do.
    Idle,
    /// An agent called `.stopMAS`.
    Stopped,
    TimeUp,
    /// The agents have done or printed all that a run may. This says which.
    Exhausted(String),
}

/// Makes the program of a file that `.create_agent` names.
type Loader<'a> = Box<dyn Fn(&str) -> Result<Program, Error> + 'a>;

pub struct System<'a> {
    /// Each with whether it is known to be idle.
    agents: Vec<(Agent, bool)>,
    platform: Platform<'a>,
    seed: u64,
    faults: Vec<(Text, Error)>,
    cycles: u64,
    steps: u64,
}

impl<'a> System<'a> {
    pub fn new(seed: u64) -> Self {
        Self { agents: Vec::new(), platform: Platform::default(), seed, faults: Vec::new(), cycles: 0, steps: 0 }
    }

    /// Lets agents use `.create_agent`.
    pub fn load_with(&mut self, loader: impl Fn(&str) -> Result<Program, Error> + 'a) {
        self.platform.loader = Some(Box::new(loader));
    }

    /// Adds a line to what is printed for each plan that is chosen, and for each step.
    pub fn set_tracing(&mut self, is_tracing: bool) {
        self.platform.is_tracing = is_tracing;
    }

    /// It fails if the name is taken, or if there are too many agents.
    pub fn add(&mut self, name: &str, program: &Program) -> Result<&mut Agent, Error> {
        self.platform.admit(name).map_err(|message| program.0.error(1, message, None))?;
        let agent = Agent::new(name, program, self.next_seed(), Limits::ALONE);
        Ok(&mut self.agents.push_mut((agent, false)).0)
    }

    fn next_seed(&mut self) -> u64 {
        self.seed = self.seed.wrapping_add(1);
        self.seed
    }

    pub fn agents(&self) -> impl Iterator<Item = &Agent> {
        self.agents.iter().map(|(agent, _)| agent)
    }

    pub fn printed(&self) -> &[Printed] {
        &self.platform.printed
    }

    /// The first few failures that no plan handled.
    pub fn warnings(&self) -> &[(Text, Error)] {
        &self.platform.warnings
    }

    /// What has stopped an agent. The others go on.
    pub fn faults(&self) -> &[(Text, Error)] {
        &self.faults
    }

    /// The first few actions on the environment. There is none, so each succeeds at once.
    pub fn actions(&self) -> &[Term] {
        &self.platform.actions
    }

    pub fn milliseconds(&self) -> f64 {
        self.platform.now
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Runs until this time at the latest.
    pub fn run(&mut self, milliseconds: f64) -> Ending {
        loop {
            if let Some(ending) = self.ending(milliseconds) {
                return ending;
            }
            if self.play_round() {
                self.platform.now += MILLISECONDS_PER_CYCLE;
                continue;
            }
            let timers = self.agents().filter_map(Agent::next_timer).chain(self.platform.stops_at);
            match timers.filter(|time| time.is_finite()).reduce(f64::min) {
                Some(time) => self.platform.now = time.min(milliseconds).max(self.platform.now),
                None => return Ending::Idle,
            }
        }
    }

    fn ending(&self, milliseconds: f64) -> Option<Ending> {
        if self.platform.stops_at.is_some_and(|time| time <= self.platform.now) {
            Some(Ending::Stopped)
        } else if self.platform.now >= milliseconds {
            Some(Ending::TimeUp)
        } else if self.cycles > MAX_CYCLES {
            Some(Ending::Exhausted(format!("{MAX_CYCLES} reasoning cycles")))
        } else if self.steps > MAX_STEPS {
            Some(Ending::Exhausted(format!("{MAX_STEPS} steps")))
        } else {
            self.platform.overflow().map(Ending::Exhausted)
        }
    }

    /// Gives each agent one cycle, and gives whether any had work.
    fn play_round(&mut self) -> bool {
        let mut has_worked = false;
        self.steps += self.agents.len() as u64;
        for (agent, is_idle) in &mut self.agents {
            if *is_idle && agent.next_timer().is_none_or(|time| time > self.platform.now) || self.steps > MAX_STEPS {
                continue;
            }
            self.platform.actor = Some(agent.name().clone());
            match agent.run(&mut self.platform, 1, u64::MAX) {
                Ok(run) => {
                    *is_idle = run.is_idle;
                    self.cycles += 1;
                    self.steps += run.steps;
                }
                Err(fault) => {
                    self.steps += Limits::ALONE.terms as u64;
                    self.faults.push((agent.name().clone(), fault));
                    self.platform.requests.push(Request::Kill(agent.name().clone()));
                }
            }
            has_worked |= !*is_idle;
        }
        for request in std::mem::take(&mut self.platform.requests) {
            has_worked = true;
            self.grant(request);
        }
        has_worked
    }

    fn grant(&mut self, request: Request) {
        self.steps += self.agents.len() as u64;
        match request {
            Request::Deliver(message) => {
                let is_for = |name: &Text| message.receiver.as_ref().map_or(*name != message.sender, |it| it == name);
                for agent in self.wake(is_for) {
                    agent.receive(message.clone());
                }
            }
            Request::Believe(name, belief) => {
                for agent in self.wake(|own| *own == name) {
                    agent.believe(belief.clone());
                }
            }
            Request::SignalAll(signal) => {
                for agent in self.wake(|_| true) {
                    agent.signal(signal.clone());
                }
            }
            Request::Kill(name) => {
                self.platform.forget(&name);
                self.agents.retain(|(agent, _)| *agent.name() != name);
            }
            Request::Create(name, program) => {
                let agent = Agent::new(&name, &program, self.next_seed(), Limits::ALONE);
                self.agents.push((agent, false));
            }
            Request::Clone { original, name, ticket } => {
                let seed = self.next_seed();
                let Some(agent) = self.wake(|own| *own == original).next() else { return };
                agent.finish(ticket, Ok(None));
                let copy = agent.copy(&name, seed, ticket);
                self.steps += Limits::ALONE.terms as u64;
                self.agents.push((copy, false));
            }
        }
    }

    fn wake(&mut self, is_named: impl Fn(&Text) -> bool) -> impl Iterator<Item = &mut Agent> {
        self.agents.iter_mut().filter(move |(agent, _)| is_named(agent.name())).map(|(agent, is_idle)| {
            *is_idle = false;
            agent
        })
    }
}
