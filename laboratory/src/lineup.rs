//! A scenario with its brains and settings chosen: everything about a match but the seed.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError},
};

use muss_protocol::{AgentId, AssociationId, Brain, Society, Stranger};
use muss_world::{Plan, Scenario, Script};

use crate::{Error, Observer, catalogue, params::warn_if_unread};

type BrainsByNameAndPath = BTreeMap<(String, PathBuf), Arc<Brain>>;

/// Makes the [`Plan`] of a match for any seed.
#[derive(Clone)]
pub struct Lineup {
    script: Script,
    params: Vec<(String, String)>,
    /// Associations, and the brains that replace the scenario's.
    brains: Vec<(String, String)>,
    muted: Vec<String>,
    tick_limit: Option<u32>,
    /// Each file is read once, so that every seed plays the same brains.
    loaded: Arc<Mutex<BrainsByNameAndPath>>,
}

impl Lineup {
    /// `scenario` is a built-in name or a path.
    pub fn new(scenario: &str) -> Result<Self, Error> {
        Ok(Self {
            script: catalogue::scenario(scenario)?,
            params: Vec::new(),
            brains: Vec::new(),
            muted: Vec::new(),
            tick_limit: None,
            loaded: Arc::default(),
        })
    }

    /// Gives a brain, by name or path, to everyone at or below an association. The lowest association wins.
    pub fn brain(mut self, association: &str, brain: &str) -> Self {
        self.brains.push((association.into(), brain.into()));
        self
    }

    /// Everyone at or below the association sends nothing.
    pub fn mute(mut self, association: &str) -> Self {
        self.muted.push(association.into());
        self
    }

    /// Sets a value of the scenario's `params`.
    pub fn set(mut self, key: &str, value: &str) -> Self {
        self.params.push((key.into(), value.into()));
        self
    }

    pub fn stop_after(self, ticks: u32) -> Self {
        Self { tick_limit: Some(ticks), ..self }
    }

    /// Runs the scenario's script, and loads every brain.
    pub fn plan(&self, seed: u64) -> Result<Plan, Error> {
        let scenario = Scenario::load(&self.script, &self.params, seed)?;
        let society = &scenario.setting().society;
        let mut replacements = BTreeMap::new();
        for (association, brain) in &self.brains {
            replacements.insert(find_association("--brain", association, society)?, self.load(brain, brain.into())?);
        }
        let muted =
            self.muted.iter().map(|name| find_association("--mute", name, society)).collect::<Result<Vec<_>, _>>()?;
        Plan::new(scenario.clone(), seed, self.tick_limit, |agent| {
            let lineage = || society.lineage(society[agent].association);
            let brain = match lineage().find_map(|association| replacements.get(&association)) {
                Some(brain) => brain.clone(),
                None => self.load_from_scenario(&scenario, agent)?,
            };
            Ok((brain, lineage().any(|association| muted.contains(&association))))
        })
    }

    /// Loads the brain that the scenario gives an agent.
    fn load_from_scenario(&self, scenario: &Scenario, agent: AgentId) -> Result<Arc<Brain>, Error> {
        let brain = scenario.brain_of(agent);
        self.load(brain, self.script.resolve(brain)).map_err(|error| {
            let name = &scenario.setting().society[agent].name;
            let message = format!("{}: the brain of {name}: {}", self.script.file(), error.message);
            Error { message, ..error }
        })
    }

    fn load(&self, name: &str, path: PathBuf) -> Result<Arc<Brain>, Error> {
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        match loaded.entry((name.to_owned(), path.clone())) {
            Entry::Occupied(entry) => Ok(entry.get().clone()),
            Entry::Vacant(entry) => Ok(entry.insert(Arc::new(catalogue::brain(name, path)?)).clone()),
        }
    }
}

/// The choices that, with a scenario, make a [`Lineup`]. By default they change nothing in the scenario.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LineupOptions {
    /// Associations, each with the brain for everyone at or below it.
    pub brains: Vec<(String, String)>,
    /// Everyone at or below these associations sends nothing.
    pub muted: Vec<String>,
    /// Keys and values for the scenario's `params`.
    pub params: Vec<(String, String)>,
    /// Stops each match after this many ticks.
    pub ticks: Option<u32>,
}

impl LineupOptions {
    /// Reads the scenario, and warns of each of the `params` that it would ignore.
    pub fn lineup(&self, scenario: &str, observer: &dyn Observer) -> Result<Lineup, Error> {
        for (key, _) in &self.params {
            warn_if_unread("--set", key, scenario, observer);
        }
        let Self { brains, muted, params, ticks } = self.clone();
        Ok(Lineup { brains, muted, params, tick_limit: ticks, ..Lineup::new(scenario)? })
    }
}

fn find_association(option: &str, name: &str, society: &Society) -> Result<AssociationId, Error> {
    let refuse = |Stranger { reason, help }| Error::bad_input(format!("{option}: {reason}")).help(help);
    society.find_association(name).map_err(refuse)
}
