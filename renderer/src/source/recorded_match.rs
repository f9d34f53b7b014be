//! A whole recorded match in memory, from which the state at any tick can be rebuilt.

use std::{ops::RangeInclusive, sync::Arc};

use glam::FloatExt;
use muss_protocol::{
    AgentId, Setting,
    geometry::wrap,
    recording::{Moment, Reader},
    wire::{self, Snapshot, event::Kind},
};

use super::recorded_game::RecordedGame;

/// The limit on bodies, shots, sounds, events, messages and facts together. Each takes about 100 bytes.
const MAX_THINGS: usize = 30_000_000;

pub struct RecordedMatch {
    pub(crate) setting: Arc<Setting>,
    pub(crate) last_tick: u32,
    /// These four are in the order of their ticks.
    snapshots: Vec<Snapshot>,
    events: Vec<wire::Event>,
    pub(crate) kills: Vec<wire::Event>,
    pub(crate) transmissions: Vec<wire::Transmission>,
    /// By agent: the name of its brain, and each decision with its tick.
    minds: Vec<(String, Vec<(u32, wire::Decision)>)>,
    pub(crate) game: RecordedGame,
}

impl RecordedMatch {
    /// `None` if there is nothing to show.
    pub fn read(reader: &mut Reader) -> Option<Self> {
        Self::read_with_progress(reader, |_| {})
    }

    /// Like [`Self::read`], and calls `on_tick` after each tick.
    pub fn read_with_progress(reader: &mut Reader, mut on_tick: impl FnMut(&Reader)) -> Option<Self> {
        let plan = reader.plan();
        let setting = reader.setting().clone();
        let minds =
            plan.placements.iter().map(|placement| (plan.brains[placement.brain as usize].name.clone(), Vec::new()));
        let mut recording = Self {
            setting,
            last_tick: 0,
            snapshots: Vec::new(),
            events: Vec::new(),
            kills: Vec::new(),
            transmissions: Vec::new(),
            minds: minds.collect(),
            game: RecordedGame::default(),
        };
        let mut things = 0;
        while let Some(moment) = reader.next() {
            on_tick(reader);
            things += recording.add(moment);
            if things > MAX_THINGS {
                tracing::warn!("the viewer has room for this recording only up to tick {}", recording.last_tick);
                break;
            }
        }
        (!recording.snapshots.is_empty()).then_some(recording)
    }

    pub fn last_tick(&self) -> u32 {
        self.last_tick
    }

    /// Adds one tick, and returns how many things it counts towards [`MAX_THINGS`].
    fn add(&mut self, mut moment: Moment) -> usize {
        let things_of_game = self.game.take_from(&mut moment);
        let Moment { tick: wire::recording::Tick { tick, events, .. }, transmissions, decisions, snapshot, .. } =
            moment;
        let things = 1
            + things_of_game
            + events.len()
            + transmissions.len()
            + decisions.iter().map(|decision| 1 + decision.facts.len() + decision.marks.len()).sum::<usize>()
            + snapshot
                .iter()
                .map(|snapshot| {
                    snapshot.bodies.len() + snapshot.shots.len() + snapshot.sounds.len() + snapshot.items.len()
                })
                .sum::<usize>();
        let events = events.into_iter().map(|event| wire::Event { tick, ..event });
        self.last_tick = tick;
        self.kills.extend(events.clone().filter(|event| event.kind() == Kind::Kill));
        self.events.extend(events);
        self.transmissions.extend(transmissions.into_iter().map(|said| wire::Transmission { tick, ..said }));
        self.snapshots.extend(snapshot);
        for decision in decisions {
            self.minds[decision.agent as usize].1.push((tick, decision));
        }
        things
    }

    /// Rebuilds the snapshot of any tick. Between two recorded snapshots, positions are interpolated, goals come from
    /// the recorded decisions, and everything else comes from the earlier snapshot.
    pub(super) fn snapshot(&self, tick: u32) -> Snapshot {
        let index = self.snapshots.partition_point(|snapshot| snapshot.tick <= tick).saturating_sub(1);
        let mut snapshot = self.snapshots[index].clone();
        let elapsed = tick.saturating_sub(std::mem::replace(&mut snapshot.tick, tick));
        if let Some(later) = self.snapshots.get(index + 1) {
            let gap = later.tick - self.snapshots[index].tick;
            self.blend(&mut snapshot.bodies, &later.bodies, elapsed as f32 / gap as f32, gap);
        }
        for body in &mut snapshot.bodies {
            if let Some((_, decision)) = self.decision(AgentId(body.agent), tick) {
                body.goal.clone_from(&decision.goal);
            }
        }
        let seconds = self.setting.seconds(elapsed);
        for shot in &mut snapshot.shots {
            shot.x += shot.velocity_x * seconds;
            shot.y += shot.velocity_y * seconds;
            shot.z += shot.velocity_z * seconds;
        }
        snapshot
    }

    fn blend(&self, bodies: &mut [wire::Body], later: &[wire::Body], fraction: f32, ticks: u32) {
        for body in bodies {
            let Ok(index) = later.binary_search_by_key(&body.agent, |other| other.agent) else { continue };
            let later = &later[index];
            if self.setting.has_referee() && body.teleports_to(later, self.setting.seconds(ticks)) {
                continue;
            }
            let mix = |from: f32, to: f32| FloatExt::lerp(from, to, fraction);
            body.x = mix(body.x, later.x);
            body.y = mix(body.y, later.y);
            body.z = mix(body.z, later.z);
            body.pitch = mix(body.pitch, later.pitch);
            body.facing = body.facing + wrap(later.facing - body.facing) * fraction;
        }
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
        let wire::Decision { goal, facts, rules, marks, .. } = self.decision(AgentId(agent), tick)?.1.clone();
        let brain = self.minds[agent as usize].0.clone();
        let memory = marks.iter().map(Into::into).collect();
        Some(wire::MindDetail { agent, brain, goal, facts, rules, memory, ..<_>::default() })
    }
}

pub(super) fn within<T>(sorted: &[T], ticks: RangeInclusive<u32>, tick_of: impl Fn(&T) -> u32) -> &[T] {
    let up_to_end = &sorted[..sorted.partition_point(|thing| tick_of(thing) <= *ticks.end())];
    &up_to_end[up_to_end.partition_point(|thing| tick_of(thing) < *ticks.start())..]
}
