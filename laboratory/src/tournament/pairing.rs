//! One match between two entrants, or of one alone.

use std::sync::Arc;

use muss_agent::Budget;
use muss_protocol::{AgentId, Commands, recording, wire};
use muss_world::{Plan, Summary, World};
use prost::Message;
use sha2::{Digest, Sha256};

use super::{
    entrant::{Entrant, is_overrun, overrun},
    linked::{LinkedMatch, has_linked_programs},
    played::{Match, Side, WALKOVER},
    venue::Venue,
};
use crate::{Arena, Error, Observer, fail_if_stopped, workers::with_brain_cache};

const KEY_BYTES: usize = 12;

/// Is shown tick 0, and then every tick with its commands.
pub(super) type Watcher<'a> = &'a mut (dyn FnMut(&World, &Commands) + Send);

/// The first entrant takes the first side.
pub(super) struct Pairing<'a> {
    pub venue: &'a Venue,
    pub entrants: Vec<&'a Entrant>,
    pub seed: u64,
    pub budget: u32,
}

impl Pairing<'_> {
    /// An error means that the scenario cannot be played with this seed.
    pub(super) fn plan(&self) -> Result<Plan, Error> {
        let mut lineup = self.venue.lineup.clone();
        for (side, entrant) in self.venue.sides.iter().zip(&self.entrants) {
            lineup = entrant.take_side(lineup, side);
        }
        lineup.plan(self.seed)
    }

    /// The match with no result yet.
    pub(super) fn unplayed(&self, number: u64, plan: &Plan) -> Match {
        let side = |(name, entrant): (&String, &&Entrant)| Side {
            name: name.clone(),
            entry: entrant.label.clone(),
            is_absent: entrant.team.is_err(),
            ..Side::default()
        };
        let sides = self.venue.sides.iter().zip(&self.entrants).map(side).collect();
        Match {
            number,
            key: self.key(plan),
            scenario: self.venue.name.clone(),
            seed: self.seed,
            sides,
            ..Match::default()
        }
    }

    fn key(&self, plan: &Plan) -> String {
        let mut hash = Sha256::new();
        let mut add = |part: &[u8]| {
            hash.update((part.len() as u64).to_le_bytes());
            hash.update(part);
        };
        add(format!("{} {} {}", recording::RELEASE, self.budget, self.venue.name).as_bytes());
        add(&wire::recording::Plan::from(plan).encode_to_vec());
        for entrant in &self.entrants {
            add(entrant.label.as_bytes());
            add(entrant.team.as_ref().map_or_else(String::as_bytes, |team| &team.fingerprint));
        }
        // The letter keeps a spreadsheet from taking it for a number.
        hash.finalize()[..KEY_BYTES].iter().fold("k".into(), |key, byte| format!("{key}{byte:02x}"))
    }

    /// The result of a match that is not played, because an entrant is out.
    pub(super) fn walkover(&self, played: &Match) -> Option<Match> {
        let side = |(side, entrant): (&Side, &&Entrant)| Side { forfeit: entrant.standing_forfeit(), ..blank(side) };
        self.entrants.iter().any(|entrant| entrant.is_out()).then(|| Match {
            sides: played.sides.iter().zip(&self.entrants).map(side).collect(),
            ended: WALKOVER.into(),
            ticks: 0,
            digest: String::new(),
            ..played.clone()
        })
    }

    /// The result that counts. The match may have started before an entrant was out, and the number of jobs must not
    /// show, so call this in the schedule's order.
    pub(super) fn settle(&self, played: Match) -> Match {
        let played = self.walkover(&played).unwrap_or(played);
        for (entrant, side) in self.entrants.iter().zip(&played.sides) {
            entrant.count_match(side.forfeit.as_deref());
        }
        played
    }

    pub(super) fn play(&self, plan: Plan, mut played: Match, observer: &dyn Observer) -> Result<Match, Error> {
        let places = self.places(&plan);
        let (summary, stops) = self.run(plan, observer, None)?;
        summary.check_game().map_err(|error| {
            let entries: Vec<_> = played.sides.iter().map(|side| side.entry.as_str()).collect();
            Error { message: format!("{}, in the match of {}", error.message, entries.join(" and ")), ..error.into() }
        })?;
        for (place, side) in played.sides.iter_mut().enumerate() {
            let agents =
                || summary.agents.iter().zip(&places).filter(|(_, own)| **own == Some(place)).map(|(agent, _)| agent);
            let faults = || agents().filter_map(|agent| agent.fault.clone());
            let fault = || faults().find(|fault| is_overrun(fault)).or_else(|| faults().next());
            let load_error = self.entrants[place].team.as_ref().err().cloned();
            side.forfeit = stops[place].clone().or(load_error).or_else(fault);
            side.is_victor = summary.winner.as_ref() == Some(&side.name);
            side.score = summary.scores.get(&side.name).copied();
            side.hits = agents().map(|agent| u64::from(agent.hits)).sum();
            side.friendly_hits = agents().map(|agent| u64::from(agent.friendly_hits)).sum();
            for (name, value) in agents().flat_map(|agent| &agent.metrics) {
                *side.metrics.entry(name.clone()).or_default() += value;
            }
            // A short number is read back from JSON exactly.
            side.metrics.values_mut().for_each(|sum| *sum = (*sum * 1e4).round() / 1e4);
        }
        if stops.iter().any(Option::is_some) {
            // In a large match, which minds still acted at the last tick depends on the cores. So nothing else counts.
            let sides = played.sides.iter().map(|side| Side { forfeit: side.forfeit.clone(), ..blank(side) }).collect();
            return Ok(Match { sides, ended: "forfeit".into(), ticks: summary.ticks, ..played });
        }
        Ok(Match { ended: summary.ended.name().into(), ticks: summary.ticks, digest: summary.digest, ..played })
    }

    /// Plays until the match ends or a side cuts it short. With the summary comes each side's reason for that, if it did.
    pub(super) fn run(
        &self,
        plan: Plan,
        observer: &dyn Observer,
        mut watch: Option<Watcher>,
    ) -> Result<(Summary, Vec<Option<String>>), Error> {
        let budgets: Vec<_> = self.entrants.iter().map(|_| Arc::new(Budget::new(self.budget))).collect();
        let places = self.places(&plan);
        let budget_of = |agent: AgentId| places[agent.index()].map(|place| budgets[place].clone());
        let is_cut_short = || budgets.iter().any(|budget| budget.overrun().is_some());
        let overruns = || budgets.iter().map(|budget| overrun(budget)).collect::<Vec<_>>();
        if has_linked_programs(&plan) {
            let must_stop = || is_cut_short() || observer.should_stop();
            let linked = LinkedMatch { budget: self.budget, budget_of: &budget_of, must_stop: &must_stop };
            let (summary, failure) = linked.play(plan, watch)?;
            fail_if_stopped(observer)?;
            let mut stops = overruns();
            if let Some((agent, reason)) = failure {
                let place = places[agent.index()].ok_or_else(|| Error::bad_input(&reason))?;
                stops[place] = Some(reason);
            }
            return Ok((summary, stops));
        }
        let mut arena = with_brain_cache(|cache| Arena::on_budget(plan, cache, &budget_of))?;
        let mut commands = Commands::default();
        loop {
            if let Some(watch) = &mut watch {
                watch(arena.world(), &commands);
            }
            if arena.has_ended() || is_cut_short() {
                return Ok((arena.world().summary(), overruns()));
            }
            fail_if_stopped(observer)?;
            commands = arena.step_with(watch.is_some(), |_, _| {});
        }
    }

    /// For each agent, which of the entrants plays it. A seat that is fixed has the scenario's brain, and is nobody's.
    fn places(&self, plan: &Plan) -> Vec<Option<usize>> {
        let society = &plan.setting().society;
        let place = |agent| {
            let side = &society[society.side(agent)].name;
            self.venue.sides.iter().position(|name| name == side).filter(|_| !plan.is_fixed(agent))
        };
        society.agent_ids().map(place).collect()
    }
}

fn blank(side: &Side) -> Side {
    Side { name: side.name.clone(), entry: side.entry.clone(), is_absent: side.is_absent, ..Side::default() }
}
