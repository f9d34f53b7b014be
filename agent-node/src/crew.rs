//! The minds of one node, or of a whole match in one process.

use std::sync::Arc;

use muss_protocol::{AgentId, Brain, Briefing, Commands, Level, Percepts, Setting, Society, wire};

use crate::{
    facts::Names,
    mind::{Mind, Moment},
    navigation::{Grid, Navigator},
    reasoner::{self, Blueprint, BrainError},
};

/// Beyond this many, a workshop drops the compiled brains that the next crew does not need.
const KEPT_BRAINS: usize = 32;

/// Makes crews, and keeps their map and compiled brains for the next.
#[derive(Default)]
pub struct Workshop {
    map: Option<(Level, Arc<Grid>)>,
    blueprints: Vec<(Arc<Brain>, Arc<dyn Blueprint>)>,
}

impl Workshop {
    /// Fresh minds for the seats of a briefing.
    pub fn crew(&mut self, briefing: &Briefing) -> Result<Crew, BrainError> {
        let setting = &briefing.setting;
        let all_tanks = briefing.seats.iter().all(|seat| setting.society[seat.agent].body.is_tank());
        let map = (briefing.seats.is_empty() || !all_tanks).then(|| self.grid(&setting.level));
        let grid = map.clone().unwrap_or_else(|| Arc::new(Grid::new(&one_open_cell(&setting.level))));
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
            minds,
            last_ticks: vec![None; briefing.seats.len()],
        })
    }

    /// Gives every mind of a crew another brain, in the middle of a match.
    pub(crate) fn refit(crew: &mut Crew, brain: &Brain) -> Result<(), BrainError> {
        let blueprint = reasoner::load(brain)?;
        crew.minds.iter_mut().for_each(|mind| mind.refit(&brain.name, &blueprint));
        Ok(())
    }

    fn grid(&mut self, level: &Level) -> Arc<Grid> {
        self.map.take_if(|(mapped, _)| mapped != level);
        self.map.get_or_insert_with(|| (level.clone(), Arc::new(Grid::new(level)))).1.clone()
    }

    fn blueprint(&mut self, brain: &Arc<Brain>) -> Result<Arc<dyn Blueprint>, BrainError> {
        if let Some((_, blueprint)) = self.blueprints.iter().find(|(known, _)| known == brain) {
            return Ok(blueprint.clone());
        }
        let blueprint = reasoner::load(brain)?;
        self.blueprints.push((brain.clone(), blueprint.clone()));
        Ok(blueprint)
    }
}

/// What a navigator gets in place of a map: it knows nothing of the level, and so finds every way straight.
fn one_open_cell(level: &Level) -> Level {
    Level { size: level.size, cell: level.size.max_element(), solids: Vec::new(), meshes: Vec::new() }
}

/// For each agent: whether it is the superior of everyone else who hears its association's radio, and of someone.
fn leaders(society: &Society) -> Vec<bool> {
    let mut ranks = vec![Vec::new(); society.associations().len()];
    let mut below = vec![0; society.associations().len()];
    for member in society.members() {
        ranks[member.association.index()].push(member.rank);
        society.lineage(member.association).for_each(|association| below[association.index()] += 1);
    }
    ranks.iter_mut().for_each(|ranks| ranks.sort_unstable());
    let leads = |member: &muss_protocol::Member| match ranks[member.association.index()][..] {
        [.., second, _] => member.rank > second,
        _ => below[member.association.index()] > 1,
    };
    society.members().iter().map(leads).collect()
}

pub struct Crew {
    setting: Arc<Setting>,
    names: Names,
    /// Tanks drive without one.
    map: Option<Arc<Grid>>,
    /// In order, each with its mind and the tick at which it last thought.
    agents: Vec<AgentId>,
    minds: Vec<Mind>,
    last_ticks: Vec<Option<u32>>,
}

impl Crew {
    /// Answers one tick. Percepts of other crews' agents are ignored.
    pub fn think(&mut self, percepts: &Percepts) -> Commands {
        let society = &self.setting.society;
        let mut commands = Commands::default();
        commands.commands.reserve(self.minds.len());
        let mut by_group: Vec<_> = percepts.deliveries.iter().map(|delivery| delivery.association).zip(0..).collect();
        by_group.sort_unstable();
        let mut heard: Vec<usize> = Vec::new();
        for percept in &percepts.percepts {
            let Ok(index) = self.agents.binary_search(&percept.agent) else { continue };
            heard.clear();
            for group in society.lineage(society[percept.agent].association).take_while(|_| !by_group.is_empty()) {
                let from_first = &by_group[by_group.partition_point(|&(association, _)| association < group)..];
                heard.extend(
                    from_first.iter().take_while(|&&(association, _)| association == group).map(|&(_, place)| place),
                );
            }
            heard.sort_unstable();
            let deliveries = heard.iter().map(|&place| &percepts.deliveries[place]);
            let deliveries = deliveries.filter(|delivery| delivery.reaches(percept.agent, society));
            let report_again = self.last_ticks[index].replace(percepts.tick) != percepts.tick.checked_sub(1);
            let moment = Moment { tick: percepts.tick, names: &self.names, explain: percepts.explain, report_again };
            self.minds[index].think(percept, deliveries, &moment, &mut commands);
        }
        commands.minds = self.details(percepts.watched.iter().copied());
        commands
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
