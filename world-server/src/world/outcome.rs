//! When a match ends, who wins, and its summary.

use muss_protocol::{AgentId, AssociationId};
use muss_sandbox::is_clock_stop;

use super::World;
use crate::{AgentSummary, Ending, RadioCounts, Summary, body::Body};

impl World {
    /// Why the match is over, if it is.
    pub fn ending(&self) -> Option<Ending> {
        let society = &self.setting.society;
        let has_two_sides = || society.agent_ids().any(|agent| !society.are_friends(agent, AgentId(0)));
        let first_side = self.sides_in_play().next();
        if self.sides_in_play().all(|side| Some(side) == first_side) && has_two_sides() {
            Some(Ending::Victory)
        } else if self.tick >= self.setting.ticks(self.setting.time_limit) {
            Some(Ending::TimeLimit)
        } else {
            (self.tick >= self.plan.last_tick()).then_some(Ending::Ticks)
        }
    }

    /// The side of each agent that is in play.
    fn sides_in_play(&self) -> impl Iterator<Item = AssociationId> {
        let society = &self.setting.society;
        society.agent_ids().filter(|&agent| self.is_in_play(agent)).map(|agent| society.side(agent))
    }

    /// The match so far. One that has not ended counts as interrupted.
    pub fn summary(&self) -> Summary {
        let society = &self.setting.society;
        let ended = self.ending().unwrap_or(Ending::Interrupted);
        let winner = self.sides_in_play().next().filter(|_| ended == Ending::Victory);
        let seconds = |ticks: u64| (ticks as f64 * 1000.0 / f64::from(self.setting.tick_rate)).round() / 1000.0;
        let summarise = |body: &Body| {
            AgentSummary::new(body, self.senses.seen_by(body.agent), self.senses.sounds_heard_by(body.agent), society)
        };
        Summary {
            scenario: self.setting.name.clone(),
            seed: self.plan.seed,
            ticks: self.tick,
            seconds: seconds(self.tick.into()),
            agent_seconds: seconds(self.agent_ticks),
            ended,
            winner: winner.map(|side| society[side].name.clone()),
            reason: None,
            scores: <_>::default(),
            failure: None,
            digest: self.digest(),
            missed_ticks: 0,
            stopped_by_clock: self.bodies.iter().filter_map(|body| body.record.fault.as_deref()).any(is_clock_stop),
            radio: RadioCounts {
                sent: self.sequencer.sent,
                malformed: self.sequencer.malformed,
                dropped: self.sequencer.dropped,
                ..<_>::default()
            },
            agents: self.bodies.iter().map(summarise).collect(),
        }
    }
}
