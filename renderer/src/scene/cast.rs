//! Which avatar each agent wears.

use std::{collections::BTreeMap, rc::Rc};

use muss_protocol::AgentId;

use crate::{
    quake::{Avatar, Choice},
    stage::Stage,
};

/// Each takes some tens of megabytes. Further agents are built-in soldiers.
const MAX_AVATARS: usize = 32;

pub(super) struct Cast {
    /// For agents that have no avatar of their own.
    standard: Option<String>,
    /// By choice, team and skin. `None` has been warned of.
    loaded: BTreeMap<(String, usize, &'static str), Option<Rc<Avatar>>>,
    by_agent: Vec<Option<Rc<Avatar>>>,
}

impl Cast {
    pub(super) fn new(standard: Option<String>) -> Self {
        Self { standard, loaded: BTreeMap::new(), by_agent: Vec::new() }
    }

    pub(super) fn dress(&mut self, stage: &Stage) {
        self.by_agent = stage.setting.society.agent_ids().map(|agent| self.avatar_for(stage, agent)).collect();
    }

    pub(super) fn avatar(&self, agent: AgentId) -> Option<&Avatar> {
        self.by_agent.get(agent.index())?.as_deref()
    }

    fn avatar_for(&mut self, stage: &Stage, agent: AgentId) -> Option<Rc<Avatar>> {
        let choice = stage.setting.society[agent].avatar.as_ref().or(self.standard.as_ref())?;
        let (team, skin) = (stage.teams.index_of(agent), stage.teams.of(agent).skin);
        let key = (choice.clone(), team, skin);
        if self.loaded.len() < MAX_AVATARS && !self.loaded.contains_key(&key) {
            let warn = |reason: &String| tracing::warn!("{reason}; the built-in soldier stands in");
            self.loaded
                .insert(key.clone(), Avatar::load(Choice::new(choice), team, skin).inspect_err(warn).ok().map(Rc::new));
            if self.loaded.len() == MAX_AVATARS {
                tracing::warn!("{MAX_AVATARS} avatars is the limit; the built-in soldier stands in for any others");
            }
        }
        self.loaded.get(&key)?.clone()
    }
}
