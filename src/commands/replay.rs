//! `muss replay`

use std::path::PathBuf;

use clap::Args;
use muss::{Error, Plan, Summary};
use muss_files::printable;
use muss_protocol::{
    AgentId,
    recording::{Difference, Flaw, RELEASE},
    wire::{Decision, event::Kind},
};
use muss_world::World;
use serde_json::json;

use crate::{
    inspection::Recording,
    terminal::{print, print_json, print_summary, tell},
};

const EXAMPLES: &str = "\
Examples:
  muss replay match.mcap --verify
  muss replay match.mcap --why ada --at-tick 600";

/// Show a recorded match's summary, check it by playing it again, or say why an agent did what it did
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Replay {
    /// A file from --record
    recording: PathBuf,

    /// Run the recorded commands again, and name the first tick and agent that differ
    #[arg(long)]
    verify: bool,

    /// List this agent's decisions, each with the rules that fired and the facts that they saw
    #[arg(long, value_name = "NAME", conflicts_with = "verify")]
    why: Option<String>,

    /// Show only the decision that held at this tick
    #[arg(long, value_name = "N", requires = "why")]
    at_tick: Option<u32>,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Replay {
    pub(super) fn run(self) -> Result<(), Error> {
        let mut recording = Recording::open(&self.recording)?;
        if let Some(name) = &self.why {
            return self.explain(recording.agent_named(name)?, recording);
        }
        let summary = if self.verify { verify(&mut recording)? } else { recording.summary()? };
        print_summary(&summary, self.json)
    }

    fn explain(&self, agent: AgentId, mut recording: Recording) -> Result<(), Error> {
        let (mut last, mut death) = (None, None);
        let is_wanted = |tick: u32| self.at_tick.is_none_or(|wanted| tick <= wanted);
        while let Some(moment) = recording.ticks.next().filter(|moment| is_wanted(moment.number())) {
            for decision in moment.decisions.iter().filter(|decision| decision.agent == agent.0) {
                match self.at_tick {
                    None => self.print_decision(moment.number(), decision, &recording)?,
                    Some(_) => last = Some((moment.number(), decision.clone())),
                }
            }
            let mut events = moment.tick.events.into_iter();
            death = death.or(events.find(|event| event.kind() == Kind::Kill && event.victim == Some(agent.0)));
        }
        recording.warn_of_flaw();
        let (name, end) = (recording.name(agent.0), recording.ticks.ticks_read().saturating_sub(1));
        match (last, self.at_tick) {
            (_, Some(tick)) if tick > end => {
                return Err(Error::bad_input(recording.about(format!("it ends at tick {end}"))));
            }
            (Some((tick, decision)), _) => self.print_decision(tick, &decision, &recording)?,
            (None, Some(tick)) => tell(&format!("{name} has decided nothing by tick {tick}")),
            (None, None) => {}
        }
        if let Some(kill) = death {
            tell(&format!("{name} is killed by {} at tick {}", recording.name(kill.agent), kill.tick));
        }
        Ok(())
    }

    fn print_decision(&self, tick: u32, decision: &Decision, recording: &Recording) -> Result<(), Error> {
        let (Decision { goal, facts, rules, .. }, seconds) = (decision, recording.setting.seconds(tick));
        if self.json {
            let time = (f64::from(seconds) * 1000.0).round() / 1000.0;
            return print_json(&json!({ "tick": tick, "time": time, "goal": goal, "rules": rules, "facts": facts }));
        }
        print(&printable(&format!("{seconds:.2} s, tick {tick}: {goal}")))?;
        print(printable(&format!("  rules: {}", rules.join(", "))).trim_end())?;
        print(printable(&format!("  facts: {}", facts.join(" "))).trim_end())
    }
}

/// Another release is given the chance to agree. If it does not, that proves nothing about the recording.
fn verify(recording: &mut Recording) -> Result<Summary, Error> {
    let failure = |recording: &Recording, finding: String| match recording.ticks.release() {
        release if release != RELEASE && recording.ticks.flaw().is_none() => {
            let reason = format!("it cannot be verified: muss {release} made it, and muss {RELEASE} plays differently");
            Error::failed(recording.about(format!("{reason} ({finding})")))
                .help(format!("verify it with muss {release}"))
        }
        _ => Error::failed(recording.about(finding)),
    };
    let replayed = play_again(recording).map_err(|finding| failure(recording, finding))?;
    let recorded = recording.summary()?;
    if let Some(finding) = disagreement(&recorded, replayed) {
        return Err(failure(recording, finding));
    }
    tell(&format!("verified: all {} ticks play again as they were recorded", recorded.ticks));
    Ok(recorded)
}

fn play_again(recording: &mut Recording) -> Result<Summary, String> {
    let plan = Plan::try_from(recording.ticks.plan()).map_err(|bad| format!("its plan has a bad {}", bad.0))?;
    let (mut world, _) = World::new(plan);
    while let Some(moment) = recording.next_moment() {
        let (tick, commands) = (moment.number(), moment.commands());
        if tick > 0 {
            if world.ending().is_some() {
                return Err(format!("tick {tick} differs: the match is over by then"));
            }
            world.step(&commands);
        }
        let mut again = world.moment(&commands, moment.decisions.clone());
        again.tick.digest = world.digest();
        if let Some(Difference { agent, what }) = moment.difference(&again) {
            let whose = agent.map_or("the".into(), |agent| format!("{}'s", recording.name(agent.0)));
            return Err(format!("tick {tick} differs, in {whose} {what}"));
        }
    }
    match recording.ticks.flaw() {
        Some(Flaw::Damaged(_)) => Err(recording.flaw().unwrap_or_default()),
        _ => Ok(world.summary()),
    }
}

fn disagreement(recorded: &Summary, mut replayed: Summary) -> Option<String> {
    // What the network did is not played again.
    let sent = replayed.radio.sent;
    (replayed.missed_ticks, replayed.radio) = (recorded.missed_ticks, recorded.radio);
    replayed.radio.sent = sent;
    // Reading JSON may round a number's last bit, so both go through it.
    let replayed = serde_json::from_str(&replayed.to_json()).unwrap_or(replayed);
    let agent = recorded.agents.iter().zip(&replayed.agents).find(|(one, other)| one != other);
    let whose = agent.map_or("the".into(), |(_, agent)| format!("{}'s", agent.name));
    (*recorded != replayed).then(|| format!("tick {} differs, in {whose} summary", replayed.ticks))
}
