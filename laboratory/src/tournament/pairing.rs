//! One match between two entrants, or of one alone.

use std::sync::Arc;

use muss_agent::Budget;
use muss_protocol::AgentId;
use muss_world::{Plan, Summary};

use super::entrant::{Entrant, Forfeit};
use crate::{Arena, Error, Lineup, Observer, fail_if_stopped, workers::with_brain_cache};

/// The first entrant takes the first side.
pub(super) struct Pairing<'a, const SIDES: usize = 2> {
    pub sides: &'a [String; SIDES],
    pub entrants: [&'a Entrant; SIDES],
}

/// How one side did in one match.
#[derive(Clone, Default)]
pub(super) struct SideResult {
    pub has_won: bool,
    pub forfeit: Option<Forfeit>,
    pub hits: u64,
    pub friendly_hits: u64,
    /// In a game.
    pub score: Option<f64>,
}

impl<const SIDES: usize> Pairing<'_, SIDES> {
    /// An error means that the scenario cannot be played with this seed.
    pub(super) fn plan(&self, lineup: &Lineup, seed: u64) -> Result<Plan, Error> {
        let mut lineup = lineup.clone();
        for (side, entrant) in self.sides.iter().zip(self.entrants) {
            lineup = entrant.take_side(lineup, side);
        }
        lineup.plan(seed)
    }

    /// The result of a match that is not played, because an entrant is out.
    pub(super) fn walkover(&self) -> Option<[SideResult; SIDES]> {
        let result = |entrant: &Entrant| SideResult { forfeit: entrant.standing_forfeit(), ..SideResult::default() };
        self.entrants.iter().any(|entrant| entrant.is_out()).then(|| self.entrants.map(result))
    }

    /// Plays until the match ends, or a side has spent its budget.
    pub(super) fn play(&self, plan: Plan, budget: u32, observer: &dyn Observer) -> Result<[SideResult; SIDES], Error> {
        let budgets = [(); SIDES].map(|()| Arc::new(Budget::new(budget)));
        let setting = plan.setting().clone();
        let fixed: Vec<_> = setting.society.agent_ids().map(|agent| plan.is_fixed(agent)).collect();
        let budget_of = |agent: AgentId| {
            let side = &setting.society[setting.society.side(agent)].name;
            self.sides
                .iter()
                .position(|name| name == side)
                .filter(|_| !fixed[agent.index()])
                .map(|index| budgets[index].clone())
        };
        let mut arena = with_brain_cache(|cache| Arena::on_budget(plan, cache, &budget_of))?;
        let overruns = || budgets.each_ref().map(|budget| Forfeit::overrun(budget));
        let is_cut_short = || overruns().iter().any(Option::is_some);
        while !arena.has_ended() && !is_cut_short() {
            fail_if_stopped(observer)?;
            arena.step();
        }
        let summary = arena.world().summary();
        summary.check_game()?;
        let mut results = std::array::from_fn(|side| self.result(&summary, side, &fixed));
        if is_cut_short() {
            // In a large match, which minds still acted at the last tick depends on the cores. So no hit counts.
            for (result, overrun) in results.iter_mut().zip(overruns()) {
                *result = SideResult { forfeit: overrun.or(result.forfeit.take()), ..SideResult::default() };
            }
        }
        Ok(results)
    }

    /// A seat that is `fixed` has the scenario's brain, so its faults and hits are not the entrant's.
    fn result(&self, summary: &Summary, side: usize, fixed: &[bool]) -> SideResult {
        let name = &self.sides[side];
        let agents = || {
            summary
                .agents
                .iter()
                .zip(fixed)
                .filter(|(agent, is_fixed)| agent.side == *name && !**is_fixed)
                .map(|(agent, _)| agent)
        };
        let faults = || agents().filter_map(|agent| agent.fault.clone()).map(Forfeit::error);
        let fault = || faults().find(|forfeit| forfeit.is_overrun).or_else(|| faults().next());
        SideResult {
            has_won: summary.winner.as_ref() == Some(name),
            forfeit: self.entrants[side].standing_forfeit().or_else(fault),
            score: summary.scores.get(name).copied(),
            hits: agents().map(|agent| u64::from(agent.hits)).sum(),
            friendly_hits: agents().map(|agent| u64::from(agent.friendly_hits)).sum(),
        }
    }
}
