//! Finds one agent's decisions in a recording.

use std::{collections::BTreeMap, path::PathBuf};

use muss_laboratory::{Error, Observer};
use muss_protocol::wire::{self, event::Kind};

use crate::Recording;

/// Whose decisions to find.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ExplainOptions {
    pub recording: PathBuf,
    pub agent: String,
    /// Finds only the decision that held at this tick.
    pub at_tick: Option<u32>,
}

impl ExplainOptions {
    pub fn new(recording: impl Into<PathBuf>, agent: impl Into<String>) -> Self {
        Self { recording: recording.into(), agent: agent.into(), at_tick: None }
    }
}

/// A goal that an agent chose, with the rules that fired and the facts that they saw.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decision {
    pub tick: u32,
    pub seconds: f32,
    pub goal: String,
    pub rules: Vec<String>,
    pub facts: Vec<String>,
    /// What the brain drew.
    pub marks: Vec<wire::Mark>,
}

/// What else is known of the agent, up to the last tick that was read.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    pub has_decided: bool,
    /// The first of its deaths.
    pub death: Option<Death>,
    /// A game may bring it back, so there can be many.
    pub deaths: Vec<Death>,
    /// What came of its actions in a game, by name and then by outcome.
    pub actions: Vec<ActionOutcome>,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Death {
    /// Its own name, if the game killed it.
    pub killer: String,
    pub tick: u32,
    /// The tick at which it came back.
    pub respawn: Option<u32>,
}

/// All the times that one action had one outcome.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActionOutcome {
    pub action: String,
    /// Why it was refused, or `None` if it was done.
    pub refusal: Option<String>,
    pub times: u32,
    pub last_tick: u32,
}

/// Passes each decision to `on_decision` as it is read. An error from that ends the work.
pub fn explain(
    options: &ExplainOptions,
    observer: &dyn Observer,
    mut on_decision: impl FnMut(Decision) -> Result<(), Error>,
) -> Result<Explanation, Error> {
    let mut recording = Recording::open(&options.recording, observer)?;
    let agent = recording.agent_named(&options.agent)?.0;
    let mut explanation = Explanation::default();
    let mut decision_at_tick = None;
    let mut outcomes = BTreeMap::new();
    while let Some(moment) = recording.next_moment()? {
        let tick = moment.number();
        if options.at_tick.is_some_and(|wanted| tick > wanted) {
            break;
        }
        let own_decisions = moment.decisions.into_iter().filter(|decision| decision.agent == agent);
        for wire::Decision { goal, rules, facts, marks, .. } in own_decisions {
            let decision = Decision { tick, seconds: recording.setting().seconds(tick), goal, rules, facts, marks };
            explanation.has_decided = true;
            match options.at_tick {
                Some(_) => decision_at_tick = Some(decision),
                None => on_decision(decision)?,
            }
        }
        for event in &moment.tick.events {
            note_life(&mut explanation.deaths, agent, event, &recording);
        }
        let own_rulings = moment.tick.rulings.into_iter().filter(|ruling| ruling.agent == agent);
        for wire::Acted { name, ok, why, .. } in own_rulings.filter_map(|ruling| ruling.acted) {
            let (times, last_tick) = outcomes.entry((name, (!ok).then_some(why))).or_insert((0, tick));
            *times += 1;
            *last_tick = tick;
        }
    }
    explanation.death = explanation.deaths.first().cloned();
    let outcome = |((action, refusal), (times, last_tick))| ActionOutcome { action, refusal, times, last_tick };
    explanation.actions = outcomes.into_iter().map(outcome).collect();
    recording.warn_of_flaw();
    let end = recording.last_tick();
    if options.at_tick.is_some_and(|wanted| wanted > end) {
        return Err(recording.diagnostic(format!("it ends at tick {end}")).into());
    }
    if let Some(decision) = decision_at_tick {
        on_decision(decision)?;
    }
    Ok(explanation)
}

fn note_life(deaths: &mut Vec<Death>, agent: u32, event: &wire::Event, recording: &Recording) {
    if event.kind() == Kind::Kill && event.victim == Some(agent) {
        deaths.push(Death { killer: recording.agent_name(event.agent).into(), tick: event.tick, respawn: None });
    } else if event.kind() == Kind::Spawn
        && event.agent == agent
        && let Some(death) = deaths.last_mut()
    {
        death.respawn.get_or_insert(event.tick);
    }
}
