//! Sums up a series of matches.

use std::fmt::{self, Display, Formatter};

use muss_world::Summary;
use serde::Serialize;

use crate::{
    Error,
    statistics::{format_share, mean_with_interval, wilson_interval},
};

/// How a team did in a series of matches. It is displayed as its `value` with the interval.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Strength {
    pub matches: u64,
    pub wins: u64,
    pub losses: u64,
    /// The share of matches won or, with one side, the mean score.
    pub value: f64,
    /// The 95% interval of `value`.
    pub interval: [f64; 2],
    /// Its share of both sides' points or, where nobody has any, of their hits on enemies. This still tells apart
    /// teams that lose every match.
    pub share_of_play: f64,
    #[serde(skip)]
    has_opponent: bool,
}

impl Display for Strength {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let [low, high] = self.interval;
        if self.has_opponent {
            out.pad(&format_share(self.wins, self.matches))
        } else {
            out.pad(&format!("{:.1} ({low:.1} to {high:.1})", self.value))
        }
    }
}

/// Each pair is the team's and its opponent's.
#[derive(Default)]
pub(super) struct Tally {
    wins: [u64; 2],
    points: [f64; 2],
    hits: [f64; 2],
    scores: Vec<f64>,
}

impl Tally {
    pub(super) fn count(&mut self, summary: &Summary, sides: &[String], own: usize, seed: u64) -> Result<(), Error> {
        summary.check_game()?;
        let score_of = |side: &String| summary.scores.get(side).copied().unwrap_or(0.0);
        if let Some((agent, fault)) = summary.agents.iter().find_map(|agent| Some((agent, agent.fault.as_ref()?))) {
            return Err(Error::bad_input(format!("seed {seed}: the brain of {} failed: {fault}", agent.name)));
        }
        for (index, side) in sides.iter().enumerate() {
            let whose = usize::from(index != own);
            let agents = summary.agents.iter().filter(|agent| agent.side == *side);
            self.wins[whose] += u64::from(summary.winner.as_ref() == Some(side));
            self.points[whose] += score_of(side).max(0.0);
            self.hits[whose] += agents.map(|agent| f64::from(agent.hits - agent.friendly_hits)).sum::<f64>();
        }
        self.scores.push(score_of(&sides[own]));
        Ok(())
    }

    /// `None` if no match was played.
    pub(super) fn strength(self, has_opponent: bool) -> Option<Strength> {
        let matches = Some(self.scores.len() as u64).filter(|&matches| matches > 0)?;
        let [wins, losses] = self.wins;
        let (value, interval) = if has_opponent {
            (wins as f64 / matches as f64, wilson_interval(wins, matches))
        } else {
            mean_with_interval(&self.scores)
        };
        let [own, other] = if self.points == [0.0; 2] { self.hits } else { self.points };
        let share_of_play = if own + other > 0.0 { own / (own + other) } else { 0.5 };
        Some(Strength { matches, wins, losses, value, interval, share_of_play, has_opponent })
    }
}
