//! A recording that a command reads, with errors that name its file.

use std::{fmt::Display, path::Path, sync::Arc};

use muss::{Error, Summary};
use muss_files::suggest;
use muss_protocol::{
    AgentId, Setting,
    recording::{self, Flaw, Moment, Reader},
};

use crate::terminal::Progress;

pub(crate) struct Recording {
    pub ticks: Reader,
    pub setting: Arc<Setting>,
    file: String,
    bytes: u64,
    /// There while [`Self::next_moment`] has more to give.
    progress: Option<Progress>,
}

impl Recording {
    pub(crate) fn open(path: &Path) -> Result<Self, Error> {
        let file = path.display().to_string();
        let ticks = Reader::open(path).map_err(|cause| {
            let error = Error::bad_input(format!("{file}: {cause}"));
            match cause {
                recording::Error::Newer { .. } => error.help("use a newer muss"),
                recording::Error::Foreign => error.help("make one with `muss run --record match.mcap`"),
                _ => error,
            }
        })?;
        let bytes = path.metadata().map_or(0, |file| file.len());
        Ok(Self { setting: ticks.setting().clone(), ticks, file, bytes, progress: None })
    }

    /// The next tick, with a progress bar: for commands that print nothing until they have read them all.
    pub(crate) fn next_moment(&mut self) -> Option<Moment> {
        let Some(moment) = self.ticks.next() else {
            self.progress = None;
            return None;
        };
        let progress = self.progress.get_or_insert_with(|| Progress::new(self.bytes));
        progress.advance(self.ticks.bytes_read(), || format!("{}: tick {}", self.file, moment.number()));
        Some(moment)
    }

    /// A sentence about this file.
    pub(crate) fn about(&self, words: impl Display) -> String {
        format!("{}: {words}", self.file)
    }

    pub(crate) fn agent_named(&self, name: &str) -> Result<AgentId, Error> {
        let society = &self.setting.society;
        society.agent_named(name).ok_or_else(|| {
            let known = society.members().iter().map(|member| member.name.as_str());
            Error::bad_input(self.about(format!("there is no agent \"{name}\""))).help(suggest(name, known))
        })
    }

    pub(crate) fn name(&self, agent: u32) -> &str {
        &self.setting.society[AgentId(agent)].name
    }

    pub(crate) fn brain_name(&self, agent: AgentId) -> &str {
        let plan = self.ticks.plan();
        &plan.brains[plan.placements[agent.index()].brain as usize].name
    }

    /// Why the ticks ran out early, if they did.
    pub(crate) fn flaw(&self) -> Option<String> {
        let tick = self.ticks.ticks_read();
        self.ticks.flaw().map(|flaw| match flaw {
            Flaw::Cut => format!("the recording is cut short before tick {tick}"),
            Flaw::Damaged(reason) => format!("the recording is damaged at tick {tick}: {reason}"),
        })
    }

    pub(crate) fn warn_of_flaw(&self) {
        self.flaw().into_iter().for_each(|flaw| tracing::warn!("{}", self.about(flaw)));
    }

    /// Reads what is left, and gives the match as far as it was recorded.
    pub(crate) fn summary(&mut self) -> Result<Summary, Error> {
        while self.next_moment().is_some() {}
        self.warn_of_flaw();
        let json = self.ticks.summary_json().ok_or_else(|| Error::bad_input(self.about(recording::Error::Empty)))?;
        let summary = serde_json::from_str::<Summary>(json).map_err(|error| error.to_string()).and_then(|summary| {
            let is_ours = summary.agents.len() == self.setting.society.members().len();
            is_ours.then_some(summary).ok_or("it has other agents".into())
        });
        summary.map_err(|reason| Error::bad_input(self.about(format!("its summary is damaged: {reason}"))))
    }
}
