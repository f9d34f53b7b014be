//! A scenario with its brains and settings chosen: everything about a match but the seed.

use std::{
    collections::BTreeMap,
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError},
};

use muss_protocol::{AssociationId, Brain, Society, Stranger};
use muss_world::{Plan, Scenario, Script};

use crate::{Error, catalogue};

type BrainsByNameAndPath = BTreeMap<(String, PathBuf), Arc<Brain>>;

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
        let (params, brains, muted, loaded) = Default::default();
        Ok(Self { script: catalogue::scenario(scenario)?, params, brains, muted, tick_limit: None, loaded })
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
                None => self.load(scenario.brain_of(agent), self.script.resolve(scenario.brain_of(agent))).map_err(
                    |error| {
                        let message =
                            format!("{}: the brain of {}: {}", self.script.file(), society[agent].name, error.message);
                        Error { message, ..error }
                    },
                )?,
            };
            Ok((brain, lineage().any(|association| muted.contains(&association))))
        })
    }

    fn load(&self, name: &str, path: PathBuf) -> Result<Arc<Brain>, Error> {
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (name.to_owned(), path);
        if !loaded.contains_key(&key) {
            loaded.insert(key.clone(), Arc::new(catalogue::brain(name, key.1.clone())?));
        }
        Ok(loaded[&key].clone())
    }
}

fn find_association(option: &str, name: &str, society: &Society) -> Result<AssociationId, Error> {
    let refuse = |Stranger { reason, help }| Error::bad_input(format!("{option}: {reason}")).help(help);
    society.find_association(name).map_err(refuse)
}
