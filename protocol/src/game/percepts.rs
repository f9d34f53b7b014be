//! All that a game tells agents at one tick.

use std::sync::Arc;

use super::{Acted, Audience, ObjectSight, Publication, Score, Zone};
use crate::{
    AgentId, Invalid, Society, require,
    wire::{self, game_percepts as parts},
};

/// Each shared list stays the same `Arc` until it changes, so a reader can tell that at a glance.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GamePercepts {
    /// One for each living agent, in agent order.
    pub percepts: Vec<GamePercept>,
    pub scores: Arc<[Score]>,
    /// Without the hidden ones.
    pub zones: Arc<[Zone]>,
    /// Sorted by key, and then by audience. A mind reads only those that are for it.
    pub published: Arc<[Publication]>,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GamePercept {
    pub agent: AgentId,
    /// Present on the ticks when sight refreshes.
    pub sight: Option<ObjectSight>,
    /// The name of an object.
    pub carrying: Option<Arc<str>>,
    /// What came of its last action.
    pub acted: Option<Arc<Acted>>,
    /// How often the game has brought it in or moved it. When this changes, its path no longer holds.
    pub placings: u32,
}

impl GamePercepts {
    pub fn of(&self, agent: AgentId) -> Option<&GamePercept> {
        self.percepts.binary_search_by_key(&agent, |percept| percept.agent).ok().map(|index| &self.percepts[index])
    }

    /// The shared lists, with no agent's percept.
    pub fn shared(&self) -> Self {
        Self {
            percepts: Vec::new(),
            scores: self.scores.clone(),
            zones: self.zones.clone(),
            published: self.published.clone(),
        }
    }

    /// The part for a node that holds `agents`, which are sorted. It leaves out the lists that the node has from
    /// `last`. A publication for others does not even show as a change.
    pub fn to_wire(&self, agents: &[AgentId], last: Option<&Self>, society: &Society) -> wire::GamePercepts {
        let is_for_node = |publication: &&Publication| match publication.audience {
            Audience::Agent(agent) => agents.binary_search(&agent).is_ok(),
            audience => agents.iter().any(|&agent| audience.includes(agent, society)),
        };
        let published = || self.published.iter().filter(is_for_node);
        let has_scores = last.is_some_and(|last| last.scores == self.scores);
        let has_zones = last.is_some_and(|last| Arc::ptr_eq(&last.zones, &self.zones) || last.zones == self.zones);
        let has_published = last.is_some_and(|last| {
            Arc::ptr_eq(&last.published, &self.published) || last.published.iter().filter(is_for_node).eq(published())
        });
        wire::GamePercepts {
            percepts: agents.iter().filter_map(|&agent| self.of(agent)).map(Into::into).collect(),
            scores: (!has_scores).then(|| parts::Scores { scores: self.scores.to_vec() }),
            zones: (!has_zones).then(|| parts::Zones { zones: self.zones.iter().map(Into::into).collect() }),
            published: (!has_published)
                .then(|| parts::Publications { publications: published().map(Into::into).collect() }),
        }
    }

    /// Takes the lists that the batch leaves out from `last`.
    pub fn from_wire(batch: wire::GamePercepts, last: &Self, society: &Society) -> Result<Self, Invalid> {
        let mut game = last.shared();
        require(batch.percepts.is_sorted_by_key(|percept| percept.agent), "order of percepts")?;
        for percept in batch.percepts {
            game.percepts.push(GamePercept::from_wire(percept, society)?);
        }
        if let Some(parts::Scores { scores }) = batch.scores {
            scores.iter().try_for_each(|score| society.association(score.side).map(drop))?;
            game.scores = scores.into();
        }
        if let Some(parts::Zones { zones }) = batch.zones {
            game.zones = zones.into_iter().map(|zone| Zone::from_wire(zone, society)).collect::<Result<_, _>>()?;
        }
        if let Some(parts::Publications { publications }) = batch.published {
            let read = |publication| Publication::from_wire(publication, society);
            game.published = publications.into_iter().map(read).collect::<Result<_, _>>()?;
        }
        Ok(game)
    }
}

impl GamePercept {
    pub fn new(agent: AgentId) -> Self {
        Self { agent, sight: None, carrying: None, acted: None, placings: 0 }
    }

    fn from_wire(percept: wire::GamePercept, society: &Society) -> Result<Self, Invalid> {
        Ok(Self {
            agent: society.agent(percept.agent)?,
            sight: percept.sight.map(|sight| ObjectSight::from_wire(sight, society)).transpose()?,
            carrying: (!percept.carrying.is_empty()).then(|| percept.carrying.into()),
            acted: percept.acted.map(Arc::new),
            placings: percept.placings,
        })
    }
}

impl From<&GamePercept> for wire::GamePercept {
    fn from(percept: &GamePercept) -> Self {
        Self {
            agent: percept.agent.0,
            sight: percept.sight.as_ref().map(Into::into),
            carrying: percept.carrying.as_deref().unwrap_or_default().into(),
            acted: percept.acted.as_deref().cloned(),
            placings: percept.placings,
        }
    }
}
