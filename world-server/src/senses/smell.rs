//! Scents, which agents leave behind them, and smelling them.

use std::collections::VecDeque;

use muss_protocol::{AgentId, Scent, Setting, Vec2};

use crate::{
    body::Body,
    point_grid::PointGrid,
    state_hash::{State, StateHash},
};

/// A running soldier's scents lie 1.25 m apart.
const SECONDS_BETWEEN_SCENTS: f32 = 0.25;

struct Mark {
    agent: AgentId,
    place: Vec2,
    tick: u32,
}

#[derive(Default)]
pub(super) struct Trails {
    /// Oldest first.
    marks: VecDeque<Mark>,
    grid: PointGrid,
}

impl Trails {
    /// Lays the scents that are due, and drops those that have faded or whose agent is dead.
    pub(super) fn advance(&mut self, tick: u32, bodies: &[Body], setting: &Setting) {
        if tick == 0 || !tick.is_multiple_of(setting.ticks(SECONDS_BETWEEN_SCENTS).max(1)) {
            return;
        }
        self.marks.extend(bodies.iter().map(|body| Mark { agent: body.agent, place: body.place(), tick }));
        let lifetime = setting.ticks(setting.rules.scent_seconds);
        self.marks.retain(|mark| tick - mark.tick < lifetime && bodies[mark.agent.index()].is_alive());
        self.grid.rebuild(self.marks.iter().zip(0..).map(|(mark, index)| (index, mark.place)));
    }

    /// The freshest enemy's scent and the freshest friend's that are in range. To follow a trail, keep going to it.
    pub(super) fn sniff(&self, body: &Body, range: f32, tick: u32, setting: &Setting) -> Vec<Scent> {
        let range = range * body.senses_boost.factor;
        let mut freshest = [None; 2];
        self.grid.near(body.place(), range, |index, _| {
            let agent = self.marks[index as usize].agent;
            let is_friend = setting.society.are_friends(agent, body.agent);
            if agent != body.agent && (is_friend || setting.society.are_enemies(agent, body.agent)) {
                let best = &mut freshest[usize::from(is_friend)];
                *best = Some(index).max(*best);
            }
        });
        let scent = |(index, friendly): (Option<u32>, bool)| {
            let mark = &self.marks[index? as usize];
            Some(Scent { friendly, place: mark.place, age: setting.seconds(tick - mark.tick) })
        };
        freshest.into_iter().zip([false, true]).filter_map(scent).collect()
    }
}

impl State for Trails {
    fn add_to(&self, hash: &mut StateHash) {
        let Self { marks, grid: _ } = self;
        hash.add(&(marks.len() as u32));
        for Mark { agent, place, tick } in marks {
            hash.add(agent).add(place).add(tick);
        }
    }
}
