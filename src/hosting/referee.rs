//! Follows one match for the user: who is awaited, how far it has come, whose brain has failed, and what is said.

use std::{collections::BTreeMap, io, path::Path, sync::Arc};

use muss::{Error, Plan, Summary};
use muss_agent::Crew;
use muss_protocol::{AgentId, AssociationId, Commands, Percepts, Setting};
use muss_world::{World, server::Host};

use super::{MatchOptions, Profile};
use crate::{
    inspection::{Heard, Recorder, Transcript},
    terminal::{Progress, print, tell},
};

/// Lists of names end after this many.
const MAX_NAMED: usize = 8;
const MAX_FAULT_WARNINGS: usize = 20;

pub(crate) struct Referee {
    setting: Arc<Setting>,
    /// The minds that run in this process.
    pub crew: Option<Crew>,
    /// Seats that will be taken in a moment, which are not worth a word.
    pub launched: Vec<AgentId>,
    pub profile: Option<Profile>,
    progress: Option<Progress>,
    stopped: Vec<u32>,
    recorder: Option<Recorder>,
    transcript: Option<Transcript>,
    /// Standard output is kept for the summary alone.
    is_json: bool,
}

impl Referee {
    pub(crate) fn new(plan: &Plan, options: &MatchOptions, recording: Option<&Path>) -> Result<Self, Error> {
        let is_coloured = !options.json && io::IsTerminal::is_terminal(&io::stdout());
        Ok(Self {
            setting: plan.setting().clone(),
            crew: None,
            launched: Vec::new(),
            profile: None,
            progress: None,
            stopped: Vec::new(),
            recorder: recording.map(|path| Recorder::create(path, plan)).transpose()?,
            transcript: options.sniff.then(|| Transcript::new(Some(&plan.setting().society), is_coloured)),
            is_json: options.json,
        })
    }

    /// Fails if the recording is not whole.
    pub(crate) fn finish(self, summary: &Summary) -> Result<(), Error> {
        drop(self.progress);
        self.profile.into_iter().flat_map(|profile| profile.lines(summary)).for_each(|line| tell(&line));
        self.recorder.map_or(Ok(()), |recorder| recorder.finish(summary))
    }

    /// A closed pipe ends the printing, and not the match.
    fn print_radio(&mut self, world: &World) {
        for said in world.transmissions() {
            let Some(transcript) = &mut self.transcript else { return };
            let line = transcript.line(&Heard::sequenced(said, &self.setting));
            if self.is_json {
                tell(&line);
            } else if print(&line).is_err() {
                self.transcript = None;
            }
        }
    }

    fn living(&self, world: &World) -> String {
        let society = &self.setting.society;
        let mut sides = BTreeMap::<_, usize>::new();
        society
            .agent_ids()
            .for_each(|agent| *sides.entry(society.side(agent)).or_default() += usize::from(world.is_alive(agent)));
        shortlist(sides.iter().map(|(&side, living)| format!("{} {living}", society[side].name)))
    }
}

impl Host for Referee {
    fn waiting(&mut self, free_seats: &[AgentId]) {
        let society = &self.setting.society;
        let mut by_association = BTreeMap::<_, Vec<_>>::new();
        for &agent in free_seats.iter().filter(|agent| self.launched.binary_search(agent).is_err()) {
            by_association.entry(society[agent].association).or_default().push(society[agent].name.clone());
        }
        if !by_association.is_empty() {
            let describe = |(association, names): (AssociationId, Vec<_>)| {
                format!("{} ({})", society[association].name, shortlist(names.into_iter()))
            };
            tracing::info!("waiting for {}", shortlist(by_association.into_iter().map(describe)));
        }
    }

    fn think(&mut self, percepts: &Percepts) -> Commands {
        self.crew.as_mut().map(|crew| crew.think(percepts)).unwrap_or_default()
    }

    fn chart(&self) -> Option<muss_protocol::wire::Chart> {
        self.crew.as_ref().map(Crew::chart)
    }

    fn ticked(&mut self, world: &World, commands: &Commands) {
        self.recorder.iter_mut().for_each(|recorder| recorder.record(world, commands));
        self.print_radio(world);
        let (setting, plan) = (&self.setting, world.plan());
        for fault in &commands.faults {
            if !self.stopped.contains(&fault.agent) && self.stopped.len() < MAX_FAULT_WARNINGS {
                self.stopped.push(fault.agent);
                tracing::warn!("{} has stopped: {}", setting.society[AgentId(fault.agent)].name, fault.reason);
            }
        }
        let mut progress = self.progress.take().unwrap_or_else(|| {
            tracing::info!("playing {} with seed {}: {}", setting.name, plan.seed(), self.living(world));
            Progress::new(plan.last_tick().into())
        });
        let state = || format!("{:.0} s, alive: {}", setting.seconds(world.tick()), self.living(world));
        progress.reach(world.tick().into(), state);
        self.progress = Some(progress);
        self.profile.iter_mut().for_each(Profile::end_tick);
    }

    fn lap(&mut self, phase: &'static str) {
        self.profile.iter_mut().for_each(|profile| profile.lap(phase));
    }

    fn wants_explanations(&self) -> bool {
        self.recorder.as_ref().is_some_and(Recorder::is_working)
    }
}

fn shortlist(names: impl ExactSizeIterator<Item = String>) -> String {
    let more = names.len().saturating_sub(MAX_NAMED);
    let named = names.take(MAX_NAMED).collect::<Vec<_>>().join(", ");
    if more == 0 { named } else { format!("{named} and {more} more") }
}
