//! The minds of one node, or of a whole match in one process.

use std::{borrow::Borrow, convert::Infallible, sync::Arc};

use muss_protocol::{
    AgentId, Brain, Briefing, Commands, Invalid, Percept, Percepts, Setting, Society, packed::Packed, wire,
};
use rayon::prelude::*;

use crate::{
    cache::prefetch,
    facts::{Facts, Names},
    kinds,
    mind::{Mind, Moment},
    navigation::{Map, Navigator},
    radio::{Bulletin, News},
    reasoner::{BrainError, CompiledBrain},
};

/// Beyond this many, the cache drops the compiled brains that the next crew does not need.
const KEPT_BRAINS: usize = 32;
/// Cores take minds in lots of this many. Minds share nothing that changes, so the number of cores never shows.
const MINDS_IN_A_SHARE: usize = 64;
/// So many stay in a core's cache from one tick to the next.
const MINDS_IN_THE_CACHE: usize = 48;

/// Makes crews, and keeps their compiled brains for the next.
#[derive(Default)]
pub struct BrainCache {
    blueprints: Vec<(Arc<Brain>, Arc<dyn CompiledBrain>)>,
}

impl BrainCache {
    /// Fresh minds for the seats of a briefing.
    pub fn crew(&mut self, briefing: &Briefing) -> Result<Crew, BrainError> {
        let setting = &briefing.setting;
        let all_tanks = briefing.seats.iter().all(|seat| setting.society[seat.agent].body.is_tank());
        let map = (briefing.seats.is_empty() || !all_tanks).then(|| Map::of(&setting.level, &setting.rules));
        let grid = map.clone().unwrap_or_else(|| Map::blank(&setting.level));
        if self.blueprints.len() > KEPT_BRAINS {
            self.blueprints.retain(|(brain, _)| briefing.seats.iter().any(|seat| seat.brain == *brain));
        }
        let leaders = leaders(&setting.society);
        let mut minds = Vec::with_capacity(briefing.seats.len());
        for seat in &briefing.seats {
            let blueprint = self.blueprint(&seat.brain)?;
            let reasoner = blueprint.clone().reasoner(seat.seed);
            let navigator = Navigator::new(grid.clone());
            let mut mind = Mind::new(seat, setting.clone(), reasoner, navigator, leaders[seat.agent.index()]);
            blueprint.program().into_iter().for_each(|genome| mind.arm(genome.clone()));
            minds.push(mind);
        }
        let agents = briefing.seats.iter().map(|seat| seat.agent).collect();
        Ok(Crew {
            setting: setting.clone(),
            names: Names::new(&setting.society),
            map,
            agents,
            spare_facts: vec![Facts::default(); minds.len().div_ceil(MINDS_IN_A_SHARE)],
            minds,
        })
    }

    /// Gives every mind of a crew another brain, in the middle of a match.
    pub(crate) fn refit(crew: &mut Crew, brain: &Brain) -> Result<(), BrainError> {
        let blueprint = kinds::load(brain)?;
        crew.minds.iter_mut().for_each(|mind| mind.refit(&brain.name, &blueprint));
        Ok(())
    }

    fn blueprint(&mut self, brain: &Arc<Brain>) -> Result<Arc<dyn CompiledBrain>, BrainError> {
        if let Some((_, blueprint)) = self.blueprints.iter().find(|(known, _)| known == brain) {
            return Ok(blueprint.clone());
        }
        let blueprint = kinds::load(brain)?;
        self.blueprints.push((brain.clone(), blueprint.clone()));
        Ok(blueprint)
    }
}

/// For each agent: whether it is the superior of everyone else who hears its association's radio, and of someone.
fn leaders(society: &Society) -> Vec<bool> {
    let mut ranks = vec![Vec::new(); society.associations().len()];
    for member in society.members() {
        ranks[member.association.index()].push(member.rank);
    }
    ranks.iter_mut().for_each(|ranks| ranks.sort_unstable());
    let leads = |member: &muss_protocol::Member| match ranks[member.association.index()][..] {
        [.., second, _] => member.rank > second,
        _ => society.audience(member.association).len() > 1,
    };
    society.members().iter().map(leads).collect()
}

pub struct Crew {
    setting: Arc<Setting>,
    names: Names,
    /// Tanks drive without one.
    map: Option<Arc<Map>>,
    /// In order, each with its mind.
    agents: Vec<AgentId>,
    minds: Vec<Mind>,
    /// Room to derive facts in, for each share of the minds.
    spare_facts: Vec<Facts>,
}

impl Crew {
    /// Answers one tick. Percepts of other crews' agents are ignored.
    pub fn think(&mut self, percepts: &Percepts) -> Commands {
        let find = |agent| percepts.percepts.binary_search_by_key(&agent, |percept| percept.agent).ok();
        let Ok(commands) =
            self.answer(percepts, |agent| Ok::<_, Infallible>(find(agent).map(|place| &percepts.percepts[place])));
        commands
    }

    /// Each percept is unpacked just before it is used, and so never leaves the core's cache.
    pub(crate) fn think_packed(&mut self, news: &Percepts, packed: &Packed) -> Result<Commands, Invalid> {
        let setting = self.setting.clone();
        self.answer(news, |agent| {
            packed.place_of(agent).map(|place| packed.unpack(place, &setting.society)).transpose()
        })
    }

    fn answer<P: Borrow<Percept>, E: Send>(
        &mut self,
        news: &Percepts,
        percept_of: impl Fn(AgentId) -> Result<Option<P>, E> + Sync,
    ) -> Result<Commands, E> {
        let is_shared = self.spare_facts.len() > 2 && rayon::current_num_threads() > 1;
        let (setting, names) = (&*self.setting, &self.names);
        let read = |delivery| News::read(delivery, setting);
        let bulletin = Bulletin::new(match is_shared {
            true => news.deliveries.par_iter().with_min_len(MINDS_IN_A_SHARE).map(read).collect(),
            false => news.deliveries.iter().map(read).collect(),
        });
        let moment = Moment { tick: news.tick, names, explain: news.explain, society: &setting.society, bulletin };
        let think = |(minds, spare)| think_in_turn(minds, spare, &moment, &percept_of);
        let answers: Result<Vec<_>, E> = match is_shared {
            true => self.minds.par_chunks_mut(MINDS_IN_A_SHARE).zip(&mut self.spare_facts).map(think).collect(),
            false => self.minds.chunks_mut(MINDS_IN_A_SHARE).zip(&mut self.spare_facts).map(think).collect(),
        };
        let commands = answers?.into_iter().reduce(Commands::followed_by).unwrap_or_default();
        Ok(Commands { minds: self.details(news.watched.iter().copied()), ..commands })
    }

    /// A look inside those of these agents that are in this crew.
    pub fn details(&self, agents: impl IntoIterator<Item = AgentId>) -> Vec<wire::MindDetail> {
        let own = agents.into_iter().filter_map(|agent| self.agents.binary_search(&agent).ok());
        own.map(|index| self.minds[index].detail()).collect()
    }

    /// The map that its agents walk by, which has no cells if they are all tanks.
    pub fn chart(&self) -> wire::Chart {
        self.map.as_ref().map(|map| map.chart()).unwrap_or_default()
    }

    pub(crate) fn has(&self, agent: AgentId) -> bool {
        self.agents.binary_search(&agent).is_ok()
    }

    pub(crate) fn society(&self) -> &Society {
        &self.setting.society
    }
}

fn think_in_turn<P: Borrow<Percept>, E>(
    mut minds: &mut [Mind],
    spare: &mut Facts,
    moment @ Moment { society, bulletin, .. }: &Moment,
    percept_of: impl Fn(AgentId) -> Result<Option<P>, E>,
) -> Result<Commands, E> {
    let mut commands = Commands { commands: Vec::with_capacity(minds.len()), ..Commands::default() };
    let (mut association, mut heard) = (None, Vec::new());
    let is_an_army = society.members().len() > MINDS_IN_THE_CACHE;
    while let Some(mind) = minds.split_off_first_mut() {
        let agent = mind.agent();
        let Some(percept) = percept_of(agent)? else { continue };
        if let ([next, after, ..], true) = (&*minds, is_an_army) {
            prefetch(after);
            next.prefetch(moment.tick);
        }
        if association.replace(society[agent].association) != Some(society[agent].association) {
            bulletin.heard_in(society[agent].association, society, &mut heard);
        }
        let news = heard.iter().map(|&place| &bulletin[place]).filter(|news| news.delivery.reaches(agent, society));
        mind.think(percept.borrow(), news, moment, spare, &mut commands);
    }
    Ok(commands)
}
