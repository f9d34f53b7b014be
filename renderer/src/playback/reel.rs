//! A whole recorded match in memory, and how it stood at any tick.

use std::{ops::RangeInclusive, sync::Arc};

use glam::FloatExt;
use muss_protocol::{
    AgentId, Setting,
    geometry::wrap,
    recording::{Moment, Reader},
    wire::{self, Snapshot, event::Kind},
};

/// Bodies, shots, sounds, events, messages and facts, all told. They take about 100 bytes each.
const MAX_THINGS: usize = 30_000_000;

pub struct Reel {
    pub(crate) setting: Arc<Setting>,
    pub(crate) last_tick: u32,
    /// These four are in the order of their ticks.
    snapshots: Vec<Snapshot>,
    events: Vec<wire::Event>,
    pub(crate) kills: Vec<wire::Event>,
    pub(crate) transmissions: Vec<wire::Transmission>,
    /// By agent: the name of its brain, and each decision with its tick.
    minds: Vec<(String, Vec<(u32, wire::Decision)>)>,
}

impl Reel {
    /// `None` if there is nothing to show.
    pub fn read(reader: &mut Reader) -> Option<Self> {
        let (plan, setting) = (reader.plan(), reader.setting().clone());
        let minds =
            plan.placements.iter().map(|placement| (plan.brains[placement.brain as usize].name.clone(), Vec::new()));
        let (snapshots, events, kills, transmissions) = Default::default();
        let mut reel = Self { setting, last_tick: 0, snapshots, events, kills, transmissions, minds: minds.collect() };
        let mut things = 0;
        for moment in reader {
            things += reel.add(moment);
            if things > MAX_THINGS {
                tracing::warn!("the viewer has room for this recording only up to tick {}", reel.last_tick);
                break;
            }
        }
        (!reel.snapshots.is_empty()).then_some(reel)
    }

    pub fn last_tick(&self) -> u32 {
        self.last_tick
    }

    /// Gives the number of things that it added.
    fn add(&mut self, moment: Moment) -> usize {
        let Moment { tick: wire::recording::Tick { tick, events, .. }, transmissions, decisions, snapshot } = moment;
        let things = 1
            + events.len()
            + transmissions.len()
            + decisions.iter().map(|decision| 1 + decision.facts.len()).sum::<usize>()
            + snapshot
                .iter()
                .map(|it| it.bodies.len() + it.shots.len() + it.sounds.len() + it.items.len())
                .sum::<usize>();
        let events = events.into_iter().map(|event| wire::Event { tick, ..event });
        self.last_tick = tick;
        self.kills.extend(events.clone().filter(|event| event.kind() == Kind::Kill));
        self.events.extend(events);
        self.transmissions.extend(transmissions.into_iter().map(|said| wire::Transmission { tick, ..said }));
        self.snapshots.extend(snapshot);
        decisions.into_iter().for_each(|decision| self.minds[decision.agent as usize].1.push((tick, decision)));
        things
    }

    /// Between two recorded snapshots, what moves is blended, goals are as decided, and the rest is the earlier one's.
    pub(super) fn snapshot(&self, tick: u32) -> Snapshot {
        let index = self.snapshots.partition_point(|snapshot| snapshot.tick <= tick).saturating_sub(1);
        let mut snapshot = self.snapshots[index].clone();
        let elapsed = tick.saturating_sub(std::mem::replace(&mut snapshot.tick, tick));
        if let Some(later) = self.snapshots.get(index + 1) {
            blend(
                &mut snapshot.bodies,
                &later.bodies,
                elapsed as f32 / (later.tick - self.snapshots[index].tick) as f32,
            );
        }
        for body in &mut snapshot.bodies {
            self.decision(AgentId(body.agent), tick).into_iter().for_each(|(_, it)| body.goal.clone_from(&it.goal));
        }
        let seconds = self.setting.seconds(elapsed);
        for shot in &mut snapshot.shots {
            shot.x += shot.velocity_x * seconds;
            shot.y += shot.velocity_y * seconds;
            shot.z += shot.velocity_z * seconds;
        }
        snapshot
    }

    pub(super) fn events_in(&self, ticks: RangeInclusive<u32>) -> &[wire::Event] {
        within(&self.events, ticks, |event| event.tick)
    }

    pub(crate) fn transmissions_in(&self, ticks: RangeInclusive<u32>) -> &[wire::Transmission] {
        within(&self.transmissions, ticks, |said| said.tick)
    }

    pub(crate) fn decisions(&self, agent: AgentId) -> &[(u32, wire::Decision)] {
        self.minds.get(agent.index()).map_or(&[], |(_, decisions)| decisions)
    }

    /// The decision that held at a tick, with the tick at which it was made.
    pub(crate) fn decision(&self, agent: AgentId, tick: u32) -> Option<&(u32, wire::Decision)> {
        within(self.decisions(agent), 0..=tick, |&(tick, _)| tick).last()
    }

    pub(super) fn mind(&self, agent: u32, tick: u32) -> Option<wire::MindDetail> {
        let wire::Decision { goal, facts, rules, .. } = self.decision(AgentId(agent), tick)?.1.clone();
        let brain = self.minds[agent as usize].0.clone();
        Some(wire::MindDetail { agent, brain, goal, facts, rules, ..<_>::default() })
    }
}

fn within<T>(sorted: &[T], ticks: RangeInclusive<u32>, tick_of: impl Fn(&T) -> u32) -> &[T] {
    let up_to_end = &sorted[..sorted.partition_point(|thing| tick_of(thing) <= *ticks.end())];
    &up_to_end[up_to_end.partition_point(|thing| tick_of(thing) < *ticks.start())..]
}

fn blend(bodies: &mut [wire::Body], later: &[wire::Body], share: f32) {
    for body in bodies {
        let Ok(index) = later.binary_search_by_key(&body.agent, |other| other.agent) else { continue };
        let (later, mix) = (&later[index], |from: f32, to: f32| FloatExt::lerp(from, to, share));
        (body.x, body.y, body.z) = (mix(body.x, later.x), mix(body.y, later.y), mix(body.z, later.z));
        (body.pitch, body.facing) =
            (mix(body.pitch, later.pitch), body.facing + wrap(later.facing - body.facing) * share);
    }
}
