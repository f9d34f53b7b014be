//! Brains in AgentSpeak. Facts are beliefs, goals and a game's actions are actions, and messages go by radio.

mod alone;
mod body;
mod directory;
mod files;
mod host;
mod percepts;
mod radio;
mod warnings;
mod words;

use std::{
    collections::BTreeSet,
    sync::{Arc, Mutex},
};

use muss_agentspeak::{Agent, Limits, Program};
use muss_files::{Diagnostic, Span};
use muss_protocol::Brain;
use muss_sandbox::Usage;

pub use self::{
    alone::AgentSpeakRun,
    files::{action_calls, read_brain_source},
};
use self::{body::Body, directory::Directory, host::MindHost, percepts::Percepts};
use crate::{
    decision::Decision,
    facts::{Facts, Interest},
    knowledge::Knowledge,
    navigation::Navigator,
    reasoner::{CompiledBrain, Reasoner},
};

pub(crate) const KIND: &str = "agentspeak";
/// An agent that is still busy after either of these goes on at its next decision.
const CYCLES_PER_DECISION: u64 = 2000;
const STEPS_PER_DECISION: u64 = 200_000;
const WORK_PER_STEP: u64 = 20;
/// What the inspector shows.
const SHOWN_BELIEFS: usize = 80;
const SHOWN_BELIEFS_OF_A_NAME: usize = 12;
const SHOWN_INTENTIONS: usize = 12;
const SHOWN_PLANS_OF_AN_INTENTION: usize = 6;
const SHOWN_EVENTS: usize = 8;

struct AgentSpeakBrain {
    program: Program,
    percepts: Percepts,
    /// The places of the failures that have been logged. Every agent with the brain is likely to meet the same.
    warned: Mutex<BTreeSet<(String, u32)>>,
}

pub(crate) fn load(brain: &Brain) -> Result<Arc<dyn CompiledBrain>, Diagnostic> {
    let program = files::compile(brain)?;
    Ok(Arc::new(AgentSpeakBrain { percepts: Percepts::read_by(&program), program, warned: Mutex::default() }))
}

fn diagnostic(error: muss_agentspeak::Error) -> Diagnostic {
    let diagnostic = Diagnostic::new(error.file, Span::Line(error.line as usize), error.message);
    match error.help {
        Some(help) => diagnostic.help(help),
        None => diagnostic,
    }
}

impl CompiledBrain for AgentSpeakBrain {
    fn reasoner(self: Arc<Self>, seed: u64) -> Box<dyn Reasoner> {
        Box::new(AgentSpeakReasoner {
            brain: self,
            seed,
            agent: None,
            perceived: Facts::default(),
            body: Body::default(),
            directory: Directory::default(),
            steps: 0,
            prints: 0,
        })
    }

    fn warnings(&self, given: &[&str]) -> Vec<Diagnostic> {
        warnings::warnings(&self.program, given)
    }
}

struct AgentSpeakReasoner {
    brain: Arc<AgentSpeakBrain>,
    seed: u64,
    /// It is made at the first decision, when its name is known.
    agent: Option<Agent>,
    /// The facts of the last decision.
    perceived: Facts,
    body: Body,
    directory: Directory,
    /// Of the last decision.
    steps: u64,
    prints: u32,
}

impl Reasoner for AgentSpeakReasoner {
    fn interest(&self) -> &Interest {
        &self.brain.percepts.interest
    }

    fn always_ticks(&self) -> bool {
        true
    }

    fn decide(&mut self, facts: &Facts, knowledge: &Knowledge, map: &Navigator) -> Result<Decision, Diagnostic> {
        let Self { brain, seed, agent, perceived, body, directory, prints, .. } = self;
        let agent =
            agent.get_or_insert_with(|| Agent::new(&knowledge.member().name, &brain.program, *seed, Limits::SHARED));
        let perceiving = brain.percepts.update(agent, perceived, facts, knowledge);
        perceived.clone_from(facts);
        body.report_ends(agent, knowledge);
        for datagram in knowledge.inbox.current() {
            if !directory.hear(datagram, agent) {
                agent.receive(radio::read(datagram));
            }
        }
        let mut host = MindHost::new(brain, knowledge, map, body, directory, prints);
        let run = agent.run(&mut host, CYCLES_PER_DECISION, STEPS_PER_DECISION).map_err(diagnostic)?;
        self.steps = perceiving + run.steps;
        Ok(host.into_decision(agent))
    }

    fn usage(&self) -> Usage {
        Usage { work: self.steps * WORK_PER_STEP, ..Usage::default() }
    }

    fn beliefs(&self) -> Option<Vec<String>> {
        let mut beliefs = self.agent.as_ref()?.beliefs(SHOWN_BELIEFS_OF_A_NAME);
        beliefs.truncate(SHOWN_BELIEFS);
        Some(beliefs)
    }

    /// The viewer sorts these lines by their first words.
    fn explain(&self) -> Vec<String> {
        let Some(agent) = &self.agent else { return Vec::new() };
        let mut shown = Vec::new();
        for intention in agent.intentions(SHOWN_PLANS_OF_AN_INTENTION).take(SHOWN_INTENTIONS) {
            let mut stack = intention.stack.iter();
            let (number, state) = (intention.number, intention.state);
            shown.extend(stack.next().map(|top| format!("intention {number} ({state}) {top}")));
            shown.extend(stack.map(|plan| format!("under {plan}")));
            shown.extend((intention.left_out > 0).then(|| format!("under {} more", intention.left_out)));
        }
        if shown.is_empty() {
            shown.push("intentions: none".into());
        }
        shown.extend(agent.handled_events().map(|event| format!("event {event}")));
        shown.extend(agent.events().take(SHOWN_EVENTS).map(|event| format!("event {event} (waits)")));
        shown
    }
}
